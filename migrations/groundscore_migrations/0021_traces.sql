-- A trace that a monitor has been sent. It is open while `due_at` is set, which is when it is next looked at.
-- Once closed, the row stays a while without its steps, so that spans that come again are not scored again.
-- `outcome` is what it is counted as in `trace_days`. `tags` is JSON, as in `items`.
CREATE TABLE traces (
    monitor_id text COLLATE "C" NOT NULL REFERENCES monitors,
    trace_id text COLLATE "C" NOT NULL,
    outcome text NOT NULL DEFAULT 'waiting',
    steps integer NOT NULL DEFAULT 0,
    bytes bigint NOT NULL DEFAULT 0,
    has_root boolean NOT NULL DEFAULT false,
    tags bytea NOT NULL DEFAULT '{}',
    first_at timestamptz NOT NULL DEFAULT now(),
    last_at timestamptz NOT NULL DEFAULT now(),
    due_at timestamptz DEFAULT now(),
    PRIMARY KEY (monitor_id, trace_id)
);
CREATE INDEX open_traces ON traces (monitor_id, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX closed_traces ON traces (last_at) WHERE due_at IS NULL;

-- What an open trace's spans say of its question, documents and answer. `body` is users' text.
CREATE TABLE trace_steps (
    monitor_id text COLLATE "C" NOT NULL,
    trace_id text COLLATE "C" NOT NULL,
    span_id text COLLATE "C" NOT NULL,
    body bytea NOT NULL,
    PRIMARY KEY (monitor_id, trace_id, span_id)
);
ALTER TABLE trace_steps ALTER body SET STORAGE EXTERNAL, ALTER body SET STATISTICS 0;

-- Traces by the day on which they first arrived and by their outcome. The row `spans` counts spans.
CREATE TABLE trace_days (
    monitor_id text COLLATE "C" NOT NULL REFERENCES monitors,
    day date NOT NULL,
    outcome text NOT NULL,
    count bigint NOT NULL,
    PRIMARY KEY (monitor_id, day, outcome)
) WITH (fillfactor = 50);

-- Where an item's scores are to go, until they are in the outbox.
CREATE TABLE traced_items (
    run_id text COLLATE "C" NOT NULL REFERENCES runs,
    position integer NOT NULL,
    trace_id text NOT NULL,
    span_id text NOT NULL,
    environment text,
    PRIMARY KEY (run_id, position)
);

-- The outbox also carries scores. Each destination of a monitor is an endpoint that takes no events, and whose address
-- and key are the operator's configuration. Its messages hold `scores` in place of an event.
ALTER TABLE webhooks ADD monitor_id text COLLATE "C" REFERENCES monitors, ADD destination text;
CREATE UNIQUE INDEX ON webhooks (monitor_id, destination) WHERE deleted_at IS NULL;
ALTER TABLE webhook_deliveries ALTER event_id DROP NOT NULL, ADD scores bytea;

-- The latest attempt at each destination, which outlasts its message.
CREATE TABLE destination_attempts (
    webhook_id text COLLATE "C" PRIMARY KEY REFERENCES webhooks,
    delivered_at timestamptz,
    error text
) WITH (fillfactor = 50);

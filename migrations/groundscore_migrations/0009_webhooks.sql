CREATE TABLE webhooks (
    id text COLLATE "C" PRIMARY KEY,
    project_id text COLLATE "C" NOT NULL REFERENCES projects,
    url text NOT NULL,
    events text[] NOT NULL,
    secret text NOT NULL,
    -- After a rotation the old secret signs too, for a day.
    old_secret text,
    old_secret_until timestamptz,
    created_at timestamptz NOT NULL DEFAULT now(),
    deleted_at timestamptz
);
CREATE INDEX ON webhooks (project_id, id) WHERE deleted_at IS NULL;

-- The outbox, and its log. A sender leases a row by moving `next_attempt_at` on.
CREATE TABLE webhook_deliveries (
    id text COLLATE "C" PRIMARY KEY,
    webhook_id text COLLATE "C" NOT NULL REFERENCES webhooks,
    event_id text COLLATE "C" NOT NULL,
    status text NOT NULL DEFAULT 'pending',
    next_attempt_at timestamptz DEFAULT now(),
    tries integer NOT NULL DEFAULT 0,
    attempts jsonb NOT NULL DEFAULT '[]'
);
CREATE INDEX ON webhook_deliveries (webhook_id, id);
CREATE INDEX due_deliveries ON webhook_deliveries (webhook_id, next_attempt_at) WHERE status = 'pending';

-- In the event's own transaction, so that a message is queued if and only if the thing happened.
CREATE FUNCTION fill_outbox() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO webhook_deliveries (id, webhook_id, event_id)
    SELECT 'msg_' || substr(NEW.id, 5) || right(id, 10), id, NEW.id
    FROM webhooks
    WHERE project_id = NEW.project_id AND deleted_at IS NULL
        AND (NEW.type = ANY (events) OR (NEW.type = 'webhook.tested' AND NEW.subject = id))
        -- Not the runs that monitors and other features make for themselves.
        AND NOT (NEW.type = 'run.finished' AND EXISTS (SELECT FROM runs WHERE id = NEW.subject AND purpose <> 'scoring'));
    RETURN NULL;
END $$;

CREATE TRIGGER fill_outbox AFTER INSERT ON events FOR EACH ROW
    WHEN (NEW.type IN (
        'run.finished', 'gate.decided', 'monitor.alerted', 'monitor.recovered', 'monitor.went_quiet', 'webhook.tested'
    ))
    EXECUTE FUNCTION fill_outbox();

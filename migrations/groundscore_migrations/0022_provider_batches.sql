-- Requests sent to a provider's batch API. A row is written before the batch is sent, so none is sent twice.
CREATE TABLE provider_batches (
    id text COLLATE "C" PRIMARY KEY,
    project_id text COLLATE "C" NOT NULL,
    run_id text COLLATE "C" NOT NULL,
    chunk_id bigint NOT NULL,
    judge_version_id text COLLATE "C" NOT NULL,
    provider text NOT NULL,
    model text NOT NULL,
    requests integer NOT NULL,
    hold_id bigint,
    poll interval NOT NULL,
    remote_id text,
    -- Once it is collected, only our files at the provider are left to delete.
    state text NOT NULL DEFAULT 'sending' CHECK (state IN ('sending', 'sent', 'running', 'collected', 'deleted')),
    is_open boolean GENERATED ALWAYS AS (state IN ('sending', 'sent', 'running')) STORED,
    -- How often the provider has shown no trace of a batch whose sending was cut off.
    misses integer NOT NULL DEFAULT 0,
    -- Why the last exchange with the provider failed, as a message in JSON.
    problem text,
    failing_since timestamptz,
    look_at timestamptz NOT NULL DEFAULT now(),
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON provider_batches (run_id, chunk_id);
CREATE INDEX ON provider_batches (look_at) WHERE state <> 'deleted';

-- It holds no text: a reply goes to the verdict cache, under a key that only its run knows.
CREATE TABLE batch_requests (
    batch_id text COLLATE "C" NOT NULL REFERENCES provider_batches,
    number integer NOT NULL,
    run_id text COLLATE "C" NOT NULL,
    position integer NOT NULL,
    key bytea,
    escalation_chance double precision,
    expected_input integer NOT NULL,
    expected_output integer NOT NULL,
    outcome text,
    PRIMARY KEY (batch_id, number)
);
CREATE INDEX ON batch_requests (run_id, position);

-- A key is a digest of the prompt, so it goes with the text. An open batch that lacks one is then cancelled.
CREATE FUNCTION forget_batch_keys() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE batch_requests SET key = NULL FROM added
    WHERE (run_id, batch_requests.position) = (added.origin, added.position);
    RETURN NULL;
END $$;
CREATE TRIGGER forget_batch_keys AFTER INSERT ON erased_items REFERENCING NEW TABLE AS added
    EXECUTE FUNCTION forget_batch_keys();

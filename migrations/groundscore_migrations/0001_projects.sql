-- Guards every record that an auditor relies on.
CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'records in % cannot be changed or deleted', TG_TABLE_NAME USING ERRCODE = 'restrict_violation';
END $$;

CREATE PROCEDURE make_immutable(records regclass) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format(
        'CREATE TRIGGER immutable BEFORE UPDATE OR DELETE OR TRUNCATE ON %s EXECUTE FUNCTION refuse_change()', records
    );
END $$;

CREATE TABLE projects (
    id text COLLATE "C" PRIMARY KEY,
    name text NOT NULL UNIQUE,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE api_keys (
    id text COLLATE "C" PRIMARY KEY,
    project_id text COLLATE "C" NOT NULL REFERENCES projects,
    name text,
    role text NOT NULL CHECK (role IN ('admin', 'submitter', 'reviewer', 'auditor')),
    secret_hash bytea NOT NULL UNIQUE,
    created_at timestamptz NOT NULL DEFAULT now(),
    revoked_at timestamptz
);
CREATE INDEX ON api_keys (project_id, id);

-- `body` is the event as RFC 8785 bytes. The other columns repeat parts of it, for search.
CREATE TABLE events (
    id text COLLATE "C" PRIMARY KEY,
    project_id text COLLATE "C" NOT NULL REFERENCES projects,
    type text NOT NULL,
    actor text NOT NULL,
    subject text COLLATE "C" NOT NULL,
    at timestamptz NOT NULL,
    body bytea NOT NULL
);
CREATE INDEX ON events (project_id, id);
CREATE INDEX ON events (project_id, subject);
CALL make_immutable('events');

-- Events that are not yet in the project's Merkle log. Ids don't commit in order, so the sealer drains this table.
CREATE TABLE pending_events (
    project_id text COLLATE "C" NOT NULL,
    event_id text COLLATE "C" NOT NULL,
    PRIMARY KEY (project_id, event_id)
);

-- A retry with the same key gets the thing that the first request made.
CREATE TABLE idempotency_keys (
    project_id text COLLATE "C" NOT NULL REFERENCES projects,
    key text NOT NULL,
    request_hash bytea NOT NULL,
    subject text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (project_id, key)
);

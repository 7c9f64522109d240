-- The console's sessions and one-time sign-in links. Only hashes of their secrets are kept.
-- A session without a key is the operator's, begun by a link.
CREATE TABLE sessions (
    secret_hash bytea PRIMARY KEY,
    project_id text COLLATE "C" NOT NULL REFERENCES projects,
    key_id text COLLATE "C" REFERENCES api_keys,
    expires_at timestamptz NOT NULL
);
CREATE INDEX ON sessions (expires_at);

CREATE TABLE sign_in_links (
    secret_hash bytea PRIMARY KEY,
    project_id text COLLATE "C" NOT NULL REFERENCES projects,
    expires_at timestamptz NOT NULL
);

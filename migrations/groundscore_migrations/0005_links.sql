-- What a run found at each URL that it cites. A null state is a claim, which another worker may take over once it ends.
-- `url_digest` stands in for the URL, which is users' text. Nothing depends on these rows: erasure deletes them.
CREATE TABLE link_checks (
    run_id text COLLATE "C" NOT NULL,
    url_digest bytea NOT NULL,
    state text CHECK (state IN ('alive', 'dead', 'unknown')),
    claimed_until timestamptz NOT NULL,
    PRIMARY KEY (run_id, url_digest)
);

-- `late`: handed in after every task had its labels, so kept but not counted.
-- `sheet`: the download that the labels came back in, '' for a sheet without a stamp, and null for no sheet.
ALTER TABLE label_batches ADD COLUMN late boolean NOT NULL DEFAULT false, ADD COLUMN sheet text;

-- Naming, closing and reopening. A null leaves that part as it was.
CREATE TABLE sample_changes (
    id text COLLATE "C" PRIMARY KEY,
    project_id text COLLATE "C" NOT NULL,
    sample_id text COLLATE "C" NOT NULL REFERENCES samples,
    name_digest bytea,
    closed boolean
);
CREATE INDEX ON sample_changes (sample_id, id);
CALL make_immutable('sample_changes');

-- A revoked key's labels in a sample, given to the key that replaces it.
CREATE TABLE label_transfers (
    id text COLLATE "C" PRIMARY KEY,
    project_id text COLLATE "C" NOT NULL,
    sample_id text COLLATE "C" NOT NULL REFERENCES samples,
    from_key text NOT NULL,
    to_key text NOT NULL
);
CREATE INDEX ON label_transfers (sample_id, id);
CALL make_immutable('label_transfers');

-- The dispute that each person was last given, so that the next person gets another. It is no record.
CREATE TABLE dispute_leases (
    project_id text COLLATE "C" NOT NULL,
    sample_id text COLLATE "C" NOT NULL REFERENCES samples,
    actor text NOT NULL,
    task integer NOT NULL,
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (sample_id, actor)
);

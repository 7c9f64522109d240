-- Every table here only grows: an undo, a ruling or a retirement is a new row. A column named *digest stands for
-- erasable text. Ids, tags and JSON are bytes because `text` and `jsonb` refuse NUL.

CREATE TABLE samples (
    id text COLLATE "C" PRIMARY KEY,
    project_id text COLLATE "C" NOT NULL REFERENCES projects,
    run_id text COLLATE "C" NOT NULL REFERENCES runs,
    round integer NOT NULL,
    extends text COLLATE "C" UNIQUE REFERENCES samples,
    -- The first of a line of samples that extend one another.
    line text COLLATE "C" NOT NULL,
    -- Items that could not be drawn because their text had been erased.
    excluded integer[] NOT NULL,
    seed bigint NOT NULL,
    strata bytea NOT NULL,
    labels_per_task integer NOT NULL,
    labelled_by text NOT NULL,
    width double precision NOT NULL,
    guideline_digest bytea NOT NULL,
    items bytea NOT NULL,
    tasks bytea NOT NULL,
    created_by text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON samples (project_id, id);
CREATE INDEX ON samples (line);
CALL make_immutable('samples');

-- An annotator is an API key or, where an admin enters someone else's work, that key and a name.
CREATE TABLE annotators (
    id text COLLATE "C" PRIMARY KEY,
    project_id text COLLATE "C" NOT NULL,
    sample_id text COLLATE "C" NOT NULL REFERENCES samples,
    actor text NOT NULL,
    name_digest bytea
);
CREATE INDEX ON annotators (sample_id, id);
CALL make_immutable('annotators');

-- One request's labels. A task's last entry counts, and a null label takes it back.
CREATE TABLE label_batches (
    id text COLLATE "C" PRIMARY KEY,
    project_id text COLLATE "C" NOT NULL,
    annotator_id text COLLATE "C" NOT NULL REFERENCES annotators,
    sequence bigint GENERATED ALWAYS AS IDENTITY,
    tasks integer[] NOT NULL,
    labels text[] NOT NULL,
    final boolean NOT NULL
);
CREATE INDEX ON label_batches (annotator_id, sequence);
CALL make_immutable('label_batches');

-- A dispute's last settlement counts.
CREATE TABLE settlements (
    project_id text COLLATE "C" NOT NULL,
    sample_id text COLLATE "C" NOT NULL REFERENCES samples,
    sequence bigint GENERATED ALWAYS AS IDENTITY,
    batch_id text COLLATE "C" NOT NULL,
    task integer NOT NULL,
    label text NOT NULL,
    actor text NOT NULL,
    name_digest bytea,
    note_digest bytea,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (sample_id, sequence)
);
CREATE INDEX ON settlements (batch_id);
CALL make_immutable('settlements');

CREATE TABLE corrections (
    id text COLLATE "C" PRIMARY KEY,
    project_id text COLLATE "C" NOT NULL,
    run_id text COLLATE "C" NOT NULL REFERENCES runs,
    inputs bytea NOT NULL,
    corrected bytea NOT NULL
);
CREATE INDEX ON corrections (run_id, id);
CALL make_immutable('corrections');

CREATE TABLE gold_sets (
    id text COLLATE "C" PRIMARY KEY,
    project_id text COLLATE "C" NOT NULL REFERENCES projects,
    name text NOT NULL,
    UNIQUE (project_id, name)
);
CALL make_immutable('gold_sets');

CREATE TABLE gold_retirements (
    gold_set_id text COLLATE "C" PRIMARY KEY REFERENCES gold_sets,
    project_id text COLLATE "C" NOT NULL,
    reason_digest bytea NOT NULL,
    actor text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CALL make_immutable('gold_retirements');

CREATE TABLE gold_versions (
    id text COLLATE "C" PRIMARY KEY,
    project_id text COLLATE "C" NOT NULL,
    gold_set_id text COLLATE "C" NOT NULL REFERENCES gold_sets,
    number integer NOT NULL,
    content_hash text NOT NULL,
    -- Of the pairs' text and labels alone, by which they are known again under another name.
    labels_hash text NOT NULL,
    guideline_digest bytea,
    labelled_by text NOT NULL,
    contents bytea NOT NULL,
    agreement bytea,
    flagged boolean NOT NULL,
    sample_id text COLLATE "C" REFERENCES samples,
    created_by text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (gold_set_id, number)
);
CREATE INDEX ON gold_versions (project_id, labels_hash);
CALL make_immutable('gold_versions');

-- `origin_id` and `origin_position` name the run's item, or the imported pair, that the text came from.
CREATE TABLE gold_pairs (
    version_id text COLLATE "C" NOT NULL,
    position integer NOT NULL,
    project_id text COLLATE "C" NOT NULL,
    pair_id bytea NOT NULL,
    label text NOT NULL,
    hard boolean NOT NULL,
    language text NOT NULL,
    tags bytea NOT NULL,
    cluster integer NOT NULL,
    text_digest bytea NOT NULL,
    origin_id text COLLATE "C" NOT NULL,
    origin_position integer NOT NULL,
    PRIMARY KEY (version_id, position)
);
CALL make_immutable('gold_pairs');

-- Pairs go in first. Writing the version's own row freezes it.
CREATE FUNCTION refuse_pairs_of_frozen_versions() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM gold_versions WHERE id IN (SELECT version_id FROM added)) THEN
        RAISE EXCEPTION 'a frozen gold version cannot be changed' USING ERRCODE = 'restrict_violation';
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER frozen AFTER INSERT ON gold_pairs REFERENCING NEW TABLE AS added
    EXECUTE FUNCTION refuse_pairs_of_frozen_versions();

CREATE TABLE meta_evaluations (
    id text COLLATE "C" PRIMARY KEY,
    project_id text COLLATE "C" NOT NULL REFERENCES projects,
    judge_version_id text COLLATE "C" NOT NULL REFERENCES judge_versions,
    gold_version_id text COLLATE "C" NOT NULL REFERENCES gold_versions,
    run_id text COLLATE "C" NOT NULL REFERENCES runs,
    probe_run_id text COLLATE "C" REFERENCES runs,
    created_by text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON meta_evaluations (project_id, id);
CREATE INDEX ON meta_evaluations (judge_version_id);
CREATE INDEX ON meta_evaluations (gold_version_id);
CALL make_immutable('meta_evaluations');

-- `findings` and `measurement` follow from `predictions` and the gold pairs.
CREATE TABLE meta_results (
    meta_evaluation_id text COLLATE "C" PRIMARY KEY REFERENCES meta_evaluations,
    project_id text COLLATE "C" NOT NULL,
    predictions bytea NOT NULL,
    findings bytea NOT NULL,
    measurement bytea NOT NULL,
    cost bytea NOT NULL
);
CALL make_immutable('meta_results');

-- A project's last row counts.
CREATE TABLE trust_bars (
    id text COLLATE "C" PRIMARY KEY,
    project_id text COLLATE "C" NOT NULL REFERENCES projects,
    bars bytea NOT NULL
);
CREATE INDEX ON trust_bars (project_id, id);
CALL make_immutable('trust_bars');

CREATE TABLE runs (
    id text COLLATE "C" PRIMARY KEY,
    project_id text COLLATE "C" NOT NULL REFERENCES projects,
    purpose text NOT NULL,
    system text,
    version text,
    judge text NOT NULL,
    judge_version_id text COLLATE "C" NOT NULL REFERENCES judge_versions,
    options bytea NOT NULL,
    status text NOT NULL DEFAULT 'queued',
    status_reason text,
    open boolean NOT NULL DEFAULT true,
    round integer NOT NULL DEFAULT 1,
    item_count integer NOT NULL DEFAULT 0,
    scored integer NOT NULL DEFAULT 0,
    unjudged integer NOT NULL DEFAULT 0,
    warnings text[] NOT NULL DEFAULT '{}',
    trace_parent text,
    created_by text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    finished_at timestamptz
) WITH (fillfactor = 70);
CREATE INDEX ON runs (project_id, purpose, id);
CREATE INDEX ON runs (project_id, system, id) WHERE system IS NOT NULL;
CREATE INDEX unfinished_runs ON runs (project_id, id) WHERE finished_at IS NULL;
CREATE TRIGGER immutable BEFORE DELETE OR TRUNCATE OR UPDATE OF
    id, project_id, purpose, system, version, judge, judge_version_id, created_by, created_at
    ON runs EXECUTE FUNCTION refuse_change();

-- The four tables of items and results are filled in bulk, where a foreign key would cost a lookup a row.
-- They hold bytes because `text` and `jsonb` refuse NUL, and because the bytes are what is hashed.

CREATE TABLE items (
    run_id text COLLATE "C" NOT NULL,
    position integer NOT NULL,
    item_id bytea NOT NULL,
    tags bytea NOT NULL,
    digest bytea NOT NULL,
    PRIMARY KEY (run_id, position),
    -- The id leads, so that the planner never takes this index for a lookup by position in a run it has no figures on.
    CONSTRAINT item_ids_are_unique UNIQUE (item_id, run_id)
);
CALL make_immutable('items');

-- Erasable. `body` is the Item as JSON, and `question_key` pairs it with answers to the same question.
CREATE TABLE item_texts (
    run_id text COLLATE "C" NOT NULL,
    position integer NOT NULL,
    question_key bytea,
    salt bytea NOT NULL,
    body bytea NOT NULL,
    PRIMARY KEY (run_id, position)
) WITH (toast_tuple_target = 8160);
-- Compression would halve the rate of intake.
ALTER TABLE item_texts ALTER body SET STORAGE EXTERNAL;

-- `labels` is the ItemResult without its text. `tally` and `findings` follow from it, and are kept for speed.
-- An unjudged item can get another row, in a later round.
CREATE TABLE results (
    run_id text COLLATE "C" NOT NULL,
    position integer NOT NULL,
    round integer NOT NULL,
    scored boolean NOT NULL,
    findings integer NOT NULL,
    tally real[] NOT NULL,
    digest bytea NOT NULL,
    leaf bytea NOT NULL,
    labels bytea NOT NULL,
    PRIMARY KEY (run_id, position, round) INCLUDE (findings, scored)
) WITH (toast_tuple_target = 8160);
ALTER TABLE results ALTER labels SET STORAGE EXTERNAL;
CALL make_immutable('results');

-- Erasable. `body` is the whole ItemResult as JSON.
CREATE TABLE result_texts (
    run_id text COLLATE "C" NOT NULL,
    position integer NOT NULL,
    round integer NOT NULL,
    salt bytea NOT NULL,
    body bytea NOT NULL,
    PRIMARY KEY (run_id, position, round)
) WITH (toast_tuple_target = 8160);
ALTER TABLE result_texts ALTER body SET STORAGE EXTERNAL;

-- The work that is left. A chunk is deleted with the last of its results.
CREATE TABLE chunks (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    run_id text COLLATE "C" NOT NULL REFERENCES runs,
    positions integer[] NOT NULL,
    lease_token uuid,
    lease_until timestamptz NOT NULL DEFAULT '-infinity',
    -- How often a lease ran out, and how often in a row that happened on the first position, judged alone.
    losses integer NOT NULL DEFAULT 0,
    strikes integer NOT NULL DEFAULT 0
) WITH (fillfactor = 70);
CREATE INDEX ON chunks (run_id, id);

-- `results_root` covers each item's latest result as of `round`, in the order posted.
CREATE TABLE scorecards (
    run_id text COLLATE "C" NOT NULL REFERENCES runs,
    revision integer NOT NULL,
    round integer NOT NULL,
    results_root bytea NOT NULL,
    body bytea NOT NULL,
    PRIMARY KEY (run_id, revision)
);
CALL make_immutable('scorecards');

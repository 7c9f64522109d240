-- A pairwise run, and the two runs whose answers it compares, if it has them. `prompt` is what its judge is told.
-- `groups` has an entry a pair, which is the same for pairs that share a question.
CREATE TABLE pairwise_runs (
    run_id text COLLATE "C" PRIMARY KEY REFERENCES runs,
    project_id text COLLATE "C" NOT NULL REFERENCES projects,
    run_a text COLLATE "C" REFERENCES runs,
    run_b text COLLATE "C" REFERENCES runs,
    prompt text NOT NULL,
    groups integer[] NOT NULL
);
CREATE INDEX ON pairwise_runs (project_id, run_id);
CALL make_immutable('pairwise_runs');

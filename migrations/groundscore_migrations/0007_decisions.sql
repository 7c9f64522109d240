-- Every table here only grows. Bodies are JSON in bytes, since item ids and tags may hold NUL.

CREATE TABLE policies (
    id text COLLATE "C" PRIMARY KEY,
    project_id text COLLATE "C" NOT NULL REFERENCES projects,
    name text NOT NULL,
    version integer NOT NULL,
    body bytea NOT NULL,
    created_by text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (project_id, name, version)
);
CALL make_immutable('policies');

-- A name's last row counts.
CREATE TABLE baselines (
    id text COLLATE "C" PRIMARY KEY,
    project_id text COLLATE "C" NOT NULL REFERENCES projects,
    system text NOT NULL,
    name text NOT NULL,
    run_id text COLLATE "C" NOT NULL REFERENCES runs,
    version text,
    created_by text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON baselines (project_id, system, name, id);
CALL make_immutable('baselines');

-- `source_id` is the run in which the answers were first posted.
CREATE TABLE rejudged_runs (
    run_id text COLLATE "C" PRIMARY KEY REFERENCES runs,
    project_id text COLLATE "C" NOT NULL,
    source_id text COLLATE "C" NOT NULL REFERENCES runs
);
CALL make_immutable('rejudged_runs');

-- The questions stay in their run, which is frozen already, so erasure has no copy to follow.
CREATE TABLE regression_sets (
    id text COLLATE "C" PRIMARY KEY,
    project_id text COLLATE "C" NOT NULL REFERENCES projects,
    name text NOT NULL,
    run_id text COLLATE "C" NOT NULL REFERENCES runs,
    questions integer NOT NULL,
    created_by text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (project_id, name)
);
CALL make_immutable('regression_sets');

-- `body` is the GateDecision without its waivers' reasons, which are erasable text.
CREATE TABLE gate_decisions (
    id text COLLATE "C" PRIMARY KEY,
    project_id text COLLATE "C" NOT NULL REFERENCES projects,
    decision text NOT NULL,
    run_id text COLLATE "C" NOT NULL REFERENCES runs,
    baseline_id text COLLATE "C" NOT NULL REFERENCES runs,
    system text,
    policy text NOT NULL,
    waived text[] NOT NULL,
    waivers_digest bytea,
    body bytea NOT NULL,
    created_by text NOT NULL,
    created_at timestamptz NOT NULL
);
CREATE INDEX ON gate_decisions (project_id, id);
CREATE INDEX ON gate_decisions (run_id, id);
CALL make_immutable('gate_decisions');

CREATE TABLE comparisons (
    id text COLLATE "C" PRIMARY KEY,
    project_id text COLLATE "C" NOT NULL REFERENCES projects,
    kind text NOT NULL CHECK (kind IN ('comparison', 'vendor_report')),
    run_ids text[] NOT NULL,
    body bytea NOT NULL,
    created_by text NOT NULL,
    created_at timestamptz NOT NULL
);
CREATE INDEX ON comparisons (project_id, kind, id);
CALL make_immutable('comparisons');

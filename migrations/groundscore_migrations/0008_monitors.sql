-- `settings` is the NewMonitor as JSON. `watches` is what the detectors remember, by metric.
-- `unjudged_share` is of the latest answers, and `problem` is why the last of them failed.
-- `quiet_at` is when its data will next go stale. It is cleared once that has been announced.
CREATE TABLE monitors (
    id text COLLATE "C" PRIMARY KEY,
    project_id text COLLATE "C" NOT NULL REFERENCES projects,
    name text NOT NULL,
    judge_version_id text COLLATE "C" NOT NULL REFERENCES judge_versions,
    settings bytea NOT NULL,
    watches bytea NOT NULL DEFAULT '{}',
    problem text,
    unjudged_share double precision NOT NULL DEFAULT 0,
    quiet_at timestamptz,
    created_at timestamptz NOT NULL DEFAULT now(),
    archived_at timestamptz
) WITH (fillfactor = 50);
CREATE UNIQUE INDEX ON monitors (project_id, name) WHERE archived_at IS NULL;

-- `exhausted_usd` is a budget that has already stopped a run on that day.
CREATE TABLE monitor_days (
    monitor_id text COLLATE "C" NOT NULL REFERENCES monitors,
    day date NOT NULL,
    received bigint NOT NULL,
    sampled bigint NOT NULL,
    over_budget bigint NOT NULL,
    scored bigint NOT NULL DEFAULT 0,
    unjudged bigint NOT NULL DEFAULT 0,
    exhausted_usd numeric,
    PRIMARY KEY (monitor_id, day)
) WITH (fillfactor = 50);

-- The run of each post's sampled answers. It is `observed` once the detectors have taken it in.
CREATE TABLE monitor_runs (
    run_id text COLLATE "C" PRIMARY KEY REFERENCES runs,
    monitor_id text COLLATE "C" NOT NULL REFERENCES monitors,
    posted_at timestamptz NOT NULL,
    answers integer NOT NULL,
    observed boolean NOT NULL DEFAULT false
);
CREATE INDEX ON monitor_runs (monitor_id, posted_at);
CREATE INDEX unobserved_runs ON monitor_runs (monitor_id, run_id) WHERE NOT observed;

-- `body` is the Alert as JSON.
CREATE TABLE alerts (
    id text COLLATE "C" PRIMARY KEY,
    project_id text COLLATE "C" NOT NULL REFERENCES projects,
    monitor_id text COLLATE "C" NOT NULL REFERENCES monitors,
    body bytea NOT NULL
);
CREATE INDEX ON alerts (monitor_id, id);
CALL make_immutable('alerts');

-- `spec` is the JudgeSpec as JSON: the whole prompt, and for a panel or cascade the whole of each member.
CREATE TABLE judge_versions (
    id text COLLATE "C" PRIMARY KEY,
    project_id text COLLATE "C" NOT NULL REFERENCES projects,
    name text NOT NULL,
    version integer NOT NULL,
    spec bytea NOT NULL,
    created_by text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (project_id, name, version)
);
CREATE INDEX ON judge_versions (project_id, id);
CALL make_immutable('judge_versions');

-- `evaluation_id` is the meta-evaluation of `local` whose probabilities are fitted. `fitted` holds the positions, in its
-- gold version, of the pairs that the fit may read. The others are held out.
CREATE TABLE judge_fits (
    id text COLLATE "C" PRIMARY KEY,
    project_id text COLLATE "C" NOT NULL REFERENCES projects,
    name text NOT NULL,
    evaluation_id text COLLATE "C" NOT NULL UNIQUE REFERENCES meta_evaluations,
    fitted integer[] NOT NULL,
    created_by text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CALL make_immutable('judge_fits');

-- Either the version that was saved, with its meta-evaluation on the held-out pairs, or why none was saved.
CREATE TABLE judge_fit_results (
    fit_id text COLLATE "C" PRIMARY KEY REFERENCES judge_fits,
    project_id text COLLATE "C" NOT NULL,
    judge_version_id text COLLATE "C" REFERENCES judge_versions,
    evaluation_id text COLLATE "C" REFERENCES meta_evaluations DEFERRABLE INITIALLY DEFERRED,
    failure text,
    CHECK ((failure IS NULL) = (judge_version_id IS NOT NULL AND evaluation_id IS NOT NULL))
);
CREATE INDEX ON judge_fit_results (judge_version_id);
CALL make_immutable('judge_fit_results');

-- The positions of the gold pairs that are neither judged nor counted, because the judge was fitted on them.
ALTER TABLE meta_evaluations ADD left_out integer[] NOT NULL DEFAULT '{}';

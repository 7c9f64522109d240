-- One row for each attempt at a provider, and for each call that the verdict cache answered (outcome `cached`).
-- Filled by COPY, so without foreign keys. Token counts are null if the provider gave none, and `usd` is null
-- if they are known and their price is not.
CREATE TABLE calls (
    batch text COLLATE "C" NOT NULL,
    number integer NOT NULL,
    project_id text COLLATE "C" NOT NULL,
    run_id text COLLATE "C" NOT NULL,
    position integer NOT NULL,
    judge_version_id text COLLATE "C" NOT NULL,
    provider text NOT NULL,
    model text NOT NULL,
    outcome text NOT NULL,
    status integer,
    input_tokens integer,
    output_tokens integer,
    cached_input_tokens integer,
    cache_write_tokens integer,
    reasoning_tokens integer,
    usd numeric,
    reserved_usd numeric NOT NULL,
    escalation_chance double precision,
    reply_digest bytea,
    at timestamptz NOT NULL,
    milliseconds integer NOT NULL,
    PRIMARY KEY (batch, number)
);
CREATE INDEX ON calls (run_id, batch, number);
CREATE INDEX ON calls (project_id, at);
CALL make_immutable('calls');

-- `key` is an unsalted hash of the question put to the judge, so erasing the item deletes the row.
CREATE TABLE verdict_cache (
    project_id text COLLATE "C" NOT NULL,
    key bytea NOT NULL,
    run_id text COLLATE "C" NOT NULL,
    position integer NOT NULL,
    reply_digest bytea NOT NULL,
    PRIMARY KEY (project_id, key)
);
CREATE INDEX ON verdict_cache (run_id, position);

CREATE TABLE project_budgets (
    project_id text COLLATE "C" PRIMARY KEY REFERENCES projects,
    monthly_usd numeric
);

-- Runs that draw on one budget, as those of a monitor's day do.
CREATE TABLE shared_budgets (
    run_id text COLLATE "C" PRIMARY KEY,
    scope text COLLATE "C" NOT NULL,
    usd numeric
);

-- Running sums of `calls`, so that a budget is checked in constant time.
-- `scope` is a run's id, a month (2027-01) or a shared budget's scope.
CREATE TABLE spend_totals (
    project_id text COLLATE "C" NOT NULL,
    scope text COLLATE "C" NOT NULL,
    usd numeric NOT NULL,
    PRIMARY KEY (project_id, scope)
) WITH (fillfactor = 50);

-- Money set aside for a call under a budget, until the call is saved. The hold of a killed worker stays,
-- since its call may have been billed. `usd` is what the call did or should cost, and `worst_usd` is what it could.
CREATE TABLE spend_holds (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    project_id text COLLATE "C" NOT NULL,
    run_id text COLLATE "C" NOT NULL,
    month text COLLATE "C" NOT NULL,
    shared text COLLATE "C",
    usd numeric NOT NULL,
    worst_usd numeric NOT NULL,
    in_flight_until timestamptz NOT NULL
);
CREATE INDEX ON spend_holds (project_id);

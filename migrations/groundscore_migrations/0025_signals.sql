-- The metrics that are alerting. It follows from `watches`, which is too large to read for every page of the console.
ALTER TABLE monitors ADD alerting text[] NOT NULL DEFAULT '{}';
UPDATE monitors SET alerting = ARRAY(
    SELECT key FROM json_each(convert_from(watches, 'UTF8')::json) WHERE value ->> 'alerting_since' IS NOT NULL
);

-- A gate decision holds the first 100 answers that got worse, and these are the rest, with `rank` from 101.
-- `body` is the WorseItem as JSON. It follows from the sealed results of the two runs, so no event binds it.
CREATE TABLE further_worse_items (
    gate_id text COLLATE "C" NOT NULL,
    rank integer NOT NULL,
    body bytea NOT NULL,
    PRIMARY KEY (gate_id, rank)
);
CALL make_immutable('further_worse_items');

-- `number` counts a monitor's posts in the order received. Those that its detectors have already taken in get 0.
ALTER TABLE monitor_runs ADD COLUMN number bigint NOT NULL DEFAULT 0;
UPDATE monitor_runs SET number = waiting.number
FROM (
    SELECT run_id, row_number() OVER (PARTITION BY monitor_id ORDER BY run_id) AS number
    FROM monitor_runs WHERE NOT observed
) AS waiting
WHERE monitor_runs.run_id = waiting.run_id;

CREATE UNIQUE INDEX numbered_runs ON monitor_runs (monitor_id, number) WHERE number > 0;
DROP INDEX unobserved_runs;
CREATE INDEX unobserved_runs ON monitor_runs (monitor_id, number) WHERE NOT observed;

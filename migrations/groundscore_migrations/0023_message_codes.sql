-- Warnings and reasons keep their English where it was. Beside it stands the same message with its code and values.
ALTER TABLE runs ADD coded_status_reason jsonb, ADD coded_warnings jsonb[] NOT NULL DEFAULT '{}';
ALTER TABLE monitors ADD coded_problem jsonb;
ALTER TABLE judge_fit_results ADD coded_failure jsonb;

-- The planner's statistics would keep the names of unknown fields after their erasure.
ALTER TABLE runs ALTER coded_warnings SET STATISTICS 0;

-- Erasure finds the warnings that name unknown fields by their code, so the earlier ones need it too.
UPDATE runs SET coded_warnings = ARRAY(
    SELECT jsonb_build_object('code', 'unknown_field', 'text', warning)
    FROM unnest(warnings) AS warning WHERE starts_with(warning, 'Ignored the unknown field ')
)
WHERE EXISTS (SELECT FROM unnest(warnings) AS warning WHERE starts_with(warning, 'Ignored the unknown field '));

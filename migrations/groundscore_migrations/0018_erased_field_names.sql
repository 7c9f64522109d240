-- Erasure now takes the warnings that name unknown fields. Earlier erasures left them.
UPDATE runs SET warnings = ARRAY(
    SELECT warning FROM unnest(warnings) AS warning WHERE NOT starts_with(warning, 'Ignored the unknown field ')
)
WHERE warnings <> '{}' AND EXISTS (SELECT FROM erased_items WHERE origin = runs.id);

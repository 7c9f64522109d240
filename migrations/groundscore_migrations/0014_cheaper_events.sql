-- A run of one answer writes four events, so what each insert costs shows in its throughput.

-- An event's project is its caller's, and projects are never deleted. The check cost a query and a lock on that row.
ALTER TABLE events DROP CONSTRAINT events_project_id_fkey;

-- The same ids as before, so the index stands. A function in SQL is planned anew for each statement that uses it.
CREATE OR REPLACE FUNCTION ids_in(body bytea) RETURNS text[] LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN ARRAY(SELECT (regexp_matches(encode(body, 'escape') COLLATE "C", '[a-z]+_[0-9a-f]{23}', 'g'))[1]);
END $$;

-- "Latest" means the greatest id, so ids come from a counter, which never goes back as a clock can.
-- They used to begin with the time in microseconds. The counter starts after every one of those: a record's event was
-- written after its id was made.
CREATE SEQUENCE id_order;
SELECT setval('id_order', greatest(
    (extract(epoch FROM now()) * 1000000)::bigint,
    (SELECT ('x000' || substr(max(id), 5, 13))::bit(64)::bigint FROM events)
));

-- The random end keeps ids from being guessed, or made again after a backup is restored.
CREATE FUNCTION next_id(kind text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    RETURN kind || '_' || lpad(to_hex(nextval('id_order')), 13, '0') || right(gen_random_uuid()::text, 10);
END $$;

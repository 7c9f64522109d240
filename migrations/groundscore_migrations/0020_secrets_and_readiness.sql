-- Webhooks' URLs and secrets are encrypted under a key that the database never sees. Those of earlier releases wait in
-- `plain_webhooks` for an API process that holds it.
CREATE TABLE plain_webhooks AS SELECT id, url, secret, old_secret FROM webhooks WHERE deleted_at IS NULL;
ALTER TABLE webhooks DROP url, DROP secret, DROP old_secret, ADD encrypted bytea;
-- Dropped columns stay in a table's file until it is written anew.
CLUSTER webhooks USING webhooks_pkey;

-- When a worker last showed that it was running.
CREATE TABLE worker_heartbeat (at timestamptz NOT NULL);
INSERT INTO worker_heartbeat VALUES ('epoch');

-- The embedded server's files are scrubbed whenever `scrubs_wanted` is ahead of `scrubs_done`. They are sequences so
-- that asking for a scrub takes no lock. What an earlier release erased is owed one.
CREATE SEQUENCE scrubs_wanted;
CREATE SEQUENCE scrubs_done;
SELECT setval('scrubs_done', 1), setval('scrubs_wanted', 1 + count(*)) FROM projects;

CREATE FUNCTION want_scrub() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM nextval('scrubs_wanted');
    RETURN NULL;
END $$;
CREATE TRIGGER scrub AFTER DELETE ON item_texts EXECUTE FUNCTION want_scrub();
CREATE TRIGGER scrub AFTER DELETE ON result_texts EXECUTE FUNCTION want_scrub();
CREATE TRIGGER scrub AFTER UPDATE ON texts EXECUTE FUNCTION want_scrub();
CREATE TRIGGER scrub AFTER TRUNCATE ON plain_webhooks EXECUTE FUNCTION want_scrub();

-- The planner's statistics quote sample values, which would outlive erasure. Setting a column's type to what it was
-- drops them without rewriting the table, but also resets its storage.
ALTER TABLE item_texts ALTER body TYPE bytea, ALTER salt TYPE bytea;
ALTER TABLE item_texts ALTER body SET STORAGE EXTERNAL, ALTER body SET STATISTICS 0, ALTER salt SET STATISTICS 0;
ALTER TABLE result_texts ALTER body TYPE bytea, ALTER salt TYPE bytea;
ALTER TABLE result_texts ALTER body SET STORAGE EXTERNAL, ALTER body SET STATISTICS 0, ALTER salt SET STATISTICS 0;
ALTER TABLE texts ALTER body TYPE bytea, ALTER salt TYPE bytea;
ALTER TABLE texts ALTER body SET STORAGE EXTERNAL, ALTER body SET STATISTICS 0, ALTER salt SET STATISTICS 0;
ALTER TABLE runs ALTER warnings TYPE text[];
ALTER TABLE runs ALTER warnings SET STATISTICS 0;

-- Every id that an event names. Search and bundles follow these.
CREATE FUNCTION ids_in(body bytea) RETURNS text[] LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ARRAY(SELECT (regexp_matches(encode(body, 'escape') COLLATE "C", '[a-z]+_[0-9a-f]{23}', 'g'))[1]);
CREATE INDEX ON events USING gin (ids_in(body));
CREATE INDEX ON events (project_id, type, id);

-- Public halves only; the highest number signs. `handover` is the previous key's note naming this one.
CREATE TABLE signing_keys (
    number integer PRIMARY KEY,
    public_key text NOT NULL UNIQUE,
    handover text,
    created_at timestamptz NOT NULL DEFAULT now()
);
CALL make_immutable('signing_keys');

CREATE TABLE log_entries (
    project_id text COLLATE "C" NOT NULL,
    index bigint NOT NULL,
    event_id text COLLATE "C" NOT NULL UNIQUE,
    PRIMARY KEY (project_id, index)
);
CALL make_immutable('log_entries');

-- The hash of each complete subtree, with the leaves at level 0.
CREATE TABLE log_nodes (
    project_id text COLLATE "C" NOT NULL,
    level integer NOT NULL,
    position bigint NOT NULL,
    hash bytea NOT NULL,
    PRIMARY KEY (project_id, level, position)
);
CALL make_immutable('log_nodes');

CREATE TABLE checkpoints (
    project_id text COLLATE "C" NOT NULL,
    size bigint NOT NULL,
    note text NOT NULL,
    signed_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (project_id, size)
);
CALL make_immutable('checkpoints');

-- The hashes of the rows under a root that an event holds. With them a check can tell which row was changed.
CREATE TABLE row_hashes (
    root bytea PRIMARY KEY,
    hashes bytea NOT NULL
);
ALTER TABLE row_hashes ALTER hashes SET STORAGE EXTERNAL;
CALL make_immutable('row_hashes');

-- Erasable text other than items and results, with a row for each item or record that it quotes.
-- Erasure clears `salt` and `body`; the row stays, to say which erasure accounts for the gap.
CREATE TABLE texts (
    digest bytea NOT NULL,
    origin text COLLATE "C" NOT NULL,
    position integer NOT NULL,
    project_id text COLLATE "C" NOT NULL,
    salt bytea,
    body bytea,
    PRIMARY KEY (digest, origin, position)
) WITH (toast_tuple_target = 8160);
-- Compression would take most of the time of a gold import.
ALTER TABLE texts ALTER body SET STORAGE EXTERNAL;
CREATE INDEX ON texts (origin, position);

CREATE TABLE text_copies (
    source text COLLATE "C" NOT NULL,
    source_position integer NOT NULL,
    target text COLLATE "C" NOT NULL,
    target_position integer NOT NULL,
    project_id text COLLATE "C" NOT NULL,
    PRIMARY KEY (source, source_position, target, target_position)
);
CREATE INDEX ON text_copies (target, target_position);
CALL make_immutable('text_copies');

CREATE TABLE erased_items (
    origin text COLLATE "C" NOT NULL,
    position integer NOT NULL,
    project_id text COLLATE "C" NOT NULL,
    batch text COLLATE "C" NOT NULL,
    PRIMARY KEY (origin, position)
);
CREATE INDEX ON erased_items (batch);
CALL make_immutable('erased_items');

-- An item can be erased while it is being judged. Writers of text share a lock that erasure takes alone, so either
-- the erasure sees their rows, or these triggers see the erasure.
CREATE FUNCTION hold_off_erasure(origin text) RETURNS void LANGUAGE sql
RETURN pg_advisory_xact_lock_shared(hashtextextended('erase ' || origin, 0));

CREATE FUNCTION drop_erased_rows() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM hold_off_erasure(run_id) FROM added GROUP BY run_id;
    IF EXISTS (SELECT FROM erased_items WHERE origin = ANY (ARRAY(SELECT DISTINCT run_id FROM added))) THEN
        EXECUTE format(
            'DELETE FROM %s WHERE (run_id, position) IN (
                SELECT run_id, added.position FROM added
                JOIN erased_items erased ON (erased.origin, erased.position) = (run_id, added.position)
            )', TG_RELID::regclass
        );
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER erased AFTER INSERT ON result_texts REFERENCING NEW TABLE AS added EXECUTE FUNCTION drop_erased_rows();
CREATE TRIGGER erased AFTER INSERT ON verdict_cache REFERENCING NEW TABLE AS added EXECUTE FUNCTION drop_erased_rows();

CREATE FUNCTION clear_erased_texts() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM hold_off_erasure(origin) FROM added GROUP BY origin;
    IF EXISTS (SELECT FROM erased_items WHERE origin = ANY (ARRAY(SELECT DISTINCT origin FROM added))) THEN
        UPDATE texts SET salt = NULL, body = NULL
        WHERE digest IN (SELECT digest FROM added JOIN erased_items USING (origin, position));
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER erased AFTER INSERT ON texts REFERENCING NEW TABLE AS added EXECUTE FUNCTION clear_erased_texts();

-- A hold without a run covers the whole project.
CREATE TABLE holds (
    id text COLLATE "C" PRIMARY KEY,
    project_id text COLLATE "C" NOT NULL REFERENCES projects,
    run_id text COLLATE "C",
    reason_digest bytea NOT NULL,
    created_by text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON holds (project_id, id);
CALL make_immutable('holds');

CREATE TABLE hold_releases (
    hold_id text COLLATE "C" PRIMARY KEY REFERENCES holds,
    project_id text COLLATE "C" NOT NULL,
    released_at timestamptz NOT NULL DEFAULT now()
);
CALL make_immutable('hold_releases');

-- A project's latest row holds. Without one, or without `days`, text is kept for ever.
CREATE TABLE retention_periods (
    id text COLLATE "C" PRIMARY KEY,
    project_id text COLLATE "C" NOT NULL REFERENCES projects,
    days integer
);
CREATE INDEX ON retention_periods (project_id, id);
CALL make_immutable('retention_periods');

-- `subject` is a gate decision, or a run with the `revision` of its scorecard. A waiver waives the judge's `trust`.
CREATE TABLE signoffs (
    id text COLLATE "C" PRIMARY KEY,
    project_id text COLLATE "C" NOT NULL REFERENCES projects,
    subject text COLLATE "C" NOT NULL,
    revision integer,
    trust text,
    name_digest bytea NOT NULL,
    note_digest bytea,
    waiver_digest bytea,
    created_by text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON signoffs (project_id, subject, id);
CALL make_immutable('signoffs');

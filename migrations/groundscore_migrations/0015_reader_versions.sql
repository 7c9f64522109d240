-- The version of the answer reader that a run was made under, and the one that a monitor's detectors have seen.
-- All that is already stored was under the first.
ALTER TABLE runs ADD reader_version integer NOT NULL DEFAULT 1;
CREATE TRIGGER immutable_reader BEFORE UPDATE OF reader_version ON runs EXECUTE FUNCTION refuse_change();
ALTER TABLE monitors ADD reader_version integer NOT NULL DEFAULT 1;

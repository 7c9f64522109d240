-- One index for each bit of `results.findings`, so that a filter reads only the results that have its finding.
DO $$
BEGIN
    FOR bit IN 0..11 LOOP
        EXECUTE format(
            'CREATE INDEX results_with_finding_%s ON results (run_id, position) INCLUDE (round, scored) '
            'WHERE findings & %s <> 0', bit, 1 << bit
        );
    END LOOP;
END $$;

-- The items that have a tag, which follows from `items.tags`. `tag` is the SHA-256 of "name":"value" as it stands there.
-- `members` has a bit for each position of the block that `first` lies in. A block has a row for each part posted to it.
CREATE TABLE tagged_items (
    run_id text COLLATE "C" NOT NULL,
    tag bytea NOT NULL,
    first integer NOT NULL,
    members bit(1024) NOT NULL,
    PRIMARY KEY (run_id, tag, first)
);

INSERT INTO tagged_items
SELECT run_id, sha256(convert_to(member[1], 'UTF8')), min(position), bit_or(B'1'::bit(1024) >> position % 1024)
FROM items, regexp_matches(convert_from(tags, 'UTF8'), '"(?:[^"\\]|\\.)*":"(?:[^"\\]|\\.)*"', 'g') AS member
GROUP BY 1, 2, position / 1024;

CALL make_immutable('tagged_items');

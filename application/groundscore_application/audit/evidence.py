"""The database's records as the lines of a bundle. Exports write these lines, and the live check verifies them."""

from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Iterator
from typing import NamedTuple

import asyncpg
from msgspec import UNSET, Raw

from groundscore_application.audit.rows import bound_row, select_rows
from groundscore_application.audit.snapshot import Snapshot
from groundscore_application.audit.texts import text_sizes
from groundscore_application.database import Connection
from groundscore_application.pages import pages_of
from groundscore_core.audit.merkle import HASH_SIZE, leaf_hash
from groundscore_core.audit.rows import holds_digest
from groundscore_core.audit.verify.records import bindings_of
from groundscore_schemas.audit import BoundRows, Event
from groundscore_schemas.bundles import ItemLine, RecordLine, ResultLine, ScorecardLine, Sealed, TextLine

_ITEMS_AT_ONCE = 500
_TEXTS_AT_ONCE = 100
_RUNS_AT_ONCE = 100
_SCORECARDS_AT_ONCE = 20
_BEFORE_ANY_POSITION = -(2**32)

# Up to $3 items of the runs $1, from after position $2 of the first, each with the size of its texts and results.
# The size of a stored value is known without reading it.
_SIZES = f"""
    WITH item AS (
        SELECT number, own.* FROM unnest($1::text[]) WITH ORDINALITY AS run (id, number), LATERAL (
            SELECT run_id, position FROM items
            WHERE run_id = run.id AND position > CASE number WHEN 1 THEN $2::bigint ELSE {_BEFORE_ANY_POSITION} END
            ORDER BY position LIMIT $3
        ) AS own ORDER BY number, position LIMIT $3
    )
    SELECT run_id, position, (
        SELECT coalesce(sum(size), 0) FROM (
            SELECT octet_length(body) FROM item_texts WHERE run_id = item.run_id AND position = item.position
            UNION ALL
            SELECT octet_length(body) FROM result_texts WHERE run_id = item.run_id AND position = item.position
            UNION ALL
            SELECT octet_length(labels) FROM results WHERE run_id = item.run_id AND position = item.position
        ) AS stored (size)
    ) AS size FROM item ORDER BY number, position
"""
_ITEMS = """
    SELECT run_id, position, item_id, tags, digest, salt, CASE WHEN $4 THEN body END, question_key
    FROM unnest($1::text[], $2::integer[], $3::integer[]) WITH ORDINALITY AS span (id, first, last, number),
    LATERAL (SELECT * FROM items WHERE run_id = span.id AND position BETWEEN first AND last ORDER BY position) AS item
    LEFT JOIN LATERAL (
        SELECT salt, body, question_key FROM item_texts WHERE run_id = item.run_id AND position = item.position LIMIT 1
    ) AS text ON true
    ORDER BY number, position
"""
_RESULTS = """
    SELECT run_id, position, round, labels, digest, leaf, salt, CASE WHEN $4 THEN body END, CASE WHEN $5 THEN tally END
    FROM unnest($1::text[], $2::integer[], $3::integer[]) AS span (id, first, last),
    LATERAL (
        SELECT * FROM results WHERE run_id = span.id AND position BETWEEN first AND last ORDER BY position, round
    ) AS result
    LEFT JOIN LATERAL (
        SELECT salt, body FROM result_texts
        WHERE run_id = result.run_id AND position = result.position AND round = result.round LIMIT 1
    ) AS text ON true
"""
_SCORECARDS = "SELECT run_id, revision, round, results_root, body FROM scorecards WHERE run_id = ANY($1) ORDER BY 1, 2"


class _ItemsAndResults(NamedTuple):
    items: list[asyncpg.Record]
    results: list[asyncpg.Record]


def item_lines(snapshot: Snapshot, runs: list[str], *, text: bool, derived: bool = False) -> Iterator[ItemLine]:
    """A line for each item of the runs, with its results.

    With `derived`, they also have the tallies and question keys that the database keeps for speed.
    """
    for page in snapshot.read_ahead(_pages(snapshot.conn, runs, text, derived)):
        results = defaultdict(list)
        for run_id, position, round_, labels, digest, leaf, salt, body, tally in page.results:
            result = ResultLine(round_, Raw(labels), digest.hex(), leaf.hex(), _sealed(salt, body), tally)
            results[run_id, position].append(result)
        for run_id, position, item_id, tags, digest, salt, body, key in page.items:
            yield ItemLine(
                run_id,
                position,
                item_id.decode(errors="replace"),
                Raw(tags),
                digest.hex(),
                _sealed(salt, body),
                results[run_id, position],
                key if derived else UNSET,
            )


def scorecard_lines(snapshot: Snapshot, runs: list[str]) -> Iterator[ScorecardLine]:
    for run_id, revision, round_, root, body in snapshot.stream(_SCORECARDS, runs, page=_SCORECARDS_AT_ONCE):
        yield ScorecardLine(run_id, revision, round_, root.hex(), Raw(body))


def record_lines(snapshot: Snapshot, events: Iterable[Event], *, text: bool) -> Iterator[RecordLine]:
    """A line for each row that the events bind."""
    snapshot.fetch("SAVEPOINT records")
    for event in events:
        for number, bound in enumerate(bindings_of(event)):
            if not bound.count:
                continue
            sealed = sealed_hashes(snapshot, bound)
            rows = snapshot.wait(_bound_rows(snapshot.conn, bound))
            columns = [column for column in bound.columns if holds_digest(column) and text]
            for page in _pages_of_rows(snapshot, rows, columns):
                texts = _texts(snapshot, [row.get(column) for row in page for column in columns])
                for row in page:
                    line = bound_row(row, bound.columns)
                    leaf = leaf_hash(line)
                    own = {column: texts[row[column]] for column in columns if row.get(column) in texts}
                    yield RecordLine(
                        event.id, number, bound.table, leaf.hex() if leaf in sealed else None, Raw(line), own
                    )


def sealed_hashes(snapshot: Snapshot, bound: BoundRows) -> set[bytes]:
    """The hashes of the rows when they were bound. They only help to name a changed row: the root is the proof."""
    if bound.count == 1:
        return {bytes.fromhex(bound.root)}
    found = snapshot.fetch("SELECT hashes FROM row_hashes WHERE root = $1", bytes.fromhex(bound.root))
    return {hashes[at : at + HASH_SIZE] for (hashes,) in found for at in range(0, len(hashes), HASH_SIZE)}


async def _pages(conn: Connection, runs: list[str], text: bool, derived: bool) -> AsyncIterator[_ItemsAndResults]:
    for start in range(0, len(runs), _RUNS_AT_ONCE):
        left, after = runs[start : start + _RUNS_AT_ONCE], _BEFORE_ANY_POSITION
        while places := await conn.fetch(_SIZES, left, after, _ITEMS_AT_ONCE):
            for page in pages_of(places, [place["size"] for place in places]):
                first = {place["run_id"]: place["position"] for place in reversed(page)}
                last = {place["run_id"]: place["position"] for place in page}
                spans = (list(last), [first[run_id] for run_id in last], list(last.values()))
                yield _ItemsAndResults(
                    await conn.fetch(_ITEMS, *spans, text), await conn.fetch(_RESULTS, *spans, text, derived)
                )
            left, after = left[left.index(places[-1]["run_id"]) :], places[-1]["position"]


async def _bound_rows(conn: Connection, bound: BoundRows) -> list[asyncpg.Record]:
    """The rows that a binding matches now. Rows whose table or column was dropped count as removed."""
    try:
        return await select_rows(conn, bound.table, bound.match)
    except (asyncpg.UndefinedTableError, asyncpg.UndefinedColumnError):
        await conn.execute("ROLLBACK TO SAVEPOINT records")
        return []


def _pages_of_rows(
    snapshot: Snapshot, rows: list[asyncpg.Record], columns: list[str]
) -> Iterator[list[asyncpg.Record]]:
    """Split rows into pages, by the size of the texts that these columns point at."""
    if len(rows) < 2 or not columns:
        yield rows
        return
    for start in range(0, len(rows), _TEXTS_AT_ONCE):
        some = rows[start : start + _TEXTS_AT_ONCE]
        sizes = [
            snapshot.wait(text_sizes(snapshot.conn, snapshot.project_id, [row.get(name) for row in some]))
            for name in columns
        ]
        yield from pages_of(some, [sum(of_row) for of_row in zip(*sizes, strict=True)])


def _texts(snapshot: Snapshot, digests: list[bytes | None]) -> dict[bytes, TextLine]:
    if not any(digests):
        return {}
    texts: dict[bytes, TextLine] = {}
    query = "SELECT digest, origin, position, salt, body FROM texts WHERE digest = ANY($2) AND project_id = $1"
    for digest, origin, position, salt, body in snapshot.fetch(query, snapshot.project_id, digests):
        text = texts.setdefault(digest, TextLine([]))
        text.origins.append((origin, position))
        if salt is not None and body is not None:
            text.salt = salt.hex()
            try:
                text.body = body.decode()
            except UnicodeDecodeError:
                text.base64 = body
    return texts


def _sealed(salt: bytes, body: bytes | None) -> Sealed | None:
    return None if body is None else Sealed(salt.hex(), Raw(body))

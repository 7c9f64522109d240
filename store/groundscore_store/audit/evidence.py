"""The database's records as the lines of a bundle. Exports write these lines, and the live check verifies them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import asyncpg
from msgspec import Raw

from groundscore_core.audit.merkle import HASH_SIZE, leaf_hash
from groundscore_core.audit.rows import encode_row, holds_digest
from groundscore_core.audit.verify.records import bindings_of
from groundscore_schemas.audit import BoundRows, Event
from groundscore_schemas.bundles import ItemLine, RecordLine, ResultLine, ScorecardLine, Sealed, TextLine
from groundscore_store.audit.rows import select_rows
from groundscore_store.audit.snapshot import Snapshot

_TEXTS_AT_ONCE = 100

# A page ends at 500 items or once it holds 4 MB. The size of a stored value is known without reading it.
_ITEMS = """
    SELECT position, item_id, tags, digest, salt, CASE WHEN $3 THEN body END FROM (
        SELECT *, sum(octet_length(body)) OVER (ORDER BY position) - octet_length(body) AS before
        FROM (SELECT * FROM items WHERE run_id = $1 AND position > $2::bigint ORDER BY position LIMIT 500) AS item
        LEFT JOIN LATERAL (
            SELECT salt, body FROM item_texts WHERE run_id = $1 AND position = item.position LIMIT 1
        ) AS text ON true
    ) AS page WHERE coalesce(before, 0) < 4000000 ORDER BY position
"""
_RESULTS = """
    SELECT position, round, labels, digest, leaf, salt, CASE WHEN $4 THEN body END, CASE WHEN $5 THEN tally END
    FROM results LEFT JOIN LATERAL (
        SELECT salt, body FROM result_texts
        WHERE run_id = $1 AND position = results.position AND round = results.round LIMIT 1
    ) AS text ON true
    WHERE run_id = $1 AND position BETWEEN $2 AND $3 ORDER BY position, round
"""


def item_lines(view: Snapshot, runs: Iterable[str], *, text: bool, tallies: bool = False) -> Iterator[ItemLine]:
    for run_id in runs:
        last = -(2**32)
        while items := view.fetch(_ITEMS, run_id, last, text):
            last, results = items[-1]["position"], defaultdict(list)
            for row in view.fetch(_RESULTS, run_id, items[0]["position"], last, text, tallies):
                position, round_, labels, digest, leaf, salt, body, tally = row
                results[position].append(
                    ResultLine(round_, Raw(labels), digest.hex(), leaf.hex(), _sealed(salt, body), tally)
                )
            for position, item_id, tags, digest, salt, body in items:
                name = item_id.decode(errors="replace")
                yield ItemLine(run_id, position, name, Raw(tags), digest.hex(), _sealed(salt, body), results[position])


def scorecard_lines(view: Snapshot, runs: Iterable[str]) -> Iterator[ScorecardLine]:
    for run_id in runs:
        query = "SELECT revision, round, results_root, body FROM scorecards WHERE run_id = $1 ORDER BY revision"
        for revision, round_, root, body in view.fetch(query, run_id):
            yield ScorecardLine(run_id, revision, round_, root.hex(), Raw(body))


def record_lines(view: Snapshot, events: Iterable[Event], *, text: bool) -> Iterator[RecordLine]:
    for event in events:
        for number, bound in enumerate(bindings_of(event)):
            if not bound.count:
                continue
            sealed = sealed_hashes(view, bound)
            rows = view.wait(_bound_rows(view, bound))
            columns = [column for column in bound.columns if holds_digest(column) and text]
            for start in range(0, len(rows), _TEXTS_AT_ONCE):
                page = rows[start : start + _TEXTS_AT_ONCE]
                texts = _texts(view, [row.get(column) for row in page for column in columns])
                for row in page:
                    line = bound_row(row, bound.columns)
                    leaf = leaf_hash(line)
                    own = {column: texts[row[column]] for column in columns if row.get(column) in texts}
                    yield RecordLine(
                        event.id, number, bound.table, leaf.hex() if leaf in sealed else None, Raw(line), own
                    )


def bound_row(row: asyncpg.Record, columns: Sequence[str]) -> bytes:
    return encode_row((column, row.get(column)) for column in columns)


def sealed_hashes(view: Snapshot, bound: BoundRows) -> set[bytes]:
    """The hashes of the rows when they were bound. They only help to name a changed row: the root is the proof."""
    if bound.count == 1:
        return {bytes.fromhex(bound.root)}
    found = view.fetch("SELECT hashes FROM row_hashes WHERE root = $1", bytes.fromhex(bound.root))
    return {hashes[at : at + HASH_SIZE] for (hashes,) in found for at in range(0, len(hashes), HASH_SIZE)}


async def _bound_rows(view: Snapshot, bound: BoundRows) -> list[asyncpg.Record]:
    try:
        async with view.conn.transaction():
            return await select_rows(view.conn, bound.table, bound.match)
    except (asyncpg.UndefinedTableError, asyncpg.UndefinedColumnError):
        return []


def _texts(view: Snapshot, digests: list[bytes | None]) -> dict[bytes, TextLine]:
    if not any(digests):
        return {}
    texts: dict[bytes, TextLine] = {}
    query = "SELECT digest, origin, position, salt, body FROM texts WHERE digest = ANY($2) AND project_id = $1"
    for digest, origin, position, salt, body in view.fetch(query, view.project_id, digests):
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

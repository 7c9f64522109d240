"""Saving and reading the verdicts on items."""

from collections.abc import AsyncIterator, Sequence

import asyncpg
import msgspec

from groundscore_application.database import Connection, Queryable
from groundscore_application.pages import first_page, pages_of
from groundscore_application.runs.filters import EVERY_ITEM, ItemFilter, findings_mask, matching_positions
from groundscore_application.runs.items import decode_tags, position_of
from groundscore_application.runs.sizes import result_sizes
from groundscore_application.texts import seal_text
from groundscore_core.leaves import result_leaf
from groundscore_core.scoring.assemble import without_verdicts
from groundscore_core.scoring.redaction import without_text
from groundscore_core.scoring.tally import Tally, findings, plain_tally, tally
from groundscore_schemas.common import Page
from groundscore_schemas.results import ItemResult
from groundscore_schemas.runs import Run

_PAGE = 500

_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(ItemResult).decode


async def insert_results(conn: Connection, run_id: str, round_: int, results: Sequence[ItemResult]) -> None:
    rows, tallies = [], list[float]()
    for result in results:
        text, labels, plain = seal_text(_encode(result)), _encode(without_text(result)), plain_tally(result)
        leaf = result_leaf(result.position, round_, labels, text.digest)
        mask = findings_mask(findings(plain))
        rows.append((result.position, result.status == "scored", mask, text.digest, leaf, labels, text.salt, text.body))
        tallies += msgspec.structs.astuple(tally(result) if result.escalation else plain)
    # One statement, not COPY: a worker frozen halfway through it is then idle, and PostgreSQL frees its locks.
    await conn.execute(
        """
        WITH batch AS (
            SELECT * FROM unnest(
                $5::int[], $6::bool[], $7::int[], $8::bytea[], $9::bytea[], $10::bytea[], $11::bytea[], $12::bytea[]
            ) WITH ORDINALITY AS given (position, scored, findings, digest, leaf, labels, salt, body, number)
        ), records AS (
            INSERT INTO results (run_id, position, round, scored, findings, tally, digest, leaf, labels)
            SELECT $1, position, $2, scored, findings, ($3::real[])[(number - 1) * $4::int + 1 : number * $4::int],
                digest, leaf, labels
            FROM batch
        )
        INSERT INTO result_texts (run_id, position, round, salt, body) SELECT $1, position, $2, salt, body FROM batch
        """,
        run_id,
        round_,
        tallies,
        len(Tally.__struct_fields__),
        *zip(*rows, strict=True),
    )


async def load_results(db: Queryable, run_id: str, positions: Sequence[int]) -> list[ItemResult]:
    """The latest result at each position, in the order asked."""
    rows = await db.fetch(
        """
        SELECT wanted.position, item.item_id, item.tags, result.body,
            CASE WHEN result.body IS NULL THEN result.labels END AS labels
        FROM unnest($2::int[]) WITH ORDINALITY AS wanted (position, number)
        CROSS JOIN LATERAL (SELECT * FROM items WHERE run_id = $1 AND position = wanted.position LIMIT 1) AS item
        LEFT JOIN LATERAL (
            SELECT labels, (
                SELECT body FROM result_texts WHERE run_id = $1 AND position = wanted.position AND round = results.round
            ) FROM results WHERE run_id = $1 AND position = wanted.position ORDER BY round DESC LIMIT 1
        ) AS result ON true
        ORDER BY wanted.number
        """,
        run_id,
        list(positions),
    )
    return [_result(row) for row in rows]


async def list_results(
    db: Queryable, run: Run, limit: int, after: str | None = None, only: ItemFilter = EVERY_ITEM
) -> Page[ItemResult]:
    start = 0 if after is None else await position_of(db, run.id, after) + 1
    positions = await matching_positions(db, run, start, limit + 1, only)
    page = first_page(positions[:limit], await result_sizes(db, run.id, positions[:limit]))
    return Page(await load_results(db, run.id, page), len(positions) > len(page))


async def all_results(db: Queryable, run: Run, only: ItemFilter = EVERY_ITEM) -> AsyncIterator[list[ItemResult]]:
    """All of a run's matching results, a page at a time, in the order posted."""
    start = 0
    while positions := await matching_positions(db, run, start, _PAGE, only):
        for page in pages_of(positions, await result_sizes(db, run.id, positions)):
            yield await load_results(db, run.id, page)
        start = positions[-1] + 1


def _result(row: asyncpg.Record) -> ItemResult:
    if row["body"] is not None:
        return _decode(row["body"])
    if row["labels"] is not None:
        return msgspec.structs.replace(_decode(row["labels"]), erased=True)
    return without_verdicts(row["item_id"].decode(), row["position"], decode_tags(row["tags"]))

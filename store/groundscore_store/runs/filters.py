"""Finding a run's items by finding and by tag, without reading the items that don't match."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import msgspec

from groundscore_schemas.items import Item
from groundscore_schemas.results import Finding
from groundscore_schemas.runs import Run
from groundscore_store.database import Connection, Queryable, insert_rows

# Stored, so a new finding goes last. Each bit has an index of its own.
_BITS = {finding: 1 << bit for bit, finding in enumerate(Finding)}
_BLOCK = 1_024
_WIDEST_SEARCH = 128 * _BLOCK


@dataclass(frozen=True)
class ItemFilter:
    finding: Finding | None = None
    tags: dict[str, str] = field(default_factory=dict)


EVERY_ITEM = ItemFilter()


def findings_mask(findings: Iterable[Finding]) -> int:
    return sum(_BITS[finding] for finding in findings)


async def index_tags(conn: Connection, run_id: str, first: int, items: Sequence[Item]) -> None:
    blocks = defaultdict[tuple[str, str, int], list[int]](list)
    for position, item in enumerate(items, first):
        for name, value in item.tags.items():
            blocks[name, value, position // _BLOCK].append(position)
    rows = [(run_id, _tag_key(name, value), found[0], found) for (name, value, _), found in blocks.items()]
    await insert_rows(conn, "tagged_items", rows)


async def matching_positions(db: Queryable, run: Run, start: int, limit: int, only: ItemFilter) -> Sequence[int]:
    """The first `limit` from `start` on. The search widens, so that common and rare matches are both quick."""
    if only == EVERY_ITEM:
        return range(start, min(start + limit, run.counts.items))
    found: list[int] = []
    width = _BLOCK
    while len(found) < limit and start < run.counts.items:
        stretch = range(start, min(start + width, run.counts.items))
        found += sorted(position for position in await _matches(db, run.id, stretch, only) if position in stretch)
        start, width = stretch.stop, min(4 * width, _WIDEST_SEARCH)
    return found[:limit]


async def _matches(db: Queryable, run_id: str, stretch: range, only: ItemFilter) -> set[int]:
    conditions = [await _tagged(db, run_id, stretch, _tag_key(name, value)) for name, value in only.tags.items()]
    if only.finding and all(conditions):
        conditions.append(await _with_finding(db, run_id, stretch, only.finding))
    return set.intersection(*conditions)


async def _tagged(db: Queryable, run_id: str, stretch: range, tag: bytes) -> set[int]:
    """Whole blocks, so some positions may lie just outside the stretch."""
    rows = await db.fetch(
        "SELECT positions FROM tagged_items WHERE run_id = $1 AND tag = $2 AND first >= $3 AND first < $4",
        run_id,
        tag,
        stretch.start - stretch.start % _BLOCK,
        stretch.stop,
    )
    return set[int]().union(*(row["positions"] for row in rows))


async def _with_finding(db: Queryable, run_id: str, stretch: range, finding: Finding) -> set[int]:
    positions = await db.fetchval(
        f"""
        SELECT array_agg(position) FROM results
        WHERE run_id = $1 AND position >= $2 AND position < $3 AND findings & {_BITS[finding]} <> 0
            -- Only an unjudged item can have a later result.
            AND (scored OR round = (
                SELECT max(round) FROM results AS later WHERE run_id = $1 AND position = results.position
            ))
        """,
        run_id,
        stretch.start,
        stretch.stop,
    )
    return set(positions or ())


def _tag_key(name: str, value: str) -> bytes:
    return hashlib.sha256(msgspec.json.encode({name: value})[1:-1]).digest()

"""Finding a run's items by finding and by tag, without reading the items that don't match."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import msgspec
import numpy as np
from asyncpg import BitString
from numpy.typing import NDArray

from groundscore_application.database import Connection, Queryable, insert_rows
from groundscore_schemas.items import Item
from groundscore_schemas.results import Finding
from groundscore_schemas.runs import Run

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
    rows = [(run_id, _tag_key(name, value), found[0], _bits(found)) for (name, value, _), found in blocks.items()]
    await insert_rows(conn, "tagged_items", ("run_id", "tag", "first", "members"), rows)


async def matching_positions(db: Queryable, run: Run, start: int, limit: int, only: ItemFilter) -> Sequence[int]:
    """The first `limit` matching positions from `start` on.

    The search widens as it goes, so that common and rare matches are both quick.
    """
    if only == EVERY_ITEM:
        return range(start, min(start + limit, run.counts.items))
    found: list[int] = []
    first = start - start % _BLOCK
    stretch = range(first, first + _BLOCK)
    while len(found) < limit and stretch.start < run.counts.items:
        positions = stretch.start + np.flatnonzero(await _matches(db, run.id, stretch, only))
        found += positions[positions >= start][: limit - len(found)].tolist()
        stretch = range(stretch.stop, stretch.stop + min(4 * len(stretch), _WIDEST_SEARCH))
    return found


async def matching_mask(db: Queryable, run: Run, only: ItemFilter) -> NDArray[np.bool_]:
    """Whether each of the run's items matches."""
    whole_blocks = range((run.counts.items // _BLOCK + 1) * _BLOCK)
    return (await _matches(db, run.id, whole_blocks, only))[: run.counts.items]


async def _matches(db: Queryable, run_id: str, stretch: range, only: ItemFilter) -> NDArray[np.bool_]:
    matches = await _tagged(db, run_id, stretch, only.tags) if only.tags else np.ones(len(stretch), np.bool_)
    if only.finding and matches.any():
        matches &= await _with_finding(db, run_id, stretch, only.finding)
    return matches


async def _tagged(db: Queryable, run_id: str, stretch: range, tags: dict[str, str]) -> NDArray[np.bool_]:
    rows = await db.fetch(
        f"""
        SELECT block, bit_and(members) FROM unnest($2::bytea[]) AS wanted (tag), LATERAL (
            SELECT (first - $3) / {_BLOCK} AS block, bit_or(members) AS members FROM tagged_items
            WHERE run_id = $1 AND tag = wanted.tag AND first >= $3 AND first < $4 GROUP BY 1
        ) AS blocks
        GROUP BY block HAVING count(*) = cardinality($2)
        """,
        run_id,
        [_tag_key(name, value) for name, value in tags.items()],
        stretch.start,
        stretch.stop,
    )
    matches = np.zeros((len(stretch) // _BLOCK, _BLOCK), np.bool_)
    for block, members in rows:
        matches[block] = np.unpackbits(np.frombuffer(members.bytes, np.uint8))
    return matches.ravel()


async def _with_finding(db: Queryable, run_id: str, stretch: range, finding: Finding) -> NDArray[np.bool_]:
    offsets = await db.fetchval(
        f"""
        SELECT array_agg(position - $2) FROM results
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
    matches = np.zeros(len(stretch), np.bool_)
    matches[offsets or []] = True
    return matches


def _bits(positions: list[int]) -> BitString:
    """A bit for each position of one block, from the left, set for these positions."""
    return BitString.from_int(sum(1 << (_BLOCK - 1 - position % _BLOCK) for position in positions), _BLOCK)


def _tag_key(name: str, value: str) -> bytes:
    """The hash of `"name":"value"`, which is the tag as JSON without its braces."""
    return hashlib.sha256(msgspec.json.encode({name: value})[1:-1]).digest()

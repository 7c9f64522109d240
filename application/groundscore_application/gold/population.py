"""The answers of a run that a sample is drawn from, and stands for."""

from collections.abc import Sized
from functools import lru_cache
from typing import NamedTuple

from groundscore_application.database import Queryable
from groundscore_application.runs.items import decode_tags
from groundscore_core.gold.correction import COUNTED, in_population
from groundscore_core.scoring.tally import Tally

_FIELDS = (*COUNTED, "disputed")
_PAGE = 10_000
_MOST_LATE = 0.05
_COLUMNS = ", ".join(f"tally[{Tally.__struct_fields__.index(field) + 1}]" for field in _FIELDS)


class ScoredAnswer(NamedTuple):
    position: int
    id: str
    tags: dict[str, str]
    counts: Tally


async def load_population(db: Queryable, run_id: str, round_: int) -> list[ScoredAnswer]:
    """The answers that can be sampled, in the order posted, with only the counts that sampling and correction read."""
    # Few tags and tallies are distinct, so the answers of a large run share them.
    tags_of, tally_of = lru_cache(maxsize=_PAGE)(decode_tags), lru_cache(maxsize=_PAGE)(_tally)
    answers = []
    for start in range(0, await db.fetchval("SELECT item_count FROM runs WHERE id = $1", run_id), _PAGE):
        page = (run_id, start, start + _PAGE)
        where = "WHERE run_id = $1 AND position >= $2 AND position < $3"
        results = await db.fetch(
            f"SELECT position, {_COLUMNS} FROM results {where} AND round <= $4 AND scored", *page, round_
        )
        tallies = {position: tally_of(*counts) for position, *counts in results}
        items = await db.fetch(f"SELECT position, item_id, tags FROM items {where} ORDER BY position", *page)
        answers += [
            ScoredAnswer(position, item_id.decode(), tags_of(tags), tallies[position])
            for position, item_id, tags in items
            if position in tallies and in_population(tallies[position])
        ]
    return answers


def _tally(*counts: float) -> Tally:
    return Tally(**dict(zip(_FIELDS, counts, strict=True)))


async def scored_between(db: Queryable, run_id: str, drawn: int, now: int) -> list[int]:
    """The items that a retry scored after the round that a sample was drawn from. They had no chance to be in it."""
    query = "SELECT position FROM results WHERE run_id = $1 AND round > $2 AND round <= $3 AND scored"
    return [position for (position,) in await db.fetch(query, run_id, drawn, now)] if now > drawn else []


def outgrown(late: Sized, scored: int) -> bool:
    """Whether so many items came late that the sample no longer speaks for the run."""
    return len(late) > _MOST_LATE * scored


async def erased_among(db: Queryable, run_id: str, positions: list[int]) -> set[int]:
    query = "SELECT position FROM erased_items WHERE origin = $1 AND position = ANY($2)"
    return {position for (position,) in await db.fetch(query, run_id, positions)}

"""The answers of a run that a sample is drawn from, and stands for."""

from collections.abc import Sized
from functools import lru_cache
from typing import NamedTuple

from groundscore_core.gold.correction import COUNTED, in_population
from groundscore_core.scoring.tally import Tally
from groundscore_store.database import Queryable
from groundscore_store.runs.items import decode_tags

_FIELDS = (*COUNTED, "disputed")
_COLUMNS = ", ".join(f"tally[{Tally.__struct_fields__.index(field) + 1}]" for field in _FIELDS)


class Answer(NamedTuple):
    position: int
    id: str
    tags: dict[str, str]
    counts: Tally


async def load_population(db: Queryable, run_id: str, round_: int) -> list[Answer]:
    """In the order posted, with only the counts that sampling and correction read."""
    rows = await db.fetch(
        f"""
        SELECT position, item_id, tags, {_COLUMNS} FROM results JOIN items USING (run_id, position)
        WHERE run_id = $1 AND round <= $2 AND scored ORDER BY position
        """,
        run_id,
        round_,
    )
    tags_of = lru_cache(maxsize=1024)(decode_tags)
    answers = (
        Answer(position, item_id.decode(), tags_of(tags), Tally(**dict(zip(_FIELDS, counts, strict=True))))
        for position, item_id, tags, *counts in rows
    )
    return [answer for answer in answers if in_population(answer.counts)]


async def scored_between(db: Queryable, run_id: str, drawn: int, now: int) -> list[int]:
    """The items that a retry scored after the round that a sample was drawn from. They had no chance to be in it."""
    query = "SELECT position FROM results WHERE run_id = $1 AND round > $2 AND round <= $3 AND scored"
    return [position for (position,) in await db.fetch(query, run_id, drawn, now)] if now > drawn else []


def outgrown(late: Sized, scored: int) -> bool:
    """Whether so many items came late that the sample no longer speaks for the run."""
    return len(late) > 0.05 * scored


async def erased_among(db: Queryable, run_id: str, positions: list[int]) -> set[int]:
    query = "SELECT position FROM item_texts WHERE run_id = $1 AND position = ANY($2)"
    return set(positions).difference(position for (position,) in await db.fetch(query, run_id, positions))

"""Noticing that text was erased after it was read."""

from collections.abc import Collection
from typing import NamedTuple

from groundscore_application.database import Queryable


class Quoted(NamedTuple):
    """The runs and records whose text a download holds, and how many erasures they had had when it was read."""

    origins: list[str]
    erasures: int


async def quoting(db: Queryable, project_id: str, origins: Collection[str]) -> Quoted:
    """Note how many erasures these origins have had. Call it before their text is read, or in the same snapshot."""
    query = "SELECT count(*) FROM events WHERE project_id = $1 AND type = 'text.erased' AND subject = ANY($2)"
    return Quoted(list(origins), await db.fetchval(query, project_id, list(origins)))


async def erased_since(db: Queryable, project_id: str, quoted: Quoted) -> bool:
    return await quoting(db, project_id, quoted.origins) != quoted

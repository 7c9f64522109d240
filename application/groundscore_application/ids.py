"""Ids, which come from a counter in the database."""

from groundscore_application.database import Queryable


async def next_id(db: Queryable, kind: str) -> str:
    """An id that sorts after every earlier one, whatever any clock says. It serves as a paging cursor too."""
    made: str = await db.fetchval("SELECT next_id($1)", kind)
    return made

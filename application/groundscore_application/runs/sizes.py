"""The sizes in bytes of a run's items and results, which the database knows without reading them."""

from collections.abc import Sequence

from groundscore_application.database import Queryable

# Erased text, and a result that is not there yet, count as nothing.
_ITEM = "coalesce((SELECT octet_length(body) FROM item_texts WHERE run_id = $1 AND position = wanted.position), 0)"
_RESULT = """
    coalesce((
        SELECT coalesce((
            SELECT octet_length(body) FROM result_texts
            WHERE run_id = $1 AND position = wanted.position AND round = results.round
        ), octet_length(labels))
        FROM results WHERE run_id = $1 AND position = wanted.position ORDER BY round DESC LIMIT 1
    ), 0)
"""


async def item_sizes(db: Queryable, run_id: str, positions: Sequence[int]) -> list[int]:
    return await _sizes(db, _ITEM, run_id, positions)


async def result_sizes(db: Queryable, run_id: str, positions: Sequence[int]) -> list[int]:
    return await _sizes(db, _RESULT, run_id, positions)


async def detail_sizes(db: Queryable, run_id: str, positions: Sequence[int]) -> list[int]:
    """The size of each item together with its latest result."""
    return await _sizes(db, f"{_ITEM} + {_RESULT}", run_id, positions)


async def _sizes(db: Queryable, size: str, run_id: str, positions: Sequence[int]) -> list[int]:
    query = f"SELECT {size} FROM unnest($2::int[]) WITH ORDINALITY AS wanted (position, number) ORDER BY number"
    return [row[0] for row in await db.fetch(query, run_id, list(positions))]

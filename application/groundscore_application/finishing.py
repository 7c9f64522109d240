"""Finishing a record whose work has ended, once, though several processes may notice it together."""

from collections.abc import Awaitable, Callable

import asyncpg

from groundscore_application.database import Connection, Pool, lock, transaction


async def finish_each(
    db: Pool, ready: str, finish: Callable[[Connection, asyncpg.Record], Awaitable[None]], only: str | None
) -> None:
    """Finish each row of the query `ready`, or `only` the one with that id. A finished row must leave that query."""
    query = f"SELECT * FROM ({ready}) AS ready WHERE $1::text IS NULL OR id = $1 ORDER BY id"
    for row in await db.fetch(query, only):
        async with transaction(db) as conn:
            await lock(conn, f"finish {row['id']}")
            if await conn.fetchrow(query, row["id"]):
                await finish(conn, row)

"""The PostgreSQL connection pool, transactions, locks and bulk inserts."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, TypeAlias, TypeVar

import asyncpg

from groundscore_application.watchdog import Watchdog, WatchedConnection
from groundscore_schemas.common import Page
from groundscore_schemas.messages import Message, coded

if TYPE_CHECKING:
    Pool: TypeAlias = asyncpg.Pool[asyncpg.Record]
    Connection: TypeAlias = asyncpg.Connection[asyncpg.Record] | asyncpg.pool.PoolConnectionProxy[asyncpg.Record]
else:
    Pool, Connection = asyncpg.Pool, asyncpg.Connection

# For a lone statement, which needs no transaction.
Queryable: TypeAlias = Pool | Connection

# What a restart or an outage of PostgreSQL raises.
OUTAGES = (
    OSError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    asyncpg.IdleInTransactionSessionTimeoutError,
    asyncpg.ReadOnlySQLTransactionError,
)

DISK_FULL = coded("disk_full", "The database's disk is full.")

# For fewer rows, setting up a COPY costs more than it saves.
_WORTH_A_COPY = 20

T = TypeVar("T")
Row = TypeVar("Row")

_watching: set[asyncio.Task[None]] = set()


def why_unavailable(error: BaseException) -> Message | None:
    """The reason for an outage that waiting will not end, or None for any other error."""
    if isinstance(error, asyncpg.DiskFullError):
        return DISK_FULL
    if isinstance(error, asyncpg.ReadOnlySQLTransactionError):
        return coded("database_read_only", "The database is read-only.")
    return None


async def open_pool(url: str, size: int = 10) -> Pool:
    settings = {
        "application_name": "groundscore",
        "jit": "off",
        # A plan made while a table was empty must not be kept once a large run has filled it.
        "plan_cache_mode": "force_custom_plan",
        "timezone": "UTC",
        # A frozen process must not hold its locks for ever.
        "idle_in_transaction_session_timeout": "20s",
    }
    watchdog = Watchdog(url)
    pool: Pool = await asyncpg.create_pool(
        url,
        min_size=0,
        max_size=size,
        timeout=10,
        server_settings=settings,
        connection_class=WatchedConnection,
        init=watchdog.opened,
        setup=watchdog.taken,
        # This also skips the query that resets a session: only transactions and their locks are used.
        reset=watchdog.returned,
    )
    _watching.add(task := asyncio.create_task(watchdog.watch(pool)))
    task.add_done_callback(_watching.discard)
    return pool


@asynccontextmanager
async def transaction(db: Pool) -> AsyncIterator[Connection]:
    async with db.acquire() as conn, conn.transaction():
        yield conn


async def insert_rows(conn: Connection, table: str, columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Insert rows that each have a value for each of `columns`, by COPY if there are many."""
    if len(rows) > _WORTH_A_COPY:
        await conn.copy_records_to_table(table, columns=columns, records=rows)
    elif rows:
        values = ", ".join(f"${number}" for number in range(1, len(columns) + 1))
        await conn.executemany(f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({values})", rows)


async def lock(conn: Connection, name: str) -> None:
    """Wait for a named lock, held until the transaction ends."""
    await conn.execute("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", name)


async def try_lock(conn: Connection, name: str) -> bool:
    return bool(await conn.fetchval("SELECT pg_try_advisory_xact_lock(hashtextextended($1, 0))", name))


def page_of(rows: Sequence[Row], limit: int, convert: Callable[[Row], T]) -> Page[T]:
    """Make a page from a query that asked for `limit + 1` rows."""
    return Page([convert(row) for row in rows[:limit]], len(rows) > limit)

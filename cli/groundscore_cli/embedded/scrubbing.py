"""Removes erased text from the embedded PostgreSQL's own files, where a deleted row stays readable."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator

import asyncpg

from groundscore_application.database import Connection, Pool
from groundscore_application.error_logging import log_failure
from groundscore_application.scheduling.duties import stop_tasks

_TABLES = ("item_texts", "result_texts", "texts", "runs", "trace_steps")
# Only writing a table anew clears its free space, and that locks it. A larger one would be locked for too long.
_MOST_BYTES_TO_REWRITE = 100_000_000
_LAST_ROUND_SECONDS = 30
_PENDING_SCRUB = (
    "SELECT wanted.last_value FROM scrubs_wanted wanted, scrubs_done done WHERE wanted.last_value > done.last_value"
)
# A vacuum can take hours, and keeps no deleted row alive.
_TRANSACTIONS = """
    SELECT coalesce(array_agg(virtualxid), '{}') FROM pg_locks
    WHERE locktype = 'virtualxid' AND pid <> pg_backend_pid() AND pid NOT IN (SELECT pid FROM pg_stat_progress_vacuum)
"""


@contextlib.asynccontextmanager
async def scrubbing(db: Pool, url: str) -> AsyncIterator[None]:
    """Scrub after each erasure while the block runs, and once more at its end."""
    task = asyncio.create_task(_keep_scrubbing(db, url))
    try:
        yield
    finally:
        await stop_tasks([task])
        # A service that one command started may not run again for months.
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(_scrub_if_pending(db, url), _LAST_ROUND_SECONDS)


async def _keep_scrubbing(db: Pool, url: str) -> None:
    while True:
        await asyncio.sleep(1)
        # However often text is erased, scrubbing takes a tenth of the time at most.
        await asyncio.sleep(9 * await _scrub_if_pending(db, url))


async def _scrub_if_pending(db: Pool, url: str) -> float:
    """Scrub if text was erased since the last scrub that succeeded. Gives the seconds that the database was busy."""
    started = None
    try:
        if pending := await db.fetchval(_PENDING_SCRUB):
            conn = await asyncpg.connect(url, server_settings={"lock_timeout": "2s"})
            try:
                # First the erasures end. Then so does every transaction that can still see what they deleted.
                await _wait_for_open_transactions(conn)
                await _wait_for_open_transactions(conn)
                started = time.monotonic()
                await _clear_tables(conn)
                await _clear_log(conn)
                await conn.execute("SELECT setval('scrubs_done', $1)", pending)
            finally:
                conn.terminate()
    except Exception as error:
        log_failure("Scrubbing erased text", error)
    return time.monotonic() - started if started else 0


async def _wait_for_open_transactions(conn: Connection) -> None:
    running = set(await conn.fetchval(_TRANSACTIONS))
    while running:
        await asyncio.sleep(0.05)
        running.intersection_update(await conn.fetchval(_TRANSACTIONS))


async def _clear_tables(conn: Connection) -> None:
    """Vacuum the tables of text. It goes before `_clear_log`, or a page's next change would log deleted rows again."""
    for table in _TABLES:
        size = await conn.fetchval("SELECT pg_total_relation_size($1::text)", table)
        await conn.execute(f"VACUUM (FULL {size <= _MOST_BYTES_TO_REWRITE}) {table}")
    await conn.execute("VACUUM pg_statistic")


async def _clear_log(conn: Connection) -> None:
    """Ends every segment of the write-ahead log, even those that were once recycled. A checkpoint then deletes them."""
    last = await conn.fetchval("SELECT max(name) FROM pg_ls_waldir() WHERE name ~ '^[0-9A-F]{24}$'")
    ended = ""
    while ended < last:
        await conn.execute("SELECT pg_current_xact_id()")  # A segment with nothing in it cannot be ended.
        ended = await conn.fetchval("SELECT pg_walfile_name(pg_switch_wal())")
    await conn.execute("CHECKPOINT")

"""Drops connections that have gone silent, as they do after a failover or behind a proxy that has lost its server.

A time limit on queries could not tell these from a long query. The server can: it is not working on anything for them.
"""

import asyncio
import contextlib
import logging
import time
from typing import Any
from weakref import WeakSet

import asyncpg

SILENT_SECONDS = 5

log = logging.getLogger(__name__)


class WatchedConnection(asyncpg.Connection):
    """A connection that knows its server process, and when it was taken from the pool."""

    backend_pid: int
    taken_at: float | None = None

    def note_taken(self) -> None:
        self.taken_at = time.monotonic()


class Watchdog:
    """Watches one pool's connections. `opened`, `taken` and `returned` are a pool's hooks."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._connections: WeakSet[WatchedConnection] = WeakSet()

    async def opened(self, conn: Any) -> None:
        # Asked for, since a pooler makes up the one in the greeting.
        conn.backend_pid = await conn.fetchval("SELECT pg_backend_pid()", timeout=SILENT_SECONDS)
        self._connections.add(conn)

    async def taken(self, conn: Any) -> None:
        conn.note_taken()

    async def returned(self, conn: Any) -> None:
        conn.taken_at = None

    async def watch(self, pool: "asyncpg.Pool[asyncpg.Record]") -> None:
        while not pool.is_closing():
            await asyncio.sleep(1)
            # If the server cannot be asked, a new connection would fare no better.
            with contextlib.suppress(OSError, asyncpg.PostgresError, asyncpg.InterfaceError):
                if silent := await self._silent():
                    log.warning("PostgreSQL went silent on %d connections. Opening new ones.", len(silent))
                    await pool.expire_connections()
                    for conn in silent:
                        conn.terminate()

    async def _silent(self) -> list[WatchedConnection]:
        overdue = time.monotonic() - SILENT_SECONDS
        suspects = {
            conn: conn.taken_at
            for conn in self._connections
            if conn.taken_at and conn.taken_at < overdue and not conn.is_closed()
        }
        if not suspects:
            return []
        asking = await asyncpg.connect(self._url, timeout=SILENT_SECONDS, command_timeout=SILENT_SECONDS)
        try:
            working = await asking.fetchval(
                """
                SELECT array_agg(pid) FROM pg_stat_activity
                WHERE state <> 'idle' OR state_change > now() - make_interval(secs => $1)
                """,
                SILENT_SECONDS,
            )
        finally:
            asking.terminate()
        return [conn for conn, since in suspects.items() if conn.taken_at == since and conn.backend_pid not in working]

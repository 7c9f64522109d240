"""Waiting for a run to come to rest."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator

import asyncpg

from groundscore_application.database import OUTAGES, Connection, Pool
from groundscore_application.runs.records import get_run
from groundscore_schemas.runs import Run

_CHANNEL = "groundscore_runs"
_POLL_SECONDS = 0.5


async def announce(conn: Connection, run_id: str) -> None:
    """Wake the requests that wait for this run, once the transaction commits."""
    await conn.execute("SELECT pg_notify($1, $2)", _CHANNEL, run_id)


class RunWatcher:
    """Lets requests wait for runs. Notifications wake them, and they also poll, so a lost one only makes them late."""

    def __init__(self, db: Pool) -> None:
        self._db = db
        self._waiters: dict[str, set[asyncio.Event]] = {}

    async def listen(self, database_url: str) -> None:
        while True:
            with contextlib.suppress(*OUTAGES):
                conn = await asyncpg.connect(database_url)
                try:
                    await conn.add_listener(_CHANNEL, lambda _conn, _pid, _channel, run_id: self._wake(str(run_id)))
                    while True:
                        await asyncio.sleep(2)
                        await conn.execute("SELECT", timeout=5)
                finally:
                    conn.terminate()
            await asyncio.sleep(1)

    async def follow(self, project_id: str, run_id: str) -> AsyncGenerator[Run]:
        """The run as it stands, at least twice a second, until it is at rest."""
        changed = asyncio.Event()
        waiters = self._waiters.setdefault(run_id, set())
        waiters.add(changed)
        try:
            while True:
                changed.clear()
                yield (run := await get_run(self._db, project_id, run_id))
                if run.at_rest:
                    return
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), _POLL_SECONDS)
        finally:
            waiters.discard(changed)
            if not waiters:
                del self._waiters[run_id]

    async def wait(self, project_id: str, run: Run, seconds: float) -> Run:
        """The run once it is at rest, or as it stands when time is up or the database is lost."""
        with contextlib.suppress(*OUTAGES):
            async with asyncio.timeout(seconds), contextlib.aclosing(self.follow(project_id, run.id)) as states:
                async for state in states:
                    run = state
        return run

    def _wake(self, run_id: str) -> None:
        for waiter in self._waiters.get(run_id, ()):
            waiter.set()

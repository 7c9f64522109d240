"""One consistent view of a project, for work that is too heavy for the event loop."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from contextlib import asynccontextmanager
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import asyncpg

from groundscore_store.database import Connection, Pool

T = TypeVar("T")

# Each snapshot holds a connection and a thread for as long as it runs, so others wait their turn.
_AT_ONCE = 2
_turns: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Semaphore] = WeakKeyDictionary()


class Snapshot:
    """Its blocking methods are for the thread that `work` starts."""

    def __init__(self, conn: Connection, project_id: str) -> None:
        self.conn = conn
        self.project_id = project_id
        self._loop = asyncio.get_running_loop()
        self._abandoned = False

    async def work(self, job: Callable[[], T]) -> T:
        thread = asyncio.ensure_future(asyncio.to_thread(job))
        try:
            return await asyncio.shield(thread)
        except asyncio.CancelledError:
            # The thread stops at its next query, and must do so before the connection goes back to the pool.
            self._abandoned = True
            await asyncio.gather(thread, return_exceptions=True)
            raise

    def wait(self, query: Coroutine[Any, Any, T]) -> T:
        if self._abandoned:
            query.close()
            raise InterruptedError
        return asyncio.run_coroutine_threadsafe(query, self._loop).result()

    def fetch(self, query: str, *arguments: object) -> list[asyncpg.Record]:
        return self.wait(self.conn.fetch(query, *arguments))

    def stream(self, query: str, *arguments: object) -> Iterator[asyncpg.Record]:
        async def open_cursor() -> Any:
            return await self.conn.cursor(query, *arguments)

        cursor = self.wait(open_cursor())
        while rows := self.wait(cursor.fetch(500)):
            yield from rows


def turn() -> asyncio.Semaphore:
    return _turns.setdefault(asyncio.get_running_loop(), asyncio.Semaphore(_AT_ONCE))


@asynccontextmanager
async def open_snapshot(db: Pool, project_id: str) -> AsyncIterator[Snapshot]:
    async with db.acquire() as conn, conn.transaction(isolation="repeatable_read", readonly=True):
        await conn.execute("SET LOCAL idle_in_transaction_session_timeout = '10min'")
        yield Snapshot(conn, project_id)

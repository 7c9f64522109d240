"""One consistent view of a project, for work that is too heavy for the event loop."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from concurrent.futures import Future
from contextlib import asynccontextmanager
from itertools import chain
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import asyncpg

from groundscore_application.database import Connection, Pool

T = TypeVar("T")

# Each snapshot holds a connection and a thread for as long as it runs, so others wait their turn.
_AT_ONCE = 2
_limits: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Semaphore] = WeakKeyDictionary()


class Snapshot:
    """A read-only transaction that a thread can query. Its blocking methods are for the thread that `work` starts."""

    def __init__(self, conn: Connection, project_id: str) -> None:
        self.conn = conn
        self.project_id = project_id
        self._loop = asyncio.get_running_loop()
        self._latest: Future[Any] | None = None
        self._abandoned = False

    async def work(self, job: Callable[[], T]) -> T:
        thread = asyncio.ensure_future(asyncio.to_thread(self._run, job))
        try:
            return await asyncio.shield(thread)
        except asyncio.CancelledError:
            # The thread stops at its next query, and must do so before the connection goes back to the pool.
            self._abandoned = True
            await asyncio.gather(thread, return_exceptions=True)
            raise

    def wait(self, query: Coroutine[Any, Any, T]) -> T:
        return self._start(query).result()

    def fetch(self, query: str, *arguments: object) -> list[asyncpg.Record]:
        return self.wait(self.conn.fetch(query, *arguments))

    def stream(self, query: str, *arguments: object, page: int = 500) -> Iterator[asyncpg.Record]:
        async def pages() -> AsyncIterator[list[asyncpg.Record]]:
            cursor = await self.conn.cursor(query, *arguments)
            while rows := await cursor.fetch(page):
                yield rows

        return chain.from_iterable(self.read_ahead(pages()))

    def read_ahead(self, pages: AsyncIterator[T]) -> Iterator[T]:
        """Yield each page, while the database reads the next."""

        async def next_page() -> T | None:
            return await anext(pages, None)

        coming = self._start(next_page())
        while (page := coming.result()) is not None:
            coming = self._start(next_page())
            yield page

    def _run(self, job: Callable[[], T]) -> T:
        try:
            return job()
        finally:
            self._wait_until_free()

    def _start(self, query: Coroutine[Any, Any, T]) -> Future[T]:
        self._wait_until_free()
        if self._abandoned:
            query.close()
            raise InterruptedError
        self._latest = asyncio.run_coroutine_threadsafe(query, self._loop)
        return self._latest

    def _wait_until_free(self) -> None:
        """Wait for the last query, since a connection runs one at a time."""
        if self._latest:
            self._latest.exception()


def snapshot_limit() -> asyncio.Semaphore:
    """The semaphore that limits how many snapshots are open at once."""
    return _limits.setdefault(asyncio.get_running_loop(), asyncio.Semaphore(_AT_ONCE))


@asynccontextmanager
async def open_snapshot(db: Pool, project_id: str) -> AsyncIterator[Snapshot]:
    async with db.acquire() as conn, conn.transaction(isolation="repeatable_read", readonly=True):
        # No row is looked up twice, so memoizing would only copy each text once more.
        await conn.execute("SET LOCAL idle_in_transaction_session_timeout = '10min'; SET LOCAL enable_memoize = off")
        yield Snapshot(conn, project_id)

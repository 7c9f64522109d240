"""One job's view of its project's verdict cache."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from groundscore_application.database import Pool
from groundscore_application.spend.records import CacheEntry, cached_replies
from groundscore_workers.ledger import Ledger


class VerdictCache:
    """Replies that a project has already paid for, by the hash of what was asked."""

    def __init__(self, db: Pool, project_id: str) -> None:
        self._db, self._project_id = db, project_id
        self._replies: dict[bytes, bytes] = {}
        self._wanted: list[bytes] = []
        self._next_read: asyncio.Task[None] | None = None
        self._reading = asyncio.Lock()
        self._asking: defaultdict[bytes, asyncio.Lock] = defaultdict(asyncio.Lock)

    @asynccontextmanager
    async def claim(self, key: bytes) -> AsyncIterator[bytes | None]:
        """Yield the cached reply, if any. The same question from another lane waits for this one's answer."""
        async with self._asking[key]:
            if key not in self._replies:
                self._wanted.append(key)
                self._next_read = self._next_read or asyncio.create_task(self._read_wanted())
                await self._next_read
            yield self._replies.get(key)

    def remember(self, key: bytes, reply: bytes, ledger: Ledger) -> None:
        self._replies[key] = reply
        ledger.cache_entries.append(CacheEntry(ledger.position, key, reply))

    async def _read_wanted(self) -> None:
        """Fetch the wanted keys in one query. Lanes that ask while it is under way share the next one."""
        async with self._reading:
            keys, self._wanted, self._next_read = self._wanted, [], None
            self._replies |= await cached_replies(self._db, self._project_id, keys)

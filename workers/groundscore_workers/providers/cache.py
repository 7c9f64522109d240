"""One job's view of its project's verdict cache."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from groundscore_store.database import Pool
from groundscore_store.spend.records import Remembered, cached_replies
from groundscore_workers.ledger import Ledger


class VerdictCache:
    def __init__(self, db: Pool, project_id: str) -> None:
        self._db, self._project_id = db, project_id
        self._replies: dict[bytes, bytes] = {}
        self._wanted: set[bytes] = set()
        self._reading = asyncio.Lock()
        self._asking: defaultdict[bytes, asyncio.Lock] = defaultdict(asyncio.Lock)

    @asynccontextmanager
    async def claim(self, key: bytes) -> AsyncIterator[bytes | None]:
        """Yield the cached reply, if any. The same question from another lane waits for this one's answer."""
        async with self._asking[key]:
            if key not in self._replies:
                await self._read(key)
            yield self._replies.get(key)

    def remember(self, key: bytes, reply: bytes, ledger: Ledger) -> None:
        self._replies[key] = reply
        ledger.remembered.append(Remembered(ledger.position, key, reply))

    async def _read(self, key: bytes) -> None:
        """Lanes that ask while a query is under way share the next one."""
        self._wanted.add(key)
        async with self._reading:
            if key in self._wanted:
                keys = list(self._wanted)
                self._replies |= await cached_replies(self._db, self._project_id, keys)
                self._wanted.difference_update(keys)

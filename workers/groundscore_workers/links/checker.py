"""Checks each distinct URL of a run once, without crowding any host."""

import asyncio
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from groundscore_application.database import Pool
from groundscore_application.links import claim_link, known_links, settle_link
from groundscore_core.addresses import Network
from groundscore_schemas.links import LinkState

if TYPE_CHECKING:
    from aiohttp.abc import AbstractResolver
    from yarl import URL

    from groundscore_workers.links.probe import Prober

AT_ONCE = 32
AT_ONCE_A_HOST = 2
STRIKES = 3
REST_SECONDS = 60

_POLL_SECONDS = 0.2


@dataclass
class _Host:
    slots: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(AT_ONCE_A_HOST))
    next_request: float = 0
    strikes: int = 0
    rests_until: float = 0
    waiting: int = 0


class LinkChecker:
    """A worker's link checker. `gap` is the least time between two of its requests to a host."""

    def __init__(
        self,
        db: Pool,
        allowed: Sequence[Network] = (),
        *,
        timeout: float = 10,
        gap: float = 0.2,
        resolver: "AbstractResolver | None" = None,
    ) -> None:
        self._db, self._allowed, self._timeout, self._gap, self._resolver = db, allowed, timeout, gap, resolver
        self._slots = asyncio.Semaphore(AT_ONCE)
        self._hosts: dict[str | None, _Host] = {}
        self._prober: Prober | None = None

    async def check(self, run_id: str, urls: Iterable[str]) -> dict[str, LinkState]:
        # aiohttp is slow to import, and most runs check no links.
        from groundscore_workers.links.probe import Prober, web_url

        prober = self._prober = self._prober or Prober(self._allowed, self._timeout, self._resolver)
        pages = {url: web_url(url) for url in urls}
        distinct = {str(page): page for page in pages.values() if page}
        states = await known_links(self._db, run_id, distinct)
        tasks = {
            name: asyncio.create_task(self._check_one(prober, run_id, page))
            for name, page in distinct.items()
            if name not in states
        }
        try:
            states.update(zip(tasks, await asyncio.gather(*tasks.values()), strict=True))
        finally:
            for task in tasks.values():
                task.cancel()
            self._forget_idle_hosts()
        return {url: states[str(page)] if page else "unknown" for url, page in pages.items()}

    async def close(self) -> None:
        if self._prober:
            await self._prober.close()

    async def _check_one(self, prober: "Prober", run_id: str, page: "URL") -> LinkState:
        host, url = self._hosts.setdefault(page.raw_host, _Host()), str(page)
        host.waiting += 1
        try:
            while True:
                # The claim is made once it is our turn, so that it need only outlast one request.
                async with host.slots, self._slots:
                    if await claim_link(self._db, run_id, url, 2 * self._timeout + 5):
                        return await settle_link(self._db, run_id, url, await self._request(prober, host, page))
                if state := (await known_links(self._db, run_id, [url])).get(url):
                    return state
                await asyncio.sleep(_POLL_SECONDS)
        finally:
            host.waiting -= 1

    async def _request(self, prober: "Prober", host: _Host, page: "URL") -> LinkState:
        now = time.monotonic()
        if now < host.rests_until:
            return "unknown"
        turn = max(now, host.next_request)
        host.next_request = turn + self._gap
        await asyncio.sleep(turn - now)
        result = await prober.probe(page)
        host.strikes = host.strikes + 1 if result.host_is_struggling else 0
        if host.strikes >= STRIKES:
            host.rests_until = time.monotonic() + REST_SECONDS
        return result.state

    def _forget_idle_hosts(self) -> None:
        long_ago = time.monotonic() - 2 * REST_SECONDS
        self._hosts = {name: host for name, host in self._hosts.items() if host.waiting or host.next_request > long_ago}

"""One request for one URL. A link is dead only on positive evidence; every doubt makes it unknown."""

import asyncio
import socket
import time
from collections.abc import Sequence
from typing import NamedTuple

import aiohttp
from aiohttp.abc import AbstractResolver
from yarl import URL

from groundscore_application.outbound import guarded_session
from groundscore_core.addresses import Network
from groundscore_schemas.links import LinkState

REDIRECTS = 5
# IANA keeps this name in the DNS for good. It is only looked up, never requested.
CONTROL_NAME = "example.com"

_CONTROL_SECONDS = 5
_HEADERS = {"User-Agent": "Mozilla/5.0 (compatible; groundscore link check)"}
_REDIRECTING = frozenset({301, 302, 303, 307, 308})


class LinkResult(NamedTuple):
    state: LinkState
    host_is_struggling: bool = False


def web_url(text: str) -> URL | None:
    """The URL to request, without its fragment or any password. None if it is no web address."""
    try:
        url = URL(text.strip())
        return url.with_user(None).with_fragment(None) if url.scheme in ("http", "https") and url.raw_host else None
    except (ValueError, IndexError):
        return None


class Prober:
    """Requests URLs, at public or allowed addresses only, and says whether each is alive."""

    def __init__(self, allowed: Sequence[Network], seconds: float, resolver: AbstractResolver | None) -> None:
        self._seconds = seconds
        self._resolver = resolver or aiohttp.ThreadedResolver()
        self._session = guarded_session(allowed, self._resolver)
        self._control_passed_until = 0.0

    async def close(self) -> None:
        await self._session.close()

    async def probe(self, url: URL) -> LinkResult:
        try:
            async with asyncio.timeout(self._seconds):
                status = await self._final_status(url)
        except TimeoutError:
            return LinkResult("unknown", host_is_struggling=True)
        except aiohttp.ClientConnectorDNSError as error:
            no_such_name = error.os_error.errno == socket.EAI_NONAME and await self._names_resolve()
            return LinkResult("dead" if no_such_name else "unknown")
        except (aiohttp.ClientError, OSError, ValueError):
            return LinkResult("unknown")
        if status in (404, 410):
            return LinkResult("dead")
        return (
            LinkResult("alive")
            if 200 <= status < 300
            else LinkResult("unknown", host_is_struggling=status in (429, 503))
        )

    async def _final_status(self, url: URL) -> int:
        # Many servers answer HEAD wrongly, so this sends GET and hangs up before the body.
        for _ in range(REDIRECTS + 1):
            async with self._session.get(url, allow_redirects=False, headers=_HEADERS) as response:
                status, location = response.status, response.headers.get("Location")
            if status not in _REDIRECTING or not location or not (target := web_url(str(url.join(URL(location))))):
                break
            url = target
        return status

    async def _names_resolve(self) -> bool:
        """Whether DNS works at all. Behind a closed network, a resolver may say that no name exists."""
        if time.monotonic() < self._control_passed_until:
            return True
        try:
            async with asyncio.timeout(self._seconds):
                await self._resolver.resolve(CONTROL_NAME)
        except OSError:
            return False
        self._control_passed_until = time.monotonic() + _CONTROL_SECONDS
        return True

"""Posts to a user's URL, through the operator's HTTPS_PROXY if there is one, and never to a private address."""

import asyncio
import errno
import socket
from collections.abc import Sequence
from contextlib import suppress
from urllib.request import getproxies_environment, proxy_bypass

import aiohttp
from yarl import URL

from groundscore_application.outbound import AddressRefused, guarded_session
from groundscore_core.addresses import Network, is_allowed


async def post(url: str, headers: dict[str, str], body: bytes, allowed: Sequence[Network]) -> int:
    """Post the body, and return the response's status. Its body is never read."""
    target = URL(url)
    if proxy := _proxy_for(target):
        return await _post_through(proxy, target, headers, body, allowed)
    async with (
        guarded_session(allowed) as session,
        session.post(target, data=body, headers=headers, allow_redirects=False) as response,
    ):
        return response.status


def _proxy_for(url: URL) -> str | None:
    proxy = getproxies_environment().get("https")
    if not proxy or url.scheme != "https" or proxy_bypass(f"{url.raw_host}:{url.port}"):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


async def _post_through(proxy: str, url: URL, headers: dict[str, str], body: bytes, allowed: Sequence[Network]) -> int:
    """Post through a tunnel to an address that was checked here.

    Given the name, the proxy would look it up again, and could be told a private address the second time. The
    certificate is still checked against the name.
    """
    *others, last = await _allowed_addresses(url, allowed)
    headers = {"user-agent": "groundscore", **headers, "host": url.host_port_subcomponent or ""}
    name = (url.raw_host or "").rstrip(".")
    # This session connects only to the proxy, which the operator chose and which is usually private.
    async with aiohttp.ClientSession(proxy=proxy, auto_decompress=False) as session:

        async def post_to(address: str) -> int:
            async with session.post(
                url.with_host(address),
                data=body,
                headers=headers,
                server_hostname=name,
                allow_redirects=False,
            ) as response:
                return response.status

        for address in others:
            with suppress(aiohttp.ClientHttpProxyError):
                return await post_to(address)
        return await post_to(last)


async def _allowed_addresses(url: URL, allowed: Sequence[Network]) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(url.raw_host, url.port, type=socket.SOCK_STREAM)
    # IPv4 goes first, since many proxies have no route for IPv6.
    addresses = dict.fromkeys(str(info[4][0]) for info in sorted(found, key=lambda info: info[0] != socket.AF_INET))
    if usable := [address for address in addresses if is_allowed(address, allowed)]:
        return usable
    raise AddressRefused(errno.EACCES, "The address is not public, nor in GROUNDSCORE_ALLOWED_NETWORKS")

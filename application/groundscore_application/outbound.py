"""Keeps requests to users' URLs away from the operator's own network."""

import errno
import socket
from collections.abc import Sequence
from typing import TYPE_CHECKING

from groundscore_core.addresses import Network, is_allowed

if TYPE_CHECKING:
    import aiohttp


class AddressRefused(OSError):
    """The address is neither public nor allowed.

    aiohttp reports it as a ClientConnectorError, with this as its `os_error`.
    """


def guarded_session(
    allowed: Sequence[Network] = (), resolver: "aiohttp.abc.AbstractResolver | None" = None
) -> "aiohttp.ClientSession":
    """A session that checks the very address it connects to, so neither a redirect nor a DNS answer gets round it."""
    import aiohttp

    def open_socket(info: "aiohttp.AddrInfoType") -> socket.socket:
        family, kind, protocol, _, address = info
        if not is_allowed(str(address[0]), allowed):
            raise AddressRefused(errno.EACCES, "The address is not public, nor in GROUNDSCORE_ALLOWED_NETWORKS")
        return socket.socket(family, kind, protocol)

    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(socket_factory=open_socket, resolver=resolver),
        cookie_jar=aiohttp.DummyCookieJar(),
        headers={"User-Agent": "groundscore"},
        auto_decompress=False,
    )

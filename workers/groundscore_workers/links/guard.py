"""Keeps requests to users' URLs away from the operator's own network."""

import errno
import socket
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import TYPE_CHECKING

from groundscore_schemas.errors import Invalid

if TYPE_CHECKING:
    import aiohttp

Network = IPv4Network | IPv6Network

_GLOBAL_UNICAST = IPv6Network("2000::/3")
_NAT64 = IPv6Network("64:ff9b::/96")
# `is_global` passes these on some releases of Python. The last IPv4 one is Azure's host agent.
_SPECIAL = tuple(
    map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "168.63.129.16/32", "2001::/23", "2002::/16", "3fff::/20"))
)


class AddressRefused(OSError):
    """aiohttp reports it as a ClientConnectorError, with this as its `os_error`."""


def parse_networks(setting: str) -> tuple[Network, ...]:
    try:
        return tuple(ip_network(entry, strict=False) for entry in setting.replace(",", " ").split())
    except ValueError as error:
        raise Invalid(f"GROUNDSCORE_ALLOWED_NETWORKS: {error}") from None


def is_allowed(address: str, allowed: Sequence[Network] = ()) -> bool:
    """Whether an IP address is public, or in a network that the operator allows."""
    try:
        ip = ip_address(address)
    except ValueError:
        return False
    if isinstance(ip, IPv6Address):
        ip = IPv4Address(ip.packed[-4:]) if ip.ipv4_mapped or ip in _NAT64 else ip
    if any(ip in network for network in allowed):
        return True
    unicast = ip in _GLOBAL_UNICAST if ip.version == 6 else not ip.is_multicast
    return unicast and ip.is_global and not any(ip in network for network in _SPECIAL)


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

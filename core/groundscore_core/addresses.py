"""Which IP addresses a user's URL may lead to."""

from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from groundscore_schemas.errors import Invalid, bad_setting

Network = IPv4Network | IPv6Network

_GLOBAL_UNICAST = IPv6Network("2000::/3")
_NAT64 = IPv6Network("64:ff9b::/96")
# `is_global` passes these on some releases of Python. The last IPv4 one is Azure's host agent.
_SPECIAL = tuple(
    map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "168.63.129.16/32", "2001::/23", "2002::/16", "3fff::/20"))
)


def parse_networks(setting: str) -> tuple[Network, ...]:
    try:
        return tuple(ip_network(entry, strict=False) for entry in setting.replace(",", " ").split())
    except ValueError as error:
        raise Invalid(bad_setting(f"GROUNDSCORE_ALLOWED_NETWORKS: {error}")) from None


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

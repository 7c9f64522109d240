from ipaddress import IPv6Address

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundscore_core.addresses import is_allowed, parse_networks
from groundscore_schemas.errors import Invalid

REFUSED = [
    *("127.0.0.1", "127.9.9.9", "0.0.0.0", "10.0.0.1", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1"),
    *("192.0.0.8", "198.18.0.1", "168.63.129.16", "224.0.0.1", "240.0.0.1", "255.255.255.255"),
    *("::", "::1", "fe80::1", "fe80::1%eth0", "fd00::1", "fec0::1", "ff02::1", "ff0e::1", "::10.0.0.1"),
    *("::ffff:127.0.0.1", "64:ff9b::10.0.0.1", "64:ff9b:1::1", "2002:7f00:1::", "2001::1", "2001:db8::1"),
    *("localhost", "2130706433", "0x7f.1", "0177.0.0.1", ""),
]


@pytest.mark.parametrize("address", REFUSED)
def test_what_is_not_a_public_address_is_refused(address):
    assert not is_allowed(address)


@pytest.mark.parametrize("address", ["8.8.8.8", "172.32.0.1", "2606:4700::1111", "64:ff9b::8.8.8.8"])
def test_public_addresses_are_allowed(address):
    assert is_allowed(address)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.ip_addresses(v=4), st.sampled_from(["::ffff:", "64:ff9b::"]))
def test_wrapping_an_address_in_ipv6_changes_nothing(address, prefix):
    assert is_allowed(str(IPv6Address(f"{prefix}{address}"))) == is_allowed(str(address))


def test_the_operator_allows_only_the_networks_named():
    allowed = parse_networks("10.1.0.0/16, fd00::/8")
    verdicts = [is_allowed(address, allowed) for address in ("10.1.2.3", "fd00::1", "10.2.0.1", "127.0.0.1")]
    assert verdicts == [True, True, False, False]


def test_a_bad_network_names_the_setting():
    with pytest.raises(Invalid, match=r"GROUNDSCORE_ALLOWED_NETWORKS.*intranet"):
        parse_networks("intranet")

"""The bytes by which a table's rows enter the audit log. Stored proofs depend on them: never change them."""

import math
from collections.abc import Iterable
from typing import Any

import msgspec

from groundscore_core.audit.merkle import root_of

_ENCODER = msgspec.json.Encoder(order="sorted")


def encode_row(columns: Iterable[tuple[str, Any]]) -> bytes:
    """One line of JSON that an auditor can read. Its hash is taken as it stands, so a verifier never writes it."""
    return _ENCODER.encode({name: _plain(value) for name, value in columns})


def root_of_rows(hashes: Iterable[bytes]) -> bytes:
    """Sorted, because the order of a query's rows can change with the database's collation."""
    return root_of(sorted(hashes))


def is_json_line(value: bytes) -> bool:
    """Whether the bytes can stand inside a line of JSON, and be read back exactly."""
    if value[:1] not in (b"{", b"[") or value[-1:] not in (b"}", b"]") or b"\n" in value:
        return False
    try:
        value.decode()
        msgspec.json.decode(value, type=msgspec.Raw)
    except (ValueError, RecursionError):
        return False
    return True


def _plain(value: Any) -> Any:
    if isinstance(value, bytes):
        return msgspec.Raw(value) if is_json_line(value) else value.hex()
    if isinstance(value, float):
        return msgspec.Raw(repr(value).encode()) if math.isfinite(value) else repr(value)
    if isinstance(value, list):
        return [_plain(element) for element in value]
    return value

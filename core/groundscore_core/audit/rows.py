"""The bytes by which a table's rows enter the audit log. Stored proofs depend on them: never change them."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from typing import Any

import msgspec

from groundscore_core.audit.merkle import root_of

_NAMING = re.compile(r"id|\w+_id|batch|number|position|sequence")
_ENCODER = msgspec.json.Encoder(order="sorted")
_decode_columns = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode


def encode_row(columns: Iterable[tuple[str, Any]]) -> bytes:
    """A row as one line of JSON that an auditor can read.

    Its hash is taken as it stands, so a verifier never has to write it.
    """
    return _ENCODER.encode({name: _plain(name, value) for name, value in columns})


def root_of_rows(hashes: Iterable[bytes]) -> bytes:
    """The root over rows' hashes, sorted because a query's order can change with the database's collation."""
    return root_of(sorted(hashes))


def decode_row(line: bytes, *binary: str) -> dict[str, Any]:
    """A row as the database gives it, if `binary` names its bytea columns. Dates stay text."""
    row = msgspec.json.decode(line, type=dict[str, Any])
    for name in filter(holds_digest, row):
        row[name] = row[name] and bytes.fromhex(row[name])
    as_written = _decode_columns(line) if binary else {}
    for name in binary:
        if row[name] is not None:
            row[name] = row[name].encode() if isinstance(row[name], str) else bytes(as_written[name])
    return row


def origins_mark(origins: Iterable[tuple[str, int]]) -> bytes:
    """A hash of the items that a text came from.

    It ends the text's digest, so that a deleted text cannot be passed off as that of some erased item.
    """
    lines = sorted({f"{origin} {position}\n" for origin, position in origins})
    return sha256("".join(lines).encode()).digest()[:16]


def holds_digest(column: str) -> bool:
    """Whether the column stands for erasable text."""
    return column.endswith("digest")


def describe_row(table: str, line: bytes) -> str:
    try:
        row = msgspec.json.decode(line, type=dict[str, Any])
    except (ValueError, RecursionError):
        row = {}
    names = [name for name in row if _NAMING.fullmatch(name) and name != "project_id" and row[name] is not None]
    return f"the {table} record ({', '.join(f'{name} {row[name]!r:.80}' for name in names)})"


def _plain(column: str, value: Any) -> Any:
    if isinstance(value, bytes):
        return value.hex() if holds_digest(column) else _readable(value)
    if isinstance(value, float):
        return msgspec.Raw(repr(value).encode()) if math.isfinite(value) else repr(value)
    if isinstance(value, list):
        return [_plain(column, element) for element in value]
    return value


def _readable(value: bytes) -> msgspec.Raw | str:
    try:
        text = value.decode()
    except UnicodeDecodeError:
        return value.hex()
    if text[:1] + text[-1:] in ("{}", "[]") and "\n" not in text:
        with suppress(msgspec.DecodeError, RecursionError):
            return msgspec.json.decode(value, type=msgspec.Raw)
    return text

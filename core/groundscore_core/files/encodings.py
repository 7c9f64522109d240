"""Turning a file's bytes into text."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from groundscore_core.files.rows import invalid
from groundscore_schemas import limits
from groundscore_schemas.messages import Message, coded

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
# Each further candidate is one more wrong guess that a short file can get. The option takes any other.
_DETECTED = (*_UNICODE, "gb18030", "big5hkscs", "cp932", "cp949", "cp1252", "cp1251")
# Python lists these among its encodings, but no file is saved in them.
_NOT_FOR_FILES = frozenset({"idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined", "charmap"})


def known_encoding(name: str) -> str:
    """Python's own name for an encoding. Raises Invalid if there is no such encoding."""
    try:
        codec = codecs.lookup(name).name
        if codec not in _NOT_FOR_FILES:
            return io.TextIOWrapper(io.BytesIO(), codec).encoding
    except (LookupError, ValueError):
        pass
    message = coded(
        "unknown_encoding",
        "{encoding!r} is no known encoding. Use a name such as utf-8, gb18030 or cp1252.",
        encoding=name[:40],
    )
    raise invalid("encoding", message)


def encoding_warnings(encoding: str | None) -> list[Message]:
    """A warning that names the encoding, if it is a legacy one: a wrong one gives wrong letters and no error."""
    if encoding is None or (codec := known_encoding(encoding)) in _UNICODE:
        return []
    return [
        coded(
            "legacy_encoding",
            "The file was read in the encoding {encoding}. If its text looks wrong, name the right one with the "
            "`encoding` option, or save the file as UTF-8.",
            encoding=codec,
        )
    ]


@contextmanager
def as_text(stream: BinaryIO, name: str, encoding: str | None) -> Iterator[io.TextIOWrapper]:
    encoding = known_encoding(encoding) if encoding else _detect(stream, name)
    stream.seek(0)
    text = io.TextIOWrapper(stream, encoding)
    try:
        yield text
    except UnicodeError as error:
        message = coded(
            "wrong_encoding",
            "Part of the file is not in the encoding {encoding}. To read it, name the right one with the "
            "`encoding` option, or save the file as UTF-8.",
            encoding=encoding,
        )
        raise invalid(name, message) from error
    finally:
        if not stream.closed:
            text.detach()


def _detect(stream: BinaryIO, name: str) -> str:
    import chardet

    most = limits.REQUEST_BYTES
    # The byte past `max_bytes` tells chardet that a character may be cut in two there.
    found = chardet.detect(stream.read(most + 1), max_bytes=most, include_encodings=_DETECTED, compat_names=False)
    if found["encoding"] is None:
        raise invalid(name, coded("unknown_file_type", "This is not a JSONL, JSON, CSV, TSV or XLSX file."))
    return "utf-8" if found["encoding"] == "ascii" else found["encoding"]

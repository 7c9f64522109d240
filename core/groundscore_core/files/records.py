"""The one reader under every kind of file: JSONL, JSON, CSV, TSV or XLSX in, rows with our field names out."""

import io
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import BinaryIO, TextIO

from groundscore_core.files.delimited import read_delimited
from groundscore_core.files.json_records import read_json
from groundscore_core.files.layout import Layout, Matcher
from groundscore_core.files.rows import Row, invalid
from groundscore_core.files.workbook import read_workbook

_SAMPLE_BYTES = 64 * 1024
_LONG_ASCII = re.compile(rb"(?<=[\x01-\x7f])[\x01-\x7f]{16,}(?=[\x01-\x7f])")
_JSON = re.compile(r"(?:(?://|#|```).*+\s*+)*+(?:\{|\[\s*[{\]])")
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "cp1252")
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "This is an old .xls workbook, or has a password. Save it as .xlsx without one.",
    b"\x1f\x8b": "This file is compressed with gzip. Unpack it first.",
}


def read_records(
    stream: BinaryIO, name: str, layout: Layout, columns: Mapping[str, str] | None = None, *, sheet: str | None = None
) -> Iterator[Row]:
    """`columns` maps a field to the file's name for it. Raises Invalid, naming the row, the column and the cause."""
    empty = True
    for row in _rows(stream if stream.seekable() else io.BytesIO(stream.read()), name, Matcher(layout, columns), sheet):
        empty = False
        yield row
    if empty:
        raise invalid(name, "The file holds no rows of data.")


def _rows(stream: BinaryIO, name: str, matcher: Matcher, sheet: str | None) -> Iterator[Row]:
    # The content decides the format, since files get renamed and uploads may have no name.
    stream.seek(0)
    magic = stream.read(4)
    stream.seek(0)
    for prefix, advice in _OTHER_FORMATS.items():
        if magic.startswith(prefix):
            raise invalid(name, advice)
    if magic == b"PK\x03\x04":
        yield from read_workbook(stream, name, matcher, sheet)
        return
    with _as_text(stream, name) as text:
        opening = text.read(4096).lstrip()
        text.seek(0)
        if _JSON.match(opening) or name.lower().endswith((".json", ".jsonl", ".ndjson")):
            yield from read_json(text, matcher)
        elif opening:
            yield from read_delimited(text, matcher)


@contextmanager
def _as_text(stream: BinaryIO, name: str) -> Iterator[TextIO]:
    import chardet

    encoding = chardet.detect(
        _sample(stream), max_bytes=_SAMPLE_BYTES, include_encodings=_ENCODINGS, compat_names=False
    )["encoding"]
    if encoding is None:
        raise invalid(name, "This is not a JSONL, JSON, CSV, TSV or XLSX file.")
    stream.seek(0)
    text = io.TextIOWrapper(stream, encoding)
    try:
        yield text
    except UnicodeError as error:
        raise invalid(name, f"Part of the file is not {encoding} text. Save it as UTF-8.") from error
    finally:
        if not stream.closed:
            text.detach()


def _sample(stream: BinaryIO) -> bytes:
    """What chardet is shown of a file of any size. It weighs only the start, so ASCII and repeats are left out."""
    sample = b""
    while len(sample) <= _SAMPLE_BYTES and (block := stream.read(4 * _SAMPLE_BYTES)):
        if not block.isascii() or 0 in block:
            sample += b"".join(dict.fromkeys(_LONG_ASCII.split(block)))
    return sample

"""The one reader under every kind of file: JSONL, JSON, CSV, TSV or XLSX in, rows with our field names out."""

import io
import re
from collections.abc import Iterator, Mapping
from typing import BinaryIO, TextIO

from groundscore_core.files.delimited import delimited_table
from groundscore_core.files.encodings import as_text, encoding_warnings
from groundscore_core.files.json_records import read_json
from groundscore_core.files.layout import ColumnMatcher, FileLayout
from groundscore_core.files.nested import follow_paths
from groundscore_core.files.rows import Row, invalid
from groundscore_core.files.table import read_table
from groundscore_core.files.workbook import workbook_table
from groundscore_schemas.errors import Invalid
from groundscore_schemas.messages import coded

_JSON = re.compile(r"(?:(?://|#|```).*+\s*+)*+(?:\{|\[\s*[{\]])")
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": coded(
        "old_or_locked_workbook", "This is an old .xls workbook, or has a password. Save it as .xlsx without one."
    ),
    b"\x1f\x8b": coded("compressed_file", "This file is compressed with gzip. Unpack it first."),
}


def read_records(
    stream: BinaryIO,
    name: str,
    layout: FileLayout,
    columns: Mapping[str, str] | None = None,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Iterator[Row]:
    """The rows of a file.

    `columns` maps a field to the file's name for it. Raises Invalid, naming the row, the column and the cause.
    """
    empty = True
    stream = stream if stream.seekable() else io.BytesIO(stream.read())
    rows = _rows(stream, name, ColumnMatcher(layout, columns), sheet, encoding)
    for row in follow_paths(rows, columns, layout) if columns else rows:
        empty = False
        yield row
    if empty:
        raise invalid(name, coded("empty_file", "The file holds no rows of data."))


def is_workbook(stream: BinaryIO, name: str) -> bool:
    """Whether a file is XLSX, by its content: files get renamed, and uploads may have no name."""
    stream.seek(0)
    magic = stream.read(4)
    stream.seek(0)
    for prefix, refusal in _OTHER_FORMATS.items():
        if magic.startswith(prefix):
            raise invalid(name, refusal)
    return magic == b"PK\x03\x04"


def is_json(text: TextIO, name: str) -> bool:
    return bool(_JSON.match(_opening(text))) or name.lower().endswith((".json", ".jsonl", ".ndjson"))


def _opening(text: TextIO) -> str:
    opening = text.read(4096).lstrip("\ufeff").lstrip()
    text.seek(0)
    return opening


def _rows(
    stream: BinaryIO, name: str, matcher: ColumnMatcher, sheet: str | None, encoding: str | None
) -> Iterator[Row]:
    if is_workbook(stream, name):
        yield from read_table(*workbook_table(stream, name, matcher, sheet), matcher)
        return
    with as_text(stream, name, encoding) as text:
        if not _opening(text):
            return
        # A wrong guess at the encoding first shows as a header or a label that is not known.
        advice = tuple(encoding_warnings(text.encoding))
        try:
            rows = (
                read_json(text, matcher)
                if is_json(text, name)
                else read_table(*delimited_table(text, matcher), matcher)
            )
            for row in rows:
                row.encoding, row.advice = text.encoding, advice
                yield row
        except Invalid as error:
            raise Invalid(error.message.followed_by(*advice), error.faults) from error

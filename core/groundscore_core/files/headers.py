"""A file's columns, for someone who is to say which holds what. It works on a file that cannot yet be read."""

import contextlib
import io
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, BinaryIO, NamedTuple

from groundscore_core.files import cells
from groundscore_core.files.batch import read_batch
from groundscore_core.files.delimited import delimited_table
from groundscore_core.files.encodings import as_text
from groundscore_core.files.json_records import json_records
from groundscore_core.files.layout import NAME_CHARACTERS, ColumnMatcher
from groundscore_core.files.records import is_json, is_workbook
from groundscore_core.files.table import Header, NumberedCells
from groundscore_core.files.traces import holds_traces
from groundscore_core.files.workbook import sheet_names, workbook_table
from groundscore_core.shapes.items import ITEMS, RESPONSES
from groundscore_schemas.errors import GroundscoreError
from groundscore_schemas.uploads import UploadOptions

_RECORDS_READ = 20
_MOST_HEADERS = 200
_PATH_STEPS = 4
_UNWRITABLE = re.compile(r"[\x00-\x1f\ud800-\udfff]+")


class FileOutline(NamedTuple):
    """A file's headers and sheets.

    `headers` end with the paths into fields that hold JSON. All are empty where the file has no columns to find.
    """

    headers: list[str]
    sheets: list[str]


def outline(content: bytes, name: str, options: UploadOptions) -> FileOutline:
    """As much of a file's outline as can be read. What is wrong with the file is left for its reader to say."""
    stream, sheets, names = io.BytesIO(content), list[str](), list[str]()
    with contextlib.suppress(GroundscoreError):
        sheets = sheet_names(stream, name) if is_workbook(stream, name) else []
        records = _first_records(stream, name, options)
        names = [key for record in records for key in record]
        paths = (path for record in records for key, value in record.items() for path in _paths(key, _decoded(value)))
        names += islice(paths, _RECORDS_READ * _MOST_HEADERS)
    # A header is matched whatever its spacing, so a line break in one can be shown and chosen as a space.
    usable = dict.fromkeys(_UNWRITABLE.sub(" ", each) for each in names if 0 < len(each) <= NAME_CHARACTERS)
    return FileOutline(list(usable)[:_MOST_HEADERS], sheets)


def found_columns(content: bytes, name: str, options: UploadOptions, headers: list[str]) -> dict[str, str]:
    """The header that each field is read from. A field for which several compete is left out."""
    stream, columns = io.BytesIO(content), options.columns
    with contextlib.suppress(GroundscoreError):
        rows = read_batch(stream, name, columns, format=options.format, sheet=options.sheet, encoding=options.encoding)
        return dict(next(rows).columns)
    matcher = ColumnMatcher(RESPONSES if options.format else ITEMS, columns)
    found = {field: headers[at[0]] for field, at in matcher.candidates(headers).items() if len(at) == 1}
    return {header: header for header in headers if matcher.family_of(header)} | found


def _first_records(stream: BinaryIO, name: str, options: UploadOptions) -> list[dict[str, Any]]:
    matcher = ColumnMatcher(RESPONSES if options.format else ITEMS)
    if is_workbook(stream, name):
        return _first_rows(*workbook_table(stream, name, matcher, options.sheet))
    if not options.format and holds_traces(stream, name, options.encoding):
        return []
    with as_text(stream, name, options.encoding) as text:
        if not is_json(text, name):
            return _first_rows(*delimited_table(text, matcher))
        return [record for _, record in islice(json_records(text, matcher), _RECORDS_READ) if isinstance(record, dict)]


def _first_rows(rows: Iterator[NumberedCells], header: Header) -> list[dict[str, Any]]:
    records: list[dict[str, Any]] = [dict.fromkeys(header.names)]
    with contextlib.suppress(GroundscoreError):
        below = (row for number, row in rows if number > header.row)
        records += (dict(zip(header.names, row, strict=False)) for row in islice(below, _RECORDS_READ))
    return records


def _decoded(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    text = cells.json_string(value) or value
    try:
        return cells.structure(text) if text.lstrip().startswith("{") else None
    except (ValueError, RecursionError):
        return None


def _paths(path: str, value: Any, steps: int = _PATH_STEPS) -> Iterator[str]:
    """The paths into a value: into objects, and into a list of one, as a provider's `choices` is.

    A longer list is a field's whole value.
    """
    inner: Mapping[Any, Any] = {}
    if isinstance(value, dict):
        inner = value
    elif isinstance(value, list) and len(value) == 1 and isinstance(value[0], dict):
        inner = {0: value[0]}
    for key, each in inner.items() if steps else ():
        yield f"{path}.{key}"
        yield from _paths(f"{path}.{key}", each, steps - 1)

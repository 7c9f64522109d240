"""A file of answers, read into the fields of posted items."""

import io
from collections.abc import Iterator, Mapping
from typing import BinaryIO

from groundscore_core.files.records import read_records
from groundscore_core.files.rows import Row, convert_each
from groundscore_core.files.traces import holds_traces, read_traces
from groundscore_core.shapes.items import ITEMS, RESPONSES, shape_answer, shape_response
from groundscore_schemas.responses import ResponseFormat

__all__ = ["ITEMS", "Row", "read_batch"]


def read_batch(
    stream: BinaryIO,
    name: str,
    columns: Mapping[str, str] | None = None,
    *,
    format: ResponseFormat | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Iterator[Row]:
    """The file's rows in the shape of PostedItem, with unknown fields kept.

    With a `format`, each holds a provider's `response` in place of an answer.
    """
    stream = stream if stream.seekable() else io.BytesIO(stream.read())
    if not columns and not format and holds_traces(stream, name, encoding):
        return read_traces(stream, name, encoding)
    rows = read_records(stream, name, RESPONSES if format else ITEMS, columns, sheet=sheet, encoding=encoding)
    return convert_each(rows, shape_response if format else lambda row: shape_answer(row, columns or {}))

"""Records from JSON: one a line, a list, a list under a key such as `data`, or one list for each column."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, TextIO

from groundscore_core.files.layout import ColumnMatcher, fold, path_in
from groundscore_core.files.rows import Row, convert_each, invalid
from groundscore_core.shapes.messages import is_chat
from groundscore_core.strict_json import TOO_DEEP
from groundscore_schemas.errors import TooLarge
from groundscore_schemas.messages import Message, coded, message_of

_MOST_VALUES = 4_000_000
_WRAPPERS = frozenset({"items", "data", "testcases", "goldens", "samples", "pairs", "rows", "records", "results"})
# Comments, and the fence around JSON that was copied from a chat.
_ASIDES = ("//", "#", "```")
_SPACE = re.compile(r"(?:[\s,\ufeff]++|(?://|#|```).*+)*+")

# pandas writes NaN for a missing value, and people paste line breaks and tabs into strings.
DECODER = json.JSONDecoder(parse_constant=lambda _: None, strict=False)


def check_size(content: str) -> None:
    """Refuse JSON with too many values. An empty object takes 3 bytes in a file and 70 in memory."""
    if len(content) > _MOST_VALUES and sum(map(content.count, "{[,")) > _MOST_VALUES:
        message = coded(
            "json_value_too_large",
            "One JSON value has more than {limit:,} brackets and commas. Save it as JSONL, an item a line.",
            limit=_MOST_VALUES,
        )
        raise TooLarge(message)


def read_json(text: TextIO, matcher: ColumnMatcher) -> Iterator[Row]:
    @lru_cache(maxsize=256)
    def columns_of(keys: tuple[str, ...]) -> dict[str, str]:
        if set(matcher.missing(keys)) & set(matcher.layout.required):
            raise ValueError(matcher.explain(keys))
        return {name: keys[at] for name, at in matcher.assign(keys).items()}

    unseen = dict(matcher.columns)

    def to_row(located: tuple[str, Any]) -> Row:
        location, record = located
        if isinstance(record, ValueError):
            raise invalid(location, message_of(record))
        if not isinstance(record, dict):
            raise invalid(location, coded("expected_object", "Expected a JSON object."))
        try:
            columns = columns_of(tuple(record))
        except ValueError as error:
            raise invalid(location, message_of(error)) from error
        for name in unseen.keys() & columns.keys():
            del unseen[name]
        return Row(location, {name: record[key] for name, key in columns.items()}, columns)

    yield from convert_each(json_records(text, matcher), to_row)
    for name, key in unseen.items():
        message = coded(
            "mapped_field_missing",
            "No record has the field {column!r}, which is mapped to {field}.",
            column=key,
            field=name,
        )
        raise invalid("column mapping", message)


def json_records(text: TextIO, matcher: ColumnMatcher) -> Iterator[tuple[str, Any]]:
    """Each record, after its place in the file. A line that is not JSON gives a ValueError as its record."""
    first = next((line for line in iter(text.readline, "") if _holds_data(line)), "")
    value = _parse_line(first) if first.lstrip("\ufeff").lstrip().startswith("{") else None
    text.seek(0)
    if isinstance(value, dict) and _unwrap(value, matcher) is None:
        for number, line in enumerate(text, 1):
            if _holds_data(line):
                yield f"line {number}", _parse_line(line)
        return
    del first, value
    count = 0
    for value in _documents(text.read()):
        records = value if isinstance(value, list) else _unwrap(value, matcher)
        for record in [value] if records is None else records:
            count += 1
            yield f"item {count}", record


def _holds_data(line: str) -> bool:
    opening = line.lstrip("\ufeff").lstrip()
    return bool(opening) and not opening.startswith(_ASIDES)


def _parse_line(line: str) -> Any:
    """A line's value, or its error. That is not raised, so that the lines after a broken one are still checked."""
    check_size(line)
    try:
        return DECODER.decode(line.lstrip("\ufeff").rstrip().removesuffix(","))
    except (ValueError, RecursionError) as error:
        return ValueError(_cause(error))


def _documents(content: str) -> Iterator[Any]:
    check_size(content)
    at = 0
    while (gap := _SPACE.match(content, at)) and gap.end() < len(content):
        try:
            value, at = DECODER.raw_decode(content, gap.end())
        except (ValueError, RecursionError) as error:
            line = error.lineno if isinstance(error, json.JSONDecodeError) else content.count("\n", 0, gap.end()) + 1
            raise invalid(f"line {line}", _cause(error)) from error
        yield value


def _cause(error: Exception) -> Message:
    if isinstance(error, json.JSONDecodeError):
        closes = error.doc[error.pos : error.pos + 1] in ("]", "}")
        trailing = closes and error.doc[max(0, error.pos - 200) : error.pos].rstrip().endswith(",")
        cause = "A comma stands before the closing bracket" if trailing else error.msg.removesuffix(" at")
        return coded(
            "bad_json_record", "Not valid JSON: {cause} at character {character}.", cause=cause, character=error.colno
        )
    return TOO_DEEP if isinstance(error, RecursionError) else coded("number_too_long", "A number has too many digits.")


def _is_split(value: dict[str, Any]) -> bool:
    """Whether this is a table as pandas saves it with `orient="split"`."""
    names, rows = value.get("columns"), value.get("data")
    if not (isinstance(names, list) and isinstance(rows, list)):
        return False
    return all(isinstance(row, list) and len(row) == len(names) for row in rows)


def _is_one_record(value: dict[str, Any], matcher: ColumnMatcher) -> bool:
    """Whether an object is one record, although its values might be taken for columns.

    A conversation, or an object that a mapped path leads into, is one record's field.
    """
    keys = list(value)
    for name, positions in matcher.candidates(keys).items():
        entry, path = value[keys[positions[0]]], path_in(keys[positions[0]], matcher.columns.get(name, ""))
        if path and (path[0] in entry if isinstance(entry, dict) else path[0].lstrip("-").isdecimal()):
            return True
        if name in ("answer", "question") and is_chat(entry):
            return True
    return False


def _unwrap(value: Any, matcher: ColumnMatcher) -> list[Any] | None:
    """The records inside an object that is not itself one."""
    if not isinstance(value, dict) or not value:
        return None
    keys, columns = list(value), list(value.values())
    if not matcher.layout.required or matcher.missing(keys):
        if _is_split(value):
            return [dict(zip(map(str, value["columns"]), cells, strict=True)) for cells in value["data"]]
        if matcher.layout.required and all(isinstance(row, dict) and not matcher.missing([*row]) for row in columns):
            return columns
        wrapped = [value[key] for key in keys if fold(key) in _WRAPPERS and isinstance(value[key], list)]
        return wrapped[0] if len(wrapped) == 1 else None
    if _is_one_record(value, matcher):
        return None
    if all(isinstance(column, list) and len(column) == len(columns[0]) for column in columns):
        return [dict(zip(keys, cells, strict=True)) for cells in zip(*columns, strict=True)]
    if all(isinstance(column, dict) and column.keys() == columns[0].keys() for column in columns):
        return [{key: value[key][index] for key in keys} for index in columns[0]]
    return None

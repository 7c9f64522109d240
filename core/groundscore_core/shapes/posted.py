"""A posted item that is not in our own shape, read as a file's record is."""

from functools import lru_cache
from typing import Any

import msgspec
from msgspec import Raw

from groundscore_core.files.layout import ColumnMatcher
from groundscore_core.files.rows import Row
from groundscore_core.responses import ITEM_FIELDS, from_response
from groundscore_core.shapes.documents import is_plain
from groundscore_core.shapes.items import ITEMS, RESPONSES, shape_answer, shape_fields
from groundscore_core.strict_json import TOO_DEEP, bad_item, validation_fault
from groundscore_schemas.errors import Fault, Invalid
from groundscore_schemas.items import PostedItem
from groundscore_schemas.messages import message_of
from groundscore_schemas.responses import ResponseFormat

_ANSWERS, _RESPONSES = ColumnMatcher(ITEMS), ColumnMatcher(RESPONSES)
_BESIDE_A_RESPONSE = tuple(name for name in PostedItem.__struct_fields__ if name in RESPONSES.aliases)
# Matching names takes time, and its results are kept. No real item's names come to more than this together.
_NAMES_CHARACTERS = 10_000


def read_posted(written: dict[str, Raw], format: ResponseFormat | None) -> Row:
    """The fields of a PostedItem, not yet validated, with the unknown ones kept. Raises Invalid.

    Other tools' names count only where the answer or the sources have one. An item that uses ours for both may well
    have an `input` or a `query` that means something else, and those have always been ignored.
    """
    if format and "response" not in written:
        return _with_response(_in_our_names(written, ITEM_FIELDS), format)
    if columns := _other_names(tuple(written), bool(format)):
        row = Row("", {name: _value(written[key], key) for name, key in columns.items()}, columns)
        if not format:
            return shape_answer(row, {})
        shape_fields(row)
    else:
        row = _in_our_names(written, _BESIDE_A_RESPONSE if format else PostedItem.__struct_fields__)
    return _with_response(row, format) if format else row


def _with_response(row: Row, format: ResponseFormat) -> Row:
    fields = {name: _value(value, name) if isinstance(value, Raw) else value for name, value in row.fields.items()}
    row.fields = from_response(format, fields)
    return row


def _in_our_names(written: dict[str, Raw], names: tuple[str, ...]) -> Row:
    """Reads the fields of these names, and leaves the others as they were written."""
    values: dict[str, Any] = dict(written)
    row = Row("", {name: _value(values.pop(name), name) for name in names if name in values})
    if _are_plain(row.fields.get("sources")):
        values["sources"] = row.fields.pop("sources")
    shape_fields(row)
    row.fields |= values
    return row


def _are_plain(sources: Any) -> bool:
    return isinstance(sources, list) and all(
        isinstance(source, str) or (isinstance(source, dict) and is_plain(source.get("text"), source))
        for source in sources
    )


def _other_names(keys: tuple[str, ...], has_response: bool) -> dict[str, str]:
    """Each field's name in the item. Empty if the item is to be read by our names alone."""
    if "sources" in keys and (has_response or "answer" in keys):
        return {}
    if sum(map(len, keys)) > _NAMES_CHARACTERS:
        return {}
    try:
        return _matched(keys, has_response)
    except ValueError as error:
        raise Invalid(message_of(error)) from error


@lru_cache(maxsize=256)
def _matched(keys: tuple[str, ...], has_response: bool) -> dict[str, str]:
    matcher = _RESPONSES if has_response else _ANSWERS
    if has_response and "sources" not in {*matcher.candidates(keys), *map(ITEMS.family_of, keys)}:
        return {}
    return {name: keys[at] for name, at in matcher.assign(keys).items()}


def _value(raw: Raw, name: str) -> Any:
    try:
        return msgspec.json.decode(raw)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise bad_item([validation_fault(error, name[:80])]) from None
    except RecursionError:
        raise bad_item([Fault.of(name[:80], TOO_DEEP)]) from None

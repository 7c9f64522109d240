"""Fields that a column mapping finds inside other fields, as `answer=output.answer` does."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from groundscore_core.files import cells
from groundscore_core.files.layout import FileLayout, listed, path_in
from groundscore_core.files.rows import Row, convert_each, invalid
from groundscore_schemas.messages import Message, coded, message_of

_INDEX = re.compile(r"-?[0-9]{1,9}")


def follow_paths(rows: Iterable[Row], columns: Mapping[str, str], layout: FileLayout) -> Iterator[Row]:
    """The rows, with each mapped path replaced by the value that it leads to.

    A path may lead nowhere in some rows if its field is optional. If it does in all of them, it is a mistake.
    """
    found: set[str] = set()
    causes: dict[str, Message] = {}

    def follow(row: Row) -> Row:
        for name, wanted in columns.items():
            if name not in row.fields or not (steps := path_in(row.columns[name], wanted)):
                continue
            row.columns = {**row.columns, name: wanted}
            row.as_written = {field: cell for field, cell in row.as_written.items() if field != name}
            try:
                value = _value_at(row.fields[name], steps)
            except ValueError as error:
                if name in layout.required:
                    raise row.invalid(name, message_of(error)) from error
                causes.setdefault(
                    name, coded("in_record", "In {location}: {cause}", location=row.location, cause=message_of(error))
                )
                value = None
            else:
                found.add(name)
            row.fields[name] = _as_cell(value) if row.tabular else value
        return row

    yield from convert_each(rows, follow)
    for name in sorted(causes.keys() - found):
        message = coded(
            "mapped_field_missing",
            "No record has the field {column!r}, which is mapped to {field}.",
            column=columns[name],
            field=name,
        )
        raise invalid("column mapping", message.followed_by(causes[name]))


def _value_at(value: Any, steps: Sequence[str]) -> Any:
    for step in steps:
        if isinstance(value, str):
            # A sheet holds an object as JSON in a cell, and tracing tools do so in JSON files too.
            text = cells.json_string(value) or value
            value = cells.structure(text) if cells.is_structure(text) else text
        if isinstance(value, dict):
            if step not in value:
                message = coded(
                    "path_not_found",
                    "There is no {step!r}; found {found}.",
                    step=step,
                    found=listed([*value]) or "none",
                )
                raise ValueError(message)
            value = value[step]
        elif not isinstance(value, list):
            message = coded("path_into_plain_value", "Expected an object or a list that holds {step!r}.", step=step)
            raise ValueError(message)
        elif _INDEX.fullmatch(step) and -len(value) <= int(step) < len(value):
            value = value[int(step)]
        else:
            message = coded(
                "path_outside_list",
                "There is no {step!r} in a list of {length}. Give a position from 0, or -1.",
                step=step,
                length=len(value),
            )
            raise ValueError(message)
    return value


def _as_cell(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)

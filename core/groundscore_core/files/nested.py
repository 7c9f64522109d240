"""Fields that a column mapping finds inside other fields, as `answer=output.answer` does."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from groundscore_core.files import cells
from groundscore_core.files.layout import Layout, listed, path_in
from groundscore_core.files.rows import Row, convert_each, invalid

_INDEX = re.compile(r"-?[0-9]{1,9}")


def follow_paths(rows: Iterable[Row], columns: Mapping[str, str], layout: Layout) -> Iterator[Row]:
    """A path may lead nowhere in some rows if its field is optional. If it does in all of them, it is a mistake."""
    found: set[str] = set()
    causes: dict[str, str] = {}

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
                    raise row.invalid(name, str(error)) from error
                causes.setdefault(name, f"In {row.location}: {error}")
                value = None
            else:
                found.add(name)
            row.fields[name] = _as_cell(value) if row.tabular else value
        return row

    yield from convert_each(rows, follow)
    for name in sorted(causes.keys() - found):
        message = f"No record has the field {columns[name]!r}, which is mapped to {name}."
        raise invalid("column mapping", f"{message} {causes[name]}")


def _value_at(value: Any, steps: Sequence[str]) -> Any:
    for step in steps:
        if isinstance(value, str):
            # A sheet holds an object as JSON in a cell, and tracing tools do so in JSON files too.
            text = cells.json_string(value) or value
            value = cells.structure(text) if cells.is_structure(text) else text
        if isinstance(value, dict):
            if step not in value:
                raise ValueError(f"There is no {step!r}; found {listed([*value]) or 'none'}.")
            value = value[step]
        elif not isinstance(value, list):
            raise ValueError(f"Expected an object or a list that holds {step!r}.")
        elif _INDEX.fullmatch(step) and -len(value) <= int(step) < len(value):
            value = value[int(step)]
        else:
            raise ValueError(f"There is no {step!r} in a list of {len(value)}. Give a position from 0, or -1.")
    return value


def _as_cell(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)

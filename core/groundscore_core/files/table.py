"""Records from a grid of cells, whether it came from CSV or a workbook."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from groundscore_core.files.layout import NAME_CHARACTERS, Matcher
from groundscore_core.files.rows import Row, convert_each, invalid
from groundscore_core.files.sheets import unguard

NumberedCells = tuple[int, list[str]]

_HEADER_SEARCH = 30
_MAX_COLUMNS = 2_000
# The rule under a Markdown table's header, and the fence around a table that was copied from a chat.
_DECORATION = re.compile(r"\s*(?::?-+:|:-+|-{3,}|```)?\s*")
_SPREADSHEET_ERRORS = frozenset({"#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#N/A", "#NUM!", "#NULL!", "#SPILL!"})


class Header(NamedTuple):
    complete: bool
    known: int
    row: int
    names: list[str]

    @property
    def fit(self) -> tuple[bool, int, int]:
        return self.complete, self.known, sum(map(bool, self.names))


def find_header(rows: Iterable[NumberedCells], matcher: Matcher) -> Header:
    """The first row that names every required field, whatever titles stand above it. Failing that, the nearest one."""
    best = Header(False, 0, 1, [])
    for number, cells in islice(_filled(rows), _HEADER_SEARCH):
        names = [unguard(cell.strip())[:NAME_CHARACTERS] for cell in cells[:_MAX_COLUMNS]]
        header = Header(not matcher.missing(names), matcher.known(names), number, names)
        if header.complete and header.known:
            return header
        if header.known > best.known or (not best.known and best.fit[2] < 2 and header.fit > best.fit):
            best = header._replace(complete=False)
    return best


def read_table(rows: Iterable[NumberedCells], header: Header, matcher: Matcher) -> Iterator[Row]:
    if not header.complete:
        cause = matcher.explain(header.names) if matcher.missing(header.names) else "No header names a known field."
        raise invalid(f"row {header.row}", cause)
    try:
        positions = matcher.assign(header.names)
    except ValueError as error:
        raise invalid(f"row {header.row}", str(error)) from error
    columns = {name: header.names[at] for name, at in positions.items()}
    read = [name for name in positions if name in matcher.layout.aliases or matcher.layout.family_of(name)]
    width, last = len(header.names), max(positions.values())
    needed = max([positions.get(name, 0) + 1 for name in matcher.layout.required] + [min(len(positions), 2)])
    first_width = 0

    def to_row(numbered: NumberedCells) -> Row:
        nonlocal first_width
        number, cells = numbered
        first_width = first_width or len(cells)
        # Blank cells past the header are harmless if every row has them. In one row, they mean that cells have shifted.
        spills = len(cells) > width and (len(cells) != first_width or any(cell.strip() for cell in cells[last + 1 :]))
        if spills or len(cells) < needed:
            advice = "Put quotes around a cell that holds the separator or a line break, and remove notes."
            raise invalid(f"row {number}", f"The header has {width} cells, but this row has {len(cells)}. {advice}")
        fields = {name: unguard(cells[at]) if at < len(cells) else "" for name, at in positions.items()}
        row = Row(f"row {number}", fields, columns, tabular=True)
        for name in read:
            if len(fields[name]) < 8 and fields[name] in _SPREADSHEET_ERRORS:
                raise row.invalid(name, f"The cell holds the spreadsheet error {fields[name]} in place of its text.")
        return row

    def is_data(number: int, cells: list[str]) -> bool:
        repeats_header = all(at < len(cells) and cells[at].strip() == header.names[at] for at in positions.values())
        return number > header.row and not repeats_header and not all(map(_DECORATION.fullmatch, cells))

    return convert_each((row for row in _filled(rows) if is_data(*row)), to_row)


def _filled(rows: Iterable[NumberedCells]) -> Iterator[NumberedCells]:
    return (row for row in rows if any(cell and not cell.isspace() for cell in row[1]))

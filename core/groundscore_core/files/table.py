"""Records from a grid of cells, whether it came from CSV or a workbook."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple, Self

from groundscore_core.files.layout import NAME_CHARACTERS, ColumnMatcher
from groundscore_core.files.rows import Row, convert_each, invalid
from groundscore_core.files.sheets import XLSX_CELL_CHARACTERS, unguard
from groundscore_schemas.messages import Message, coded, message_of

NumberedCells = tuple[int, list[str]]
_Reader = Callable[[NumberedCells], Row]

_HEADER_SEARCH = 30
_MAX_COLUMNS = 2_000
# The rule under a Markdown table's header, and the fence around a table that was copied from a chat.
_DECORATION = re.compile(r"\s*(?::?-+:|:-+|-{3,}|```)?\s*")
_SPREADSHEET_ERRORS = frozenset({"#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#N/A", "#NUM!", "#NULL!", "#SPILL!"})
_LINE_BREAK = re.compile(r"\r\n?")
_MAYBE_CUT = coded(
    "cell_maybe_cut",
    "A cell is as long as Excel's limit of 32,767 characters. If the file was saved by Excel, the cell was cut there.",
)


class Unreadable(str):
    """Stands in a cell that cannot be read, and gives the cause. It matters only in a column that is read."""

    cause: Message

    def __new__(cls, cause: Message) -> Self:
        cell = super().__new__(cls, cause.text)
        cell.cause = cause
        return cell


class Header(NamedTuple):
    """A row that may be a table's header. It is `complete` if it names every required field."""

    complete: bool
    known: int
    row: int
    names: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.names))

    @property
    def fit(self) -> tuple[bool, int, int]:
        """How well the row serves as a header. A greater value is better."""
        return self.complete, self.known, self.filled


def find_header(rows: Iterable[NumberedCells], matcher: ColumnMatcher) -> Header:
    """The first row that names every required field, whatever titles stand above it. Failing that, the nearest one."""
    best = Header(False, 0, 1, [])
    for number, cells in islice(_filled(rows), _HEADER_SEARCH):
        header = _as_header(number, cells, matcher)
        if header.complete and header.known:
            return header
        best_is_a_title = not best.known and best.filled < 2
        if header.known > best.known or (best_is_a_title and header.fit > best.fit):
            best = header._replace(complete=False)
    return best


def _as_header(number: int, cells: list[str], matcher: ColumnMatcher) -> Header:
    names = [unguard(cell.strip())[:NAME_CHARACTERS] for cell in cells[:_MAX_COLUMNS]]
    return Header(not matcher.missing(names), matcher.known(names), number, names)


def read_table(rows: Iterable[NumberedCells], header: Header, matcher: ColumnMatcher) -> Iterator[Row]:
    """The rows under a table's header. Where files were joined, the rows of each follow its own header."""

    def with_readers(current: Header, read: _Reader) -> Iterator[tuple[_Reader, NumberedCells]]:
        for number, cells in _filled(rows):
            if number <= header.row or all(map(_DECORATION.fullmatch, cells)):
                continue
            if later := _later_header(number, cells, current, matcher):
                current, read = later, _reader(later, matcher)
            else:
                yield read, (number, cells)

    return convert_each(with_readers(header, _reader(header, matcher)), lambda pair: pair[0](pair[1]))


def _later_header(number: int, cells: list[str], earlier: Header, matcher: ColumnMatcher) -> Header | None:
    """The header of a further file, if this row is one."""
    if not any(map(matcher.is_name, cells)) and cells != earlier.names:
        return None
    header = _as_header(number, cells, matcher)
    known, filled = header.known, header.filled
    if header.complete and known >= min(earlier.known, filled):
        return header
    if known > 1 and 2 * known > filled and (header.complete or known == filled):
        message = coded("second_header", "This looks like another file's header, with other columns. Keep one header.")
        raise invalid(f"row {number}", message)
    return None


def _reader(header: Header, matcher: ColumnMatcher) -> _Reader:
    if not header.complete:
        if matcher.missing(header.names):
            raise invalid(f"row {header.row}", matcher.explain(header.names))
        raise invalid(f"row {header.row}", coded("no_header", "No header names a known field."))
    try:
        positions = matcher.assign(header.names)
    except ValueError as error:
        raise invalid(f"row {header.row}", message_of(error)) from error
    columns = {name: header.names[at] for name, at in positions.items()}
    read = [name for name in positions if name in matcher.layout.aliases or matcher.layout.family_of(name)]
    width, last = len(header.names), max(positions.values())
    # A row must reach each required column, and have two cells if the header has.
    required_widths = [positions.get(name, 0) + 1 for name in matcher.layout.required]
    needed = max([*required_widths, min(len(positions), 2)])
    first_width = 0

    def to_row(numbered: NumberedCells) -> Row:
        nonlocal first_width
        number, cells = numbered
        first_width = first_width or len(cells)
        # Blank cells past the header are harmless if every row has them. In one row, they mean that cells have shifted.
        spills = len(cells) > width and (len(cells) != first_width or any(cell.strip() for cell in cells[last + 1 :]))
        if spills or len(cells) < needed:
            message = coded(
                "wrong_cell_count",
                "The header has {expected} cells, but this row has {found}. Put quotes around a cell that holds "
                "the separator or a line break, and remove notes.",
                expected=width,
                found=len(cells),
            )
            raise invalid(f"row {number}", message)
        fields = {name: unguard(cells[at]) if at < len(cells) else "" for name, at in positions.items()}
        row = Row(f"row {number}", fields, columns, tabular=True)
        for name in read:
            _check_cell(row, name)
        row.as_written = {name: cell for name, cell in fields.items() if "\r" in cell}
        fields.update({name: _LINE_BREAK.sub("\n", cell) for name, cell in row.as_written.items()})
        return row

    return to_row


def _check_cell(row: Row, name: str) -> None:
    cell = row.fields[name]
    if isinstance(cell, Unreadable):
        raise row.invalid(name, cell.cause)
    if len(cell) < 8 and cell in _SPREADSHEET_ERRORS:
        message = coded(
            "spreadsheet_error", "The cell holds the spreadsheet error {found} in place of its text.", found=cell
        )
        raise row.invalid(name, message)
    # Excel cuts a few characters short of its limit when it opens a CSV file.
    if XLSX_CELL_CHARACTERS - 10 <= len(cell) <= XLSX_CELL_CHARACTERS:
        row.warnings += (_MAYBE_CUT,)


def _filled(rows: Iterable[NumberedCells]) -> Iterator[NumberedCells]:
    return (row for row in rows if any(cell and not cell.isspace() for cell in row[1]))

"""Reading the cells of an XLSX workbook, as a spreadsheet shows them."""

import datetime
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, BinaryIO

from groundscore_core.files.layout import ColumnMatcher, fold
from groundscore_core.files.number_formats import formatted_number, plain_number
from groundscore_core.files.rows import invalid
from groundscore_core.files.sheets import XLSX_CELL_CHARACTERS
from groundscore_core.files.table import Header, NumberedCells, Unreadable, find_header
from groundscore_core.files.workbook_limits import check_workbook
from groundscore_core.files.workbook_styles import number_formats
from groundscore_schemas.messages import coded

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_SHEETS_SEARCHED = 20
_CUT = Unreadable(
    coded(
        "cell_cut_by_excel",
        "The text was cut at Excel's limit of 32,767 characters for a cell. Use CSV or JSONL for long texts.",
    )
)

_Formats = Mapping[tuple[int, int], str]


def sheet_names(stream: BinaryIO, name: str) -> list[str]:
    """The names of the visible sheets."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    check_workbook(stream, name)
    stream.seek(0)
    try:
        sheets = CalamineWorkbook.from_filelike(stream).sheets_metadata
    except CalamineError:
        return []
    return [
        each.name for each in sheets if (each.typ, each.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
    ]


def workbook_table(
    stream: BinaryIO, name: str, matcher: ColumnMatcher, wanted: str | None
) -> tuple[Iterator[NumberedCells], Header]:
    """The cells and the header of the `wanted` sheet, or else of the one that looks most like the data."""
    check_workbook(stream, name)
    stream.seek(0)
    # Only the likeliest sheet so far is kept in memory.
    sheets = ((sheet, find_header(_cells(sheet, {}), matcher)) for sheet in _load(stream, name, wanted))
    sheet, header = next(sheets)
    for other, other_header in sheets:
        if header.complete and other_header.complete:
            message = coded(
                "ambiguous_sheets",
                "The sheets {first!r} and {second!r} could each be the data. Name the sheet to read.",
                first=sheet.name,
                second=other.name,
            )
            raise invalid(name, message)
        if other_header.fit > header.fit:
            sheet, header = other, other_header
    formats = number_formats(stream, name, sheet.name)
    return _unmerged(sheet, formats, header, matcher), header


def _load(stream: BinaryIO, name: str, wanted: str | None) -> Iterator["CalamineSheet"]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(stream)
        present = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        if wanted is None:
            chosen = [sheet for sheet in present if sheet.visible == SheetVisibleEnum.Visible]
        else:
            chosen = [sheet for sheet in present if fold(sheet.name) == fold(wanted)]
        if not chosen:
            names = ", ".join(repr(sheet.name) for sheet in present) or "none"
            if wanted is None:
                raise invalid(name, coded("no_visible_sheet", "No sheet is visible; found {found}.", found=names))
            message = coded("no_sheet", "No sheet is named {sheet!r}; found {found}.", sheet=wanted, found=names)
            raise invalid(name, message)
        if len(chosen) > _SHEETS_SEARCHED:
            message = coded(
                "too_many_sheets", "The workbook has {count} sheets. Name the sheet to read.", count=len(chosen)
            )
            raise invalid(name, message)
        for sheet in chosen:
            yield book.get_sheet_by_name(sheet.name, load_merged_cells=True)
    except CalamineError as error:
        raise invalid(name, coded("damaged_workbook", "The workbook is damaged: {cause}", cause=str(error))) from error


def _cells(sheet: "CalamineSheet", formats: _Formats) -> Iterator[NumberedCells]:
    if sheet.start is None:
        return
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    number, left = 0, sheet.start[1] + 1
    try:
        for number, values in enumerate(rows, 1):
            yield number, [_as_shown(value, formats.get((number, at))) for at, value in enumerate(values, left)]
    except (OverflowError, ValueError) as error:
        message = coded("bad_date_cell", "A cell is formatted as a date or a time, but its value is none.")
        raise invalid(f"row {number + 1}", message) from error


def _unmerged(
    sheet: "CalamineSheet", formats: _Formats, header: Header, matcher: ColumnMatcher
) -> Iterator[NumberedCells]:
    """The sheet's cells. One that is merged down several rows gives its value to each of them."""
    left = sheet.start[1] if sheet.start else 0
    main = [at for name in matcher.layout.required[:1] for at in matcher.candidates(header.names).get(name, [])]
    merges: dict[int, list[tuple[int, int]]] = {}  # By their first row: each merged cell's column and last row.
    for (top, column), (bottom, _) in sheet.merged_cell_ranges:
        if header.row <= top < bottom:
            if column - left in main:
                place = f"row {top + 1}, column {header.names[column - left]!r}"
                message = coded(
                    "merged_cell", "The cell is merged down to row {row}. Give each record one row.", row=bottom + 1
                )
                raise invalid(place, message)
            merges.setdefault(top + 1, []).append((column - left, bottom + 1))
    carried: dict[int, tuple[int, str]] = {}  # By column: the last row of the merged cell above, and its value.
    for number, cells in _cells(sheet, formats):
        if carried and any(cells):
            merged = {at: value for at, (last, value) in carried.items() if last >= number}
            cells = [merged.get(at, cell) for at, cell in enumerate(cells)]
        carried.update({at: (last, cells[at]) for at, last in merges.get(number, []) if 0 <= at < len(cells)})
        yield number, cells


def _as_shown(value: object, code: str | None) -> str:
    if isinstance(value, str):
        return _CUT if _fills_a_cell(value) else value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        if code is None or not math.isfinite(value):
            return plain_number(float(value))
        return formatted_number(float(value), code) or Unreadable(
            coded(
                "unreadable_number_format",
                "The number format {format!r} cannot be read. Format the cell as text, and type what it should say.",
                format=code[:40],
            )
        )
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    return str(getattr(value, "value", value))


def _fills_a_cell(text: str) -> bool:
    """Whether a text is exactly as long as a cell can be.

    Excel counts UTF-16 units, and the libraries that write workbooks count code points.
    """
    if 2 * len(text) < XLSX_CELL_CHARACTERS:
        return False
    return XLSX_CELL_CHARACTERS in (len(text), len(text.encode("utf-16-le")) // 2)

"""Writes tables that are safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain

Cell = str | int | float | bool | None

CSV_MEDIA_TYPE = "text/csv; charset=utf-8"
XLSX_MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
XLSX_CELL_CHARACTERS = 32_767

# Text that already looks guarded is guarded again, so that `unguard` always gives back what was written.
_FORMULA = re.compile(r"'*(?:[\t\r]|[\s\x00]*[=+\-@＝＋－＠])")
_CUT = " [cut to fit the cell]"
_CHUNK_CHARACTERS = 64 * 1024


def guard(text: str) -> str:
    """Puts an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def csv_header(names: Sequence[str]) -> bytes:
    # Without the byte order mark, Excel reads UTF-8 in the machine's legacy code page.
    return "\ufeff".encode() + csv_rows([names])


def csv_rows(rows: Iterable[Sequence[Cell]]) -> bytes:
    """Rows to follow `csv_header`, for callers that fetch a page at a time."""
    return b"".join(_chunks(rows))


def write_csv(names: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Iterator[bytes]:
    yield csv_header(names)
    yield from _chunks(rows)


def _chunks(rows: Iterable[Sequence[Cell]]) -> Iterator[bytes]:
    buffer = io.StringIO()
    writer = csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        writer.writerow([guard(cell) if isinstance(cell, str) else cell for cell in row])
        if buffer.tell() > _CHUNK_CHARACTERS:
            yield buffer.getvalue().encode()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue().encode()


def write_xlsx(
    names: Sequence[str],
    rows: Iterable[Sequence[Cell]],
    *,
    title: str = "Sheet1",
    widths: Mapping[str, int] | None = None,
    choices: Mapping[str, Sequence[str]] | None = None,
    height_of: Callable[[Sequence[Cell]], float] | None = None,
) -> bytes:
    """A workbook of one sheet.

    `choices` gives a column a drop-down list. Text too long for a cell is cut, and says so.
    """
    import xlsxwriter

    output = io.BytesIO()
    book = xlsxwriter.Workbook(output, {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False})
    sheet = book.add_worksheet(title)
    heading, body = book.add_format({"bold": True}), book.add_format({"text_wrap": True, "valign": "top"})
    last = 0
    for last, row in enumerate(chain([names], rows)):
        if height_of and last:
            sheet.set_row(last, height_of(row))
        for at, cell in enumerate(row):
            if isinstance(cell, str) and cell:
                sheet.write_string(last, at, _fitted(cell), body if last else heading)
            else:
                sheet.write(last, at, cell, body)
    for at, name in enumerate(names):
        sheet.set_column(at, at, (widths or {}).get(name, 20))
        if choices and name in choices:
            sheet.data_validation(1, at, max(last, 1), at, {"validate": "list", "source": list(choices[name])})
    sheet.freeze_panes(1, 0)
    book.close()
    return output.getvalue()


def _fitted(text: str) -> str:
    # A string cell is never run, so only text that the reader would unguard needs the guard.
    text = guard(text) if text.startswith("'") else text
    return text if len(text) <= XLSX_CELL_CHARACTERS else text[: XLSX_CELL_CHARACTERS - len(_CUT)] + _CUT

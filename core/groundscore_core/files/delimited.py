"""Reading the cells of a CSV or TSV file, whatever its separator."""

import csv
import io
from collections.abc import Iterator

from groundscore_core.files.layout import ColumnMatcher
from groundscore_core.files.rows import invalid
from groundscore_core.files.table import Header, NumberedCells, find_header
from groundscore_schemas import limits
from groundscore_schemas.messages import coded

_SEPARATORS = ",;\t|"
_HEADER_SAMPLE = 100_000

csv.field_size_limit(limits.REQUEST_BYTES)


def delimited_table(text: io.TextIOWrapper, matcher: ColumnMatcher) -> tuple[Iterator[NumberedCells], Header]:
    # Answers are full of commas and semicolons, so the separator is the one that makes sense of the header.
    opening = text.read(_HEADER_SAMPLE).lstrip("\ufeff").split("\n")
    headers = {
        separator: find_header(
            enumerate(csv.reader((f"{line}\n" for line in opening), delimiter=separator), 1), matcher
        )
        for separator in _SEPARATORS
    }
    separator = max(headers, key=lambda separator: headers[separator].fit)
    header = headers[separator]
    text.seek(0)
    # Citation spans count a cell's line breaks, so those must arrive as they were written.
    text.reconfigure(newline="")
    # Where files were joined, each may begin with its own byte order mark.
    lines = (line.lstrip("\ufeff") for line in text)
    return _cells(lines, separator, header.row), header


def _cells(lines: Iterator[str], separator: str, header_row: int) -> Iterator[NumberedCells]:
    above = csv.reader(lines, delimiter=separator)
    number = header_row
    try:
        names = [next(above) for _ in range(header_row)][-1]
        padded = len(names) > 1 and all(name.startswith(" ") for name in names[1:] if name)
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=padded, strict=True)
        for number, cells in enumerate(rows, header_row + 1):
            yield number, cells
    except csv.Error as error:
        message = coded(
            "unmatched_quotes",
            "The quotes don't match ({cause}). A quoted cell must end with a quote, and a quote inside it is "
            'written twice ("").',
            cause=str(error),
        )
        raise invalid(f"row {number + 1}", message) from error

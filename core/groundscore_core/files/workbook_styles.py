"""Which cells of a sheet have a number format. The loader gives only their values: 0.15 for 15%, and 7 for 007."""

import posixpath
import zipfile
from collections.abc import Callable
from typing import BinaryIO
from xml.parsers import expat

from groundscore_core.files.rows import invalid
from groundscore_core.files.workbook_limits import DAMAGE, place_of
from groundscore_schemas.messages import coded

Attributes = dict[str, str]

# A workbook names these by number alone. Those of dates are left out, since the loader knows them.
_BUILT_IN = {
    "1": "0",
    "2": "0.00",
    "3": "#,##0",
    "4": "#,##0.00",
    "9": "0%",
    "10": "0.00%",
    "11": "0.00E+00",
    "12": "# ?/?",
    "13": "# ??/??",
    "48": "##0.0E+0",
    **dict.fromkeys(("37", "38", "41"), "#,##0;(#,##0)"),
    **dict.fromkeys(("39", "40", "43"), "#,##0.00;(#,##0.00)"),
    **dict.fromkeys(("5", "6", "42"), "$#,##0;($#,##0)"),
    **dict.fromkeys(("7", "8", "44"), "$#,##0.00;($#,##0.00)"),
}


def number_formats(stream: BinaryIO, name: str, sheet: str) -> dict[tuple[int, int], str]:
    """The format of each number that has one, by row and column from 1. Call `check_workbook` first."""
    try:
        with zipfile.ZipFile(stream) as archive:
            styles = _styles(archive) if "xl/styles.xml" in archive.namelist() else {}
            return _formats(archive, _part_of(archive, sheet), styles) if styles else {}
    except DAMAGE as error:
        raise invalid(name, coded("damaged_workbook", "The workbook is damaged: {cause}", cause=str(error))) from error


def _styles(archive: zipfile.ZipFile) -> dict[str, str]:
    codes, numbers = dict(_BUILT_IN), list[str]()
    group = ""

    def visit(tag: str, attributes: Attributes) -> None:
        nonlocal group
        if tag in ("numFmts", "cellStyleXfs", "cellXfs", "dxfs"):
            group = tag
        elif (group, tag) == ("numFmts", "numFmt"):
            codes[attributes["numFmtId"]] = attributes["formatCode"]
        elif (group, tag) == ("cellXfs", "xf"):
            numbers.append(attributes.get("numFmtId", "0"))

    _visit_tags(archive, "xl/styles.xml", visit)
    styles = {str(style): codes.get(number, "General") for style, number in enumerate(numbers)}
    return {style: code for style, code in styles.items() if code.lower() not in ("general", "@", "")}


def _part_of(archive: zipfile.ZipFile, sheet: str) -> str:
    links: dict[str, str] = {}
    targets: dict[str, str] = {}

    def visit(tag: str, attributes: Attributes) -> None:
        if tag == "sheet":
            links[attributes["name"]] = next((link for key, link in attributes.items() if key.endswith(":id")), "")
        elif tag == "Relationship":
            targets[attributes["Id"]] = attributes["Target"]

    _visit_tags(archive, "xl/workbook.xml", visit)
    _visit_tags(archive, "xl/_rels/workbook.xml.rels", visit)
    return posixpath.normpath(posixpath.join("/xl", targets[links[sheet]])).lstrip("/")


def _formats(archive: zipfile.ZipFile, part: str, styles: dict[str, str]) -> dict[tuple[int, int], str]:
    formats: dict[tuple[int, int], str] = {}
    row = column = 0
    code = None

    def visit(tag: str, attributes: Attributes) -> None:
        nonlocal row, column, code
        if tag == "row":
            row, column = int(attributes.get("r", row + 1)), 0
        elif tag == "c":
            row, column = place_of(attributes["r"]) if "r" in attributes else (row, column + 1)
            code = styles.get(attributes.get("s", "0")) if attributes.get("t", "n") == "n" else None
        elif tag == "v" and code:
            formats[row, column] = code

    _visit_tags(archive, part, visit)
    return formats


def _visit_tags(archive: zipfile.ZipFile, part: str, visit: Callable[[str, Attributes], None]) -> None:
    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda tag, attributes: visit(tag.rpartition(":")[2], attributes)
    with archive.open(part) as content:
        parser.ParseFile(content)

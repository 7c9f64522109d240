"""Measures a workbook before it is loaded.

The loader builds the whole rectangle between the outermost cells, and copies a shared string into each cell that uses
it, so a file of a few kilobytes can ask for more memory than any machine has.
"""

import re
import zipfile
import zlib
from collections import Counter
from typing import BinaryIO
from xml.parsers import expat

from groundscore_core.files.rows import invalid
from groundscore_schemas.errors import TooLarge
from groundscore_schemas.messages import coded

UNPACKED_BYTES = 256 * 1024 * 1024
CELLS = 5_000_000
PARTS = 2_000

_TAGS = 10_000_000
_BLOCK_BYTES = 1 << 20
_REFERENCE = re.compile(r"([A-Za-z]{1,3})([0-9]{1,7})")
DAMAGE = (zipfile.BadZipFile, zlib.error, expat.ExpatError, ValueError, LookupError, EOFError, RuntimeError, OSError)


def check_workbook(stream: BinaryIO, name: str) -> None:
    try:
        with zipfile.ZipFile(stream) as archive:
            parts = archive.infolist()
            if "xl/workbook.xml" not in archive.namelist() or "xl/workbook.bin" in archive.namelist():
                message = coded(
                    "not_a_workbook", "This archive is not an XLSX workbook. Save the data as .xlsx or CSV."
                )
                raise invalid(name, message)
            if len(parts) > PARTS or sum(part.file_size for part in parts) > UNPACKED_BYTES:
                message = coded(
                    "workbook_too_large",
                    "{file} unpacks to more than {megabytes} MB or {parts:,} parts. Save the data as CSV or JSONL.",
                    file=name,
                    megabytes=UNPACKED_BYTES >> 20,
                    parts=PARTS,
                )
                raise TooLarge(message)
            if sum(_count_tags(archive, part) for part in parts) > _TAGS:
                message = coded(
                    "too_many_cells", "{file} has too many cells. Save the data as CSV or JSONL.", file=name
                )
                raise TooLarge(message)
            survey = _Survey(name)
            for part in filter(_is_xml, parts):
                survey.read(archive, part)
            survey.check_text()
    except DAMAGE as error:
        raise invalid(name, coded("damaged_workbook", "The workbook is damaged: {cause}", cause=str(error))) from error


def place_of(reference: str) -> tuple[int, int]:
    """The row and the column, from 1, of a cell such as B7."""
    if not (found := _REFERENCE.fullmatch(reference)):
        raise ValueError(f"{reference[:20]!r} names no cell")
    column = 0
    for letter in found[1].upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(found[2]), column


def _is_xml(part: zipfile.ZipInfo) -> bool:
    return part.filename.lower().endswith((".xml", ".rels"))


def _count_tags(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> int:
    if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("it is compressed in a way that no spreadsheet uses")
    tags, tail = 0, b""
    with archive.open(part) as content:
        while block := content.read(_BLOCK_BYTES):
            if _is_xml(part):
                tags += block.count(b"<")
            elif b"sheetData" in tail + block:
                raise ValueError("it has a sheet that is not named .xml")
            tail = block[-8:]
    return tags


class _Survey:
    """Counts the cells and the text that loading a workbook would take."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.cells = 0
        self.string_sizes: list[int] = []
        self.string_uses: Counter[int] = Counter()
        self.row = self.column = self.height = self.width = 0
        self.in_string = self.in_value = self.shared = False
        self.value = ""

    def read(self, archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> None:
        self.row = self.column = self.height = self.width = 0
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = self._text, self._doctype
        with archive.open(part) as content:
            parser.ParseFile(content)
        self.cells += self.height * self.width

    def check_text(self) -> None:
        if sum(size * self.string_uses[index] for index, size in enumerate(self.string_sizes)) > UNPACKED_BYTES:
            message = coded(
                "too_much_cell_text",
                "The cells of {file} hold more than {megabytes} MB of text. Save the data as CSV or JSONL.",
                file=self.name,
                megabytes=UNPACKED_BYTES >> 20,
            )
            raise TooLarge(message)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "c":
            self.row, self.column = place_of(attributes["r"]) if "r" in attributes else (self.row, self.column + 1)
            self.shared = attributes.get("t") == "s"
        elif tag in ("v", "is") and self.column:
            # Cells that have only a style take no room, and often run to the sheet's edge.
            self.in_value, self.value = self.shared, ""
            self._grow()
        elif tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0
        elif tag == "si":
            self.in_string = True
            self.string_sizes.append(0)

    def _grow(self) -> None:
        self.height, self.width = max(self.height, self.row), max(self.width, self.column)
        if self.cells + self.height * self.width > CELLS:
            message = coded(
                "sheet_too_large",
                "A sheet of {file} reaches row {rows:,} and column {columns:,}, past the limit of {limit:,} "
                "cells. Delete stray cells far from the data, or save it as CSV or JSONL.",
                file=self.name,
                rows=self.height,
                columns=self.width,
                limit=CELLS,
            )
            raise TooLarge(message)

    def _text(self, text: str) -> None:
        if self.in_string:
            self.string_sizes[-1] += len(text)
        elif self.in_value:
            self.value += text

    def _end(self, tag: str) -> None:
        if self.in_value:
            self.string_uses[int(self.value or 0)] += 1
            self.in_value = False
        elif self.in_string and tag.rpartition(":")[2] == "si":
            self.in_string = False

    def _doctype(self, *_: object) -> None:
        raise ValueError("it declares a document type")

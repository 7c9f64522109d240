import csv
import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from groundscore_core.files.layout import FileLayout
from groundscore_core.files.records import read_records
from groundscore_core.files.sheets import XLSX_CELL_CHARACTERS, guard, unguard, write_csv, write_xlsx

FORMULAS = ["=1+1", "+1", "- A list item", "@SUM(A1)", "\t=1", " =1", "\n=1", "＝1+1", "{=1+1}", "'=1"]
LAYOUT = FileLayout({"id": (), "claim": ()}, required=("id", "claim"))


def as_csv(names, rows):
    return b"".join(write_csv(names, rows))


def test_csv_has_a_byte_order_mark_and_no_cell_that_starts_a_formula():
    content = as_csv(["=name", "数"], [[text, -1.5] for text in FORMULAS])
    assert content.startswith(b"\xef\xbb\xbf")
    header, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""))
    assert header == ["'=name", "数"]
    assert not [text for text, _ in rows if text.lstrip().startswith(("=", "+", "-", "@", "＝"))]
    assert {number for _, number in rows} == {"-1.5"}


def test_xlsx_holds_no_formula_and_no_link():
    content = write_xlsx(["claim"], [[text] for text in [*FORMULAS, "https://a.example"]], choices={"claim": ["a"]})
    sheet = zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")
    assert b"<f>" not in sheet and b"<f " not in sheet and b"hyperlink" not in sheet
    assert b"<dataValidation " in sheet


@pytest.mark.parametrize("write", [as_csv, write_xlsx])
def test_a_sheet_that_comes_back_reads_as_it_was_written(write):
    claims = [*FORMULAS, "长城，“万里”。", 'Two\nlines, "quoted"', "'Tis so", "007"]
    rows = read_records(io.BytesIO(write(["id", "claim"], list(enumerate(claims)))), "sheet", LAYOUT)
    assert [row.fields["claim"] for row in rows] == claims


def test_text_too_long_for_a_cell_says_that_it_was_cut():
    book = CalamineWorkbook.from_filelike(io.BytesIO(write_xlsx(["claim"], [["x" * 40_000]])))
    _, (cell,) = book.get_sheet_by_index(0).to_python()
    assert len(cell) == XLSX_CELL_CHARACTERS
    assert cell.endswith("[cut to fit the cell]")


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("'=+-@ \t\r\na长", max_size=6))
def test_the_guard_can_always_be_undone(text):
    assert unguard(guard(text)) == text
    assert not guard(text).lstrip().startswith(("=", "+", "-", "@"))

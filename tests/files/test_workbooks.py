import io
import zipfile

import pytest
import xlsxwriter

from groundscore_core.files.batch import read_batch
from groundscore_core.files.workbook_limits import UNPACKED_BYTES
from groundscore_schemas.errors import Invalid, TooLarge


def workbook(*, top=0, left=0, sheets=("Data",), edit=lambda book, sheet: None):
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        book.add_worksheet("Read me").write(0, 0, "Answers are on the next sheet.")
        for name in sheets:
            sheet = book.add_worksheet(name)
            for at, row in enumerate([["answer", "sources"], [f"{name} one", "S1"], [f"{name} two", "S2"]]):
                sheet.write_row(top + at, left, row)
        edit(book, sheet)
    return output


def rewritten(stream, old, new):
    output = io.BytesIO()
    with zipfile.ZipFile(stream) as source, zipfile.ZipFile(output, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return output


def read(stream, **options):
    return list(read_batch(stream, "a.xlsx", **options))


def test_rows_are_numbered_as_the_spreadsheet_shows_them():
    assert [row.location for row in read(workbook(top=40, left=3))] == ["row 42", "row 43"]


def test_two_sheets_of_data_need_a_choice_unless_one_is_hidden():
    with pytest.raises(Invalid, match="'A' and 'B' could each be the data"):
        read(workbook(sheets="AB"))
    assert read(workbook(sheets="AB"), sheet="b")[0].fields["answer"] == "B one"
    assert read(workbook(sheets="AB", edit=lambda _, sheet: sheet.hide()))[0].fields["answer"] == "A one"


def test_merged_sources_hold_for_each_row_and_a_merged_answer_is_refused():
    shared = workbook(top=2, left=1, edit=lambda _, sheet: sheet.merge_range("C4:C5", "Both"))
    assert [row.fields["sources"] for row in read(shared)] == [["Both"], ["Both"]]
    with pytest.raises(Invalid, match="row 2, column 'answer': The cell is merged down to row 3"):
        read(workbook(edit=lambda _, sheet: sheet.merge_range("A2:A3", "One")))


def test_a_formula_gives_its_value_and_a_failed_one_is_named():
    def with_formula(value):
        return workbook(edit=lambda _, sheet: sheet.write_formula("A2", "=B2", None, value))

    assert read(with_formula("S1"))[0].fields["answer"] == "S1"
    with pytest.raises(Invalid, match="row 2, column 'answer': The cell holds the spreadsheet error #REF!"):
        read(with_formula("#REF!"))


def test_a_note_beside_the_table_and_formatting_far_from_it_are_ignored():
    def decorate(book, sheet):
        sheet.write("E2", "check this one")
        sheet.write_blank("XFD1048576", None, book.add_format({"bold": True}))

    assert [row.fields["answer"] for row in read(workbook(edit=decorate))] == ["Data one", "Data two"]


def test_a_huge_sparse_sheet_is_refused():
    with pytest.raises(TooLarge, match="reaches row 1,048,576 and column 16,384"):
        read(workbook(edit=lambda _, sheet: sheet.write("XFD1048576", "x")))


def test_one_long_string_in_many_cells_is_refused():
    with pytest.raises(TooLarge, match="MB of text"):
        read(workbook(edit=lambda _, sheet: sheet.write_column("A4", ["x" * 32_000] * 9_000)))


def test_a_workbook_that_unpacks_past_the_limit_is_refused():
    stream = workbook()
    with zipfile.ZipFile(stream, "a") as archive:
        archive.writestr("xl/media/image1.png", b"")
        archive.getinfo("xl/media/image1.png").file_size = UNPACKED_BYTES
    with pytest.raises(TooLarge, match="unpacks to more than"):
        read(stream)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"<worksheet ", b'<!DOCTYPE x [<!ENTITY a "b">]><worksheet '),
        (b'r="B3"', b'r="B99999999999"'),
        (b"<v>3</v>", b"<v>999</v>"),
        (b"</sheetData>", b""),
        (b"UTF-8", b"unheard-of"),
    ],
)
def test_a_damaged_workbook_is_refused(old, new):
    with pytest.raises(Invalid, match="The workbook is damaged"):
        read(rewritten(workbook(), old, new))


def test_the_sizes_that_a_workbook_claims_are_not_trusted():
    stream = rewritten(workbook(), b'<dimension ref="A1:B3"/>', b'<dimension ref="A1:XFD1048576"/>')
    assert len(read(rewritten(stream, b'uniqueCount="', b'uniqueCount="99999999999'))) == 2


def test_a_time_out_of_range_names_its_row():
    with pytest.raises(Invalid, match="row 3: A cell is formatted as a date or a time"):
        read(workbook(edit=lambda book, sheet: sheet.write("C3", 1e20, book.add_format({"num_format": "[h]:mm"}))))

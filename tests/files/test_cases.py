"""Files that are easy to misread, and the other files of each one's kind."""

import io
import json
from pathlib import Path

import pytest

from groundscore_core.files.batch import read_batch
from groundscore_core.files.number_formats import formatted_number
from groundscore_core.files.preview import preview_rows
from groundscore_schemas.reading import ReadingOptions
from tests.files.saved import as_csv, as_xlsx
from tests.files.test_batch import faults, read
from tests.files.test_workbooks import workbook


def case(name):
    return (Path(__file__).with_name("cases") / name).read_bytes()


def preview(content):
    data = content.encode() if isinstance(content, str) else content
    return preview_rows(read_batch(io.BytesIO(data), "batch"), None, ReadingOptions(), None)


def sources_of(cell, answer):
    return read(as_csv([["answer", "sources"], [answer, cell]]))[0]["sources"]


def test_joined_files_are_read_as_one():
    items = read(case("joined_files.csv"))
    assert (len(items), items[10]["tags"]) == (20, items[0]["tags"])


@pytest.mark.parametrize(
    "content",
    [
        case("joined_other_order.csv"),
        'id,answer,sources\na,One [1].,One.\n\ufeff"ID","Answer","Sources"\nb,Two [1].,Two.\n',
        "id,answer,sources\na,One [1].,One.\n来源,回答,编号\nTwo.,Two [1].,b\n",
        as_xlsx([line.split(",") for line in case("joined_other_order.csv").decode().splitlines()]),
    ],
    ids=["order", "quoted after a mark", "other names", "xlsx"],
)
def test_each_joined_file_follows_its_own_header(content):
    assert read(content) == [
        {"id": "a", "answer": "One [1].", "sources": ["One."]},
        {"id": "b", "answer": "Two [1].", "sources": ["Two."]},
    ]


def test_a_later_header_that_lacks_a_column_is_refused():
    (fault,) = faults("id,answer,sources\na,One.,One.\nid,question,answer\nb,Two?,Two.")
    assert fault.startswith("row 3: This looks like another file's header")


@pytest.mark.parametrize("name", ["numbered_sources.csv", "numbered_sources_one_line.csv"])
def test_numbered_sources_in_one_cell(name):
    counts = preview(case(name)).counts
    assert (counts.sources, counts.citations, counts.unknown_citations) == (2, 2, 0)


@pytest.mark.parametrize(
    "cell",
    [
        "1) It is 2.5 m.\n2) Two.",
        "1. It is 2.5 m. 2. Two.",
        "（1）It is 2.5 m.（2）Two.",
        "1、It is 2.5 m.\r\n2、Two.",
        "1: It is 2.5 m.\n2: Two.",
        "1 - It is 2.5 m.\n2 - Two.",
        "① It is 2.5 m. ② Two.",
        "## Document 1\nIt is 2.5 m.\n\n## Document 2\nTwo.",
        "Sources:\n[1] It is 2.5 m.\n[2] Two.",
        "[1] It is 2.5 m. [2] Two.",
        "[doc1] It is 2.5 m.\n[doc2] Two.",
        "Source 1: It is 2.5 m.\n\nSource 2: Two.",
        "来源1：It is 2.5 m.来源2：Two.",
        "Source #1: It is 2.5 m.\nSource #2: Two.",
        "**Source 1:** It is 2.5 m.\n**Source 2**: Two.",
        "Doc 1 - It is 2.5 m.\nDoc 2 - Two.",
        "- [1] It is 2.5 m.\n- [2] Two.",
        "[^1]: It is 2.5 m.\n[^2]: Two.",
    ],
)
def test_other_ways_to_number_sources(cell):
    assert sources_of(cell, "Two [2].") == [{"text": "It is 2.5 m."}, {"text": "Two."}]


def test_a_list_of_steps_that_is_cited_as_one_source_stays_one_and_the_preview_says_so():
    shown = preview(as_csv([["answer", "sources"], ["Stir it for 2 minutes [1].", "1. Boil it.\n2. Stir it."]]))
    assert [source.excerpt for source in shown.items[0].sources] == ["1. Boil it.\n2. Stir it."]
    assert "number them [1], [2]" in shown.warnings[0]


@pytest.mark.parametrize("cell", ["One.\n\nTwo.", "一、每天开。二、五元。", "<doc id=1>One.</doc><doc id=2>Two.</doc>"])
def test_a_text_that_cannot_be_split_gets_a_warning_if_a_later_source_is_cited(cell):
    def warnings(answer):
        return preview(as_csv([["answer", "sources"], [answer, cell]])).warnings

    assert "could not be split" in " ".join(warnings("One [1]. Two [2]."))
    assert warnings("One [1].") == []


def test_a_reference_inside_a_numbered_passage_does_not_split_it():
    assert sources_of("[1] See [2] for more.", "More [1].") == [{"text": "See [2] for more."}]


def test_passages_after_their_file_names_are_sources():
    shown = preview(case("azure_demo_eval_results.jsonl"))
    assert (shown.counts.sources, shown.counts.citations, shown.counts.unknown_citations) == (4, 3, 0)
    second = shown.items[0].sources[1]
    assert (second.id, second.excerpt) == ("Leave.pdf#page=5", "Unused leave at Hesk expires in March.")


def test_a_record_is_the_text_of_its_source():
    texts = [source["text"] for item in read(case("record_as_source.csv")) for source in item["sources"]]
    assert texts == ['{"price": 5, "name": "kettle"}', '{"title": "kettle", "price": 5}']
    for record in ('{"name": "水壶", "colour": "red"}', '{"stock": {"north": 2}}'):
        assert sources_of(record, "A [1].") == sources_of(f"[{record}]", "A [1].") == [{"text": record}]
        assert sources_of(f'[{{"id": "k", "content": {record}}}]', "A [k].") == [{"id": "k", "text": record}]


def test_passages_by_id_and_sources_without_text_are_no_records():
    assert sources_of('{"faq": "A", "terms": "B"}', "A [faq].")[1] == {"id": "terms", "text": "B"}
    for source in ({"id": "d1", "score": 0.9}, {"url": "https://a.example", "date": "today"}):
        assert sources_of(json.dumps([source]), "A [1].") == [source]


def test_cells_that_are_json_strings_are_decoded():
    shown = preview(case("langfuse_double_encoded.csv"))
    assert [item.question for item in shown.items] == ["书店几点开门？", "Hours?", "Sauna?"]
    assert shown.items[1].answer == "It opens at seven [1].\nIt costs four euros [2]."
    assert [item.refusal for item in shown.items] == [None, None, "whole"]
    assert read(as_csv([["answer", "sources"], ['"A quotation."', "S"]]))[0]["answer"] == '"A quotation."'


def test_an_unknown_source_is_no_refusal_and_is_not_cut():
    shown = preview(case("source_unknown.csv"))
    assert shown.counts.refusals == 0
    assert [item.statements[0].text.count("Source: Unknown") for item in shown.items] == [1, 1, 1, 1]


def test_a_comma_in_a_tags_value_belongs_to_it():
    assert read(case("comma_in_tag.csv"))[0]["tags"] == {"customer": "Smith, John", "risk": "high"}
    cell = "new, old, sum=1,000, 客户：张三，李四, at=Monday, 10:30"
    (item,) = read(as_csv([["answer", "sources", "tags"], ["A", "S", cell]]))
    assert item["tags"] == {"new": True, "old": True, "sum": "1,000", "客户": "张三，李四", "at": "Monday, 10:30"}


def test_numbers_are_read_as_excel_shows_them():
    first, second = read(case("formatted_cells.xlsx"))
    assert (first["id"], first["sources"], first["tags"]) == ("007", ["15%"], {"share": "50%"})
    assert (second["answer"], second["tags"]) == ("$1,234.50", {"share": "1"})


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.12345, "0.00%", "12.35%"),
        (2.5, "0", "3"),
        (0.5, "#.0#", ".5"),
        (-1234.5, "#,##0.00", "-1,234.50"),
        (-1234.5, "#,##0.00_);[Red]\\(#,##0.00\\)", "(1,234.50)"),
        (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
        (0.0, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"_);_(@_)', "$-"),
        (2_500_000.0, '0.0,,"M"', "2.5M"),
        (12.0, 'General" kg"', "12 kg"),
        (0.5, "# ?/?", None),
        (12345.0, "0.00E+00", None),
        (5.0, "[>9]0.0;0", None),
        (5.0, ";;;", None),
    ],
)
def test_number_formats(value, code, shown):
    assert formatted_number(value, code) == shown


def test_a_format_that_cannot_be_followed_names_its_cell_if_that_is_read():
    def with_fraction(cell):
        stream = workbook(
            top=1, left=2, edit=lambda book, sheet: sheet.write(cell, 0.5, book.add_format({"num_format": 12}))
        )
        return stream.getvalue()

    assert faults(with_fraction("D4"))[0].startswith("row 4, column 'sources': The number format '# ?/?'")
    assert len(read(with_fraction("F4"))) == 2


def test_a_cell_that_excel_cut_is_named():
    (fault,) = faults(case("cut_by_excel.xlsx"))
    assert fault.startswith("row 2, column 'sources': The text was cut at Excel's limit of 32,767 characters")
    assert "32,767" in preview("answer,sources\nIt is tall [1].," + "x" * 32_767).warnings[0]


@pytest.mark.parametrize(("counted", "saved"), [("\r\n", "\r\n"), ("\n", "\r\n"), ("\n", "\n"), ("\r", "\r")])
@pytest.mark.parametrize(
    "lines", [["It opens at nine.", "It is free.", "Dogs may come."], ["九点开门。", "免费。", "可以带狗。"]]
)
def test_a_line_break_in_a_cell_leaves_spans_on_their_words(lines, counted, saved):
    answer = counted.join(lines)
    spans = [{"start": answer.index(line), "end": answer.index(line) + len(line), "source_id": "1"} for line in lines]
    rows = [["answer", "sources", "citations"], [saved.join(lines), "S", json.dumps(spans)]]
    (item,) = read(as_csv(rows, lineterminator="\r\n"))
    assert [item["answer"][span["start"] : span["end"]] for span in item["citations"]] == lines

import json

import pytest

from tests.files.saved import as_csv
from tests.files.test_batch import faults, read

RECORD = {"input": {"q": "Q?", "team": "red"}, "output": {"texts": ["B", "A [1]."], "docs": [{"page_content": "S"}]}}
COLUMNS = {"question": "input.q", "answer": "output.texts.-1", "sources": "output.docs", "tags.team": "Input.team"}
CELLS = [json.dumps(value) for value in RECORD.values()]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORD),
        json.dumps({"data": [RECORD]}),
        json.dumps(dict(zip(RECORD, CELLS, strict=True))),
        json.dumps({name: [value] for name, value in RECORD.items()}),
        json.dumps({name: {"0": value} for name, value in RECORD.items()}),
        as_csv([["Export"], list(RECORD), CELLS]),
        as_csv([list(RECORD), list(map(json.dumps, CELLS))]),
        as_csv([list(RECORD), list(map(repr, RECORD.values()))]),
    ],
    ids=["JSONL", "JSON", "JSON in strings", "lists", "pandas", "CSV", "encoded twice", "Python"],
)
def test_a_mapping_reaches_into_fields(content):
    expected = {"question": "Q?", "answer": "A [1].", "sources": [{"text": "S"}], "tags": {"team": "red"}}
    assert read(content, columns=COLUMNS) == [expected]


def test_a_lone_record_of_one_object_is_no_table():
    columns = {"answer": "output.texts[0]", "sources": "output.docs"}
    assert read(json.dumps({"output": RECORD["output"]}), columns=columns)[0]["answer"] == "B"


def test_a_header_that_is_spelled_like_the_path_comes_first():
    content = as_csv([["output", "output.answer", "sources"], ['{"answer": "B"}', "A", "S"]])
    assert read(content, columns={"answer": "output.answer"})[0]["answer"] == "A"


def test_an_optional_field_may_be_missing_from_some_rows():
    lines = "\n".join(map(json.dumps, [RECORD | {"input": {}}, RECORD]))
    assert [item.get("question") for item in read(lines, columns=COLUMNS)] == [None, "Q?"]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"answer": "output.text"}, "line 1, field 'output.text': There is no 'text'; found 'texts', 'docs'."),
        ({"answer": "output.texts.2"}, "line 1, field 'output.texts.2': There is no '2' in a list of 2."),
        ({"answer": "input.q.text"}, "line 1, field 'input.q.text': Expected an object or a list that holds 'text'."),
        ({"answer": "result.text"}, "line 1: No column for 'result.text'"),
        ({"question": "input.query"}, "column mapping: No record has the field 'input.query'"),
    ],
)
def test_a_path_that_leads_nowhere_is_refused(columns, message):
    (fault,) = faults(json.dumps(RECORD), columns=COLUMNS | columns)
    assert fault.startswith(message)

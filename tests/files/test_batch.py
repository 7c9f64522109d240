import io
import json
import tracemalloc
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundscore_core.files.batch import read_batch
from groundscore_schemas.errors import GroundscoreError, Invalid
from tests.files.saved import SAVED, as_csv


def read(content, name="batch", columns=None, **options):
    data = content.encode() if isinstance(content, str) else content
    return [row.fields for row in read_batch(io.BytesIO(data), name, columns, **options)]


def faults(content, **options):
    with pytest.raises(Invalid) as caught:
        read(content, **options)
    return [f"{fault.location}: {fault.message}" for fault in caught.value.faults]


def sources_of(cell, header="sources"):
    return read(as_csv([["answer", header], ["A [1].", cell]]))[0]["sources"]


@pytest.mark.parametrize("way", SAVED)
def test_a_batch_reads_the_same_however_it_was_saved(way):
    items, content = SAVED[way]
    assert read(content) == items


@pytest.mark.parametrize(("text", "encoding"), [("长城全长两万多公里。", "utf-8"), ("It’s a café.", "cp1252")])
def test_the_encoding_is_found_though_the_file_starts_with_plain_ascii(text, encoding):
    rows = [["answer", "sources"], *[["Plain words [1].", "Plain words. " * 100]] * 300, [text, text]]
    assert read(as_csv(rows).encode(encoding))[-1]["answer"] == text


EXPECTED = {"question": "Q?", "answer": "A [1].", "sources": ["S"], "reference": "R"}
OLD_RAGAS = {"question": "Q?", "answer": "A [1].", "contexts": ["S"], "ground_truth": "R"}


@pytest.mark.parametrize(
    "document",
    [
        [OLD_RAGAS],
        {name: [value] for name, value in OLD_RAGAS.items()},
        {name: {"0": value} for name, value in OLD_RAGAS.items()},
        {"user_input": "Q?", "response": "A [1].", "retrieved_contexts": ["S"], "reference": "R"},
        {"testCases": [{"input": "Q?", "actualOutput": "A [1].", "retrievalContext": ["S"], "expectedOutput": "R"}]},
        {"items": [{"问题": "Q?", "回答（必填）": "A [1].", "来源": ["S"], "参考答案": ["R"], "id": float("nan")}]},
    ],
)
def test_other_tools_field_names(document):
    assert read(json.dumps(document)) == read(json.dumps(document, indent=2)) == [EXPECTED]


def test_alce_scores_output_and_cites_docs_by_position():
    record = {"question": "Q?", "answer": "R", "output": "A [1].", "docs": [{"id": "66", "title": "T", "text": "S"}]}
    assert read(json.dumps({"args": {}, "data": [record]})) == [
        EXPECTED | {"sources": [{"title": "T", "text": "S", "url": None}]}
    ]


def test_deepeval_prefers_what_was_retrieved_and_splits_it_at_bars():
    (item,) = read("actual_output,context,retrieval_context\nA,Ideal,One|Two")
    assert item == {"answer": "A", "sources": ["One", "Two"], "context": "Ideal"}


def test_ragas_context_ids_become_source_ids():
    (item,) = read('{"response": "A", "retrieved_contexts": ["S"], "retrieved_context_ids": ["d7"]}')
    assert item["sources"] == [{"id": "d7", "text": "S"}]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ('["a", "b"]', ["a", "b"]),
        ("['a', \"it's\"]", ["a", "it's"]),
        ("['a b' 'c'\n 'd']", ["a b", "c", "d"]),
        ("[{'page_content': 'a', 'link': None}\n {'text': 'b'}]", [{"text": "a", "url": None}, {"text": "b"}]),
        ('{"d1": "a"}', [{"id": "d1", "text": "a"}]),
        ("One passage, with a | and [1] in it.", ["One passage, with a | and [1] in it."]),
        ("[Editor's note] A passage.", ["[Editor's note] A passage."]),
        ("[1] One.\n[2] Two.", [{"text": "One."}, {"text": "Two."}]),
        ("【1】一\n【3】三", [{"id": "1", "text": "一"}, {"id": "3", "text": "三"}]),
        ("https://a.example/x,y; https://b.example", [{"url": "https://a.example/x,y"}, {"url": "https://b.example"}]),
        ("", []),
        ("[]", []),
    ],
)
def test_sources_in_one_cell(cell, expected):
    assert sources_of(cell) == expected


def test_a_blank_source_column_does_not_renumber_the_next():
    (item,) = read("answer,Source 1,来源2,source_3,source_3_url\nA [3].,a,,c,https://c.example")
    assert item["sources"] == [{"id": "1", "text": "a"}, {"id": "3", "text": "c", "url": "https://c.example"}]


def test_flags_tags_and_ids_in_cells():
    (item,) = read("id,answer,sources,Should Abstain,tags,tag:Risk\n7.0,A,S,是,type=multi-hop; new,high")
    assert (item["id"], item["should_abstain"]) == ("7", True)
    assert item["tags"] == {"type": "multi-hop", "new": True, "Risk": "high"}


@pytest.mark.parametrize("header", ["Abstained", "已拒答", "實際拒答"])
def test_abstained_is_a_flag_that_may_be_blank(header):
    items = read(f"answer,sources,应拒答,{header}\nA,S,否,是\nA,S,是,no\nA,S,是,")
    assert [item.get("abstained") for item in items] == [True, False, None]


def test_the_rule_of_a_markdown_table_is_no_item():
    (item,) = read("| answer | sources |\n|:--|---|\n| A [1]. | S |\n")
    assert item["sources"] == ["S"]


def test_langchains_metadata_names_a_source():
    documents = [{"page_content": "S", "metadata": {"source": name}} for name in ("a.pdf", "https://a.example")]
    (item,) = read(json.dumps({"answer": "A [a.pdf].", "source_documents": documents}))
    assert (item["sources"][0]["title"], item["sources"][1]["url"]) == ("a.pdf", "https://a.example")


def test_tags_in_json_may_be_fractions_or_missing():
    (item,) = read('{"answer": "A", "sources": [], "tags": {"temperature": 0.7, "team": null, "risk": NaN}}')
    assert item["tags"] == {"temperature": "0.7"}


def test_a_header_in_capitals_names_the_same_tag():
    assert read("ANSWER,SOURCES,TAG:RISK\nA,S,high")[0]["tags"] == {"risk": "high"}


def test_a_mapping_overrules_the_usual_names():
    columns = {"answer": "bot says", "reference": "answer", "source_1": "Evidence", "tags.team": "Team"}
    assert read("answer,Bot Says,Evidence,Team\nR,A,S,red", columns=columns) == [
        {"answer": "A", "reference": "R", "sources": [{"text": "S"}], "tags": {"team": "red"}}
    ]


def test_a_blank_answer_is_an_item():
    assert read("id,answer,sources\na1,,") == [{"id": "a1", "answer": "", "sources": []}]


def test_responses_are_left_for_their_reader():
    bare = {"id": "resp_1", "output": [], "input": "x", "text": {}}
    assert read(json.dumps(bare), format="openai") == [bare]
    sheet = as_csv([["Question", "Response", "source_1"], ["Q?", json.dumps(bare), "S"]])
    assert read(sheet, format="openai") == [{"question": "Q?", "response": bare, "sources": [{"text": "S"}]}]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Report\nreply;sources\nA;S", "row 2: No column for 'answer'; found 'reply', 'sources'"),
        ("answer,generated_answer,contexts\nA,B,S", "row 1: 'answer' and 'generated_answer' could each be the answer"),
        ("answer,output,contexts\nA,B,S", "row 2, column 'answer': This or 'output' could be the answer"),
        ("answer,sources,Answer\nA,S,B", "row 1: 'answer' and 'Answer' could each be the answer"),
        ("answer,sources\nA,S\nYes, it is,S", "row 3: The header has 2 cells, but this row has 3"),
        ("answer,sources,id\nA,S,1\nYes, it is,S,", "row 3: The header has 3 cells, but this row has 4"),
        ("answer,source_1\nA,Line one\nline two", "row 3: The header has 2 cells, but this row has 1"),
        ('answer,sources\nA,S\n"B,S\nC,S', "row 3: The quotes don't match"),
        ("回答,来源\nA,\"['a', 'b\"", "row 2, column '来源': The cell starts like a list"),
        (as_csv([["answer", "sources"], ["A", '["' + "x" * 32765]]), "row 2, column 'sources': The spreadsheet cut"),
        ("answer,sources\n#NAME?,S", "row 2, column 'answer': The cell holds the spreadsheet error #NAME?"),
        ("answer,sources,应拒答\nA,S,maybe", "row 2, column '应拒答': Expected true or false"),
        ("id,answer,sources\n1,A,S\nTotal,,", "row 3, column 'answer': The row has no answer, sources or question"),
        ("id,answer,sources\n-,,\n1,A,S", "row 2, column 'answer': The row has no answer, sources or question"),
        ('{"answer": "A", "sources": []}\n\n{"answer": ', "line 3: Not valid JSON"),
        ('[{"answer": "A", "sources": []},\n]', "line 2: Not valid JSON: A comma stands before the closing bracket"),
        ('[{"answer": "A", "sources": []}, 7]', "item 2: Expected a JSON object"),
        ('{"response": {}, "sources": []}', "line 1, field 'response': Expected text, got an object. For a provider's"),
        ('{"a":' * 100_000, "line 1: The JSON is nested too deeply"),
        ("answer,sources\n", "batch: The file holds no rows of data"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "batch: This is not a JSONL, JSON, CSV, TSV or XLSX file"),
        (b"\xd0\xcf\x11\xe0", "batch: This is an old .xls workbook"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_an_error_names_the_place_and_the_cause(content, message):
    (fault,) = faults(content)
    assert fault.startswith(message)


def test_one_error_names_every_bad_row():
    found = faults("answer,sources,should_abstain\nA,S,x\nA,S,no\nA,S,z\nA,S,no,extra")
    assert [fault.split(":")[0].split(",")[0] for fault in found] == ["row 2", "row 4", "row 5"]


@pytest.mark.parametrize("content", ["answer,sources\nA,S", '{"answer": "A", "sources": []}'])
def test_a_mapping_to_a_column_that_is_not_there_is_refused(content):
    assert "'Prompt'" in faults(content, columns={"question": "Prompt"})[0]


def test_jsonl_is_read_a_line_at_a_time():
    stream = io.BytesIO(f'{{"answer": "长 [1]", "sources": ["{"x" * 4000}"]}}\n'.encode() * 4000)
    read("answer,sources\n长,S")
    tracemalloc.start()
    count = sum(1 for _ in read_batch(stream, "big.jsonl", encoding="utf-8"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 4000
    assert peak < len(stream.getvalue()) / 5


@pytest.mark.filterwarnings("ignore:invalid escape sequence")
@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.sampled_from(sorted(SAVED)), st.data())
def test_a_damaged_file_is_read_or_refused(way, data):
    content = SAVED[way][1]
    start = data.draw(st.integers(0, len(content)))
    patch = data.draw(st.binary(max_size=4) | st.text("\"',;[]{}\n\r\\\x00", max_size=4).map(str.encode))
    with suppress(GroundscoreError):
        items = read(content[:start] + patch + content[start + data.draw(st.integers(0, 4)) :])
        assert all("answer" in item and "sources" in item for item in items)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.text(max_size=20), min_size=1, max_size=4), st.sampled_from([json.dumps, repr, ascii]))
def test_any_list_of_passages_survives_a_cell(passages, write):
    assert (
        read(b"\xef\xbb\xbf" + as_csv([["answer", "sources"], ["A", write(passages)]]).encode())[0]["sources"]
        == passages
    )


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"columns": list(EXPECTED), "index": [0], "data": [list(EXPECTED.values())]}),
        json.dumps({"0": EXPECTED}),
        "問題,回答,參考資料,標準答案\nQ?,A [1].,S,R",
    ],
    ids=["pandas split", "pandas index", "Traditional headers"],
)
def test_other_shapes_of_table(content):
    assert read(content) == [EXPECTED]


def test_printed_objects_are_passages_and_are_never_run():
    assert sources_of("[np.str_('a'), np.str_('b')]") == ["a", "b"]
    assert sources_of("[Document(metadata={}, page_content='a')]") == [{"text": "a"}]
    with pytest.raises(Invalid, match="not valid JSON or Python"):
        sources_of("[Document(page_content=str(1))]")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_english_with_a_few_curly_quotes_keeps_them(encoding):
    answer = "The sign at the gate says “free” in large red letters [1]."
    rows = [["answer", "sources"], *[[answer, "Entry to the park is free."]] * 20]
    assert read(as_csv(rows).encode(encoding))[-1]["answer"] == answer

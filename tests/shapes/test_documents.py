import json
from pathlib import Path

import pytest

from groundscore_core.intake import admit
from groundscore_core.reading.answer import read_answer
from groundscore_schemas.errors import Invalid
from groundscore_schemas.items import Source
from groundscore_schemas.reading import ReadingOptions

FRAMEWORKS = json.loads(Path(__file__).with_name("frameworks.json").read_text())
TEXT = "The ferry leaves every forty minutes."
UUID = "3f2b8c1e-0a55-4f0e-9d57-6a1c0e7b9d42"
DOCUMENTS = FRAMEWORKS["documents"] | {
    "langchain with a score": [FRAMEWORKS["documents"]["langchain model_dump"], 0.8],
    "openinference": {"document.content": TEXT, "document.id": UUID, "document.metadata": '{"source": "ferry.pdf"}'},
    "openinference nested": {"document": {"content": TEXT, "score": 0.8, "name": "ferry.pdf"}},
    "vector store": {"id": UUID, "score": 0.8, "metadata": {"text": TEXT, "file": "ferry.pdf"}},
}


def item_of(sources, answer="It leaves often [1]."):
    return admit([{"answer": answer, "sources": sources}]).items[0]


def cited(sources, answer):
    return [citation.sources for citation in read_answer(item_of(sources, answer), ReadingOptions()).citations()]


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_frameworks_document_has_its_text_and_is_cited_by_number_or_file(name):
    batch = admit([{"answer": "", "sources": [DOCUMENTS[name]]}])
    assert ([source.text for source in batch.items[0].sources], batch.warnings) == ([TEXT], [])
    for marker, position in (("[1]", 0), ("[doc1]", 0), ("[Source 1]", 0), ("[ferry.pdf]", 0), ("[2]", 1)):
        assert cited([DOCUMENTS[name], "Other."], f"It leaves often {marker}.") == [(position,)], marker
    assert cited([DOCUMENTS[name]], "It leaves often [2].") == [()]


@pytest.mark.parametrize("name", DOCUMENTS)
def test_one_document_need_not_be_in_a_list(name):
    if isinstance(DOCUMENTS[name], dict):
        assert item_of(DOCUMENTS[name]).sources == item_of([DOCUMENTS[name]]).sources


@pytest.mark.parametrize(
    ("ids", "marker", "expected"),
    [
        (["doc_7", "doc_9"], "[doc_9]", [(1,)]),
        (["doc_7", "doc_9"], "[1]", [(0,)]),
        ([17, 42], "[42]", [(1,)]),
        ([17, 42], "[42][43]", [(1,), ()]),
        ([2, 1], "[1]", [(0,)]),
        ([UUID, UUID[::-1]], f"[{UUID}]", [(0,)]),
    ],
)
def test_an_id_in_the_metadata_counts_only_if_the_answer_cites_by_it(ids, marker, expected):
    documents = [{"page_content": TEXT, "metadata": {"chunk_id": id}} for id in ids]
    assert cited(documents, f"It leaves often {marker}.") == expected


def test_the_title_is_the_name_that_the_answer_uses():
    metadata = {"source": "a/ferry.pdf", "title": "Winter Timetable", "url": "https://a.example/f"}
    document = {"page_content": TEXT, "metadata": metadata}
    assert item_of([document]).sources == [Source("1", TEXT, "https://a.example/f", "a/ferry.pdf", numbered=True)]
    assert cited([document], "It leaves often [Winter Timetable].") == [(0,)]


@pytest.mark.parametrize(
    "record",
    [
        {"summary": TEXT},
        {"url": "https://a.example", "summary": TEXT},
        {"id": "a", "score": 0.9, "payload": {"answer": TEXT}},
        {"id": "a", "metadata": {"summary": TEXT}},
        {"source": TEXT},
        {"type": "kettle", "year": 2020},
        {"node": {"name": "kettle"}, "price": 5},
    ],
)
def test_an_object_with_no_known_text_is_a_record(record):
    assert item_of([record]).sources[0].text == json.dumps(record)


@pytest.mark.parametrize(
    "source", [{}, {"id": "a", "title": "T", "url": "https://a.example"}, {"id": "a", "score": 0.9}, {"text": None}]
)
def test_a_source_that_is_only_named_has_no_text(source):
    assert item_of([source]).sources[0].text is None


@pytest.mark.parametrize("source", [{"text": None, "content": TEXT}, {"text": "", "body": TEXT}, {"content": [TEXT]}])
def test_text_is_found_beside_an_empty_field_or_in_a_list(source):
    assert item_of([source]).sources[0].text == TEXT


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ({"page_content": 7}, r"sources\[0\].text: Expected `str"),
        ({"lc": 1, "type": "not_implemented", "id": ["x"], "repr": "x"}, "LangChain could not serialise"),
    ],
)
def test_a_document_that_cannot_be_read_is_refused(source, cause):
    with pytest.raises(Invalid, match=cause):
        item_of([source])

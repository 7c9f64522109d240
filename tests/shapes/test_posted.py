"""Posted JSON is read as a file's records are."""

import io
import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundscore_core import intake
from groundscore_core.files.batch import read_batch
from groundscore_core.intake import admit
from groundscore_schemas.errors import Invalid
from groundscore_schemas.items import Item, Source
from groundscore_schemas.messages import texts_of
from tests.shapes.test_documents import DOCUMENTS, TEXT
from tests.shapes.test_messages import ASKED, CHATS, SAID

RECORDS = [
    {"question": ASKED, "answer": SAID, "contexts": [TEXT], "ground_truth": "R"},
    {"user_input": ASKED, "response": SAID, "retrieved_contexts": [TEXT], "retrieved_context_ids": ["d1"]},
    {"input": ASKED, "actualOutput": SAID, "retrievalContext": f"{TEXT}|Two.", "expectedOutput": "R"},
    {"question": ASKED, "answer": "R", "output": SAID, "docs": [{"id": "66", "title": "T", "text": TEXT}]},
    {"问题": ASKED, "回答": SAID, "来源1": TEXT, "应拒答": "否", "tag:risk": "high"},
    {"question": ASKED, "answer": SAID, "sources": f"[1] {TEXT}\n[2] Two.", "tags": "risk=high", "id": 7.0},
    {"messages": CHATS["langchain dumpd"], "source_documents": list(DOCUMENTS.values())},
]


def from_file(record):
    return admit(row.fields for row in read_batch(io.BytesIO(json.dumps([record]).encode()), "batch.json"))


def faults(record):
    with pytest.raises(Invalid) as caught:
        admit([record])
    return [f"{fault.location}: {fault.message}" for fault in caught.value.faults]


@pytest.mark.parametrize("record", RECORDS)
def test_a_record_is_the_same_item_in_a_file_and_posted(record):
    batch = admit([record])
    assert batch == from_file(record)
    assert (batch.items[0].question, batch.items[0].answer, batch.items[0].sources[0].text) == (ASKED, SAID, TEXT)
    assert batch.warnings == []


def test_our_own_shape_is_never_reshaped(monkeypatch):
    monkeypatch.delattr(intake, "read_posted")
    source = {"text": TEXT, "score": 0.9, "content": "Other.", "metadata": {"source": "a.pdf"}}
    batch = admit([{"answer": SAID, "sources": [source, {"url": "u"}], "input": {}, "output": "B", "source_1": "C"}])
    sources = [Source("1", TEXT, numbered=True), Source("2", url="u", numbered=True)]
    assert batch.items == [Item("item-1", SAID, sources)]
    assert len(batch.warnings) == 6


def test_other_names_stay_unread_beside_ours_whatever_the_sources_are():
    batch = admit([{"answer": SAID, "sources": [{"page_content": TEXT}], "query": {"sql": 1}}])
    assert (batch.items[0].question, texts_of(batch.warnings)) == (None, ["Ignored the unknown field 'query'."])


def test_a_fault_names_the_field_as_it_was_posted():
    assert faults({"response": 1, "contexts": [{"text": 2}]}) == [
        "items[0].response: Expected `str`, got `int`",
        "items[0].contexts[0].text: Expected `str | null`, got `int`",
    ]
    assert faults({"response": SAID}) == ["items[0].sources: This field is required"]
    assert faults({"response": SAID, "prediction": SAID, "docs": []})[0].startswith("items[0]: 'response' and 'pred")
    assert "length <= 200" in faults({"response": SAID, "contexts": [{"page_content": ""}] * 201})[0]


def test_a_doubt_about_the_sources_is_a_warning():
    assert "could not be split" in admit([{"answer": "It is so [2].", "sources": "One.\n\nTwo."}]).warnings[0].text


@pytest.mark.parametrize("names", [("question", "sources"), ("user_input", "contexts")])
def test_a_providers_response_takes_documents_and_messages_beside_it(names):
    block = {"type": "text", "text": "Often.", "citations": [{"document_index": 0, "cited_text": "forty"}]}
    beside = dict(zip(names, (CHATS["haystack"], [DOCUMENTS["llamaindex scored to_dict"]]), strict=True))
    (item,) = admit([{"response": {"content": [block]}, **beside}], response_format="anthropic").items
    assert (item.question, item.sources[0].text, item.citations[0].source_id) == (ASKED, TEXT, item.sources[0].id)


def test_runs_parts_and_monitors_take_the_same_items(api):
    record = {"messages": CHATS["anthropic"], "contexts": [DOCUMENTS["langchain dumpd"]]}
    assert api.post("/v1/preview", json={"items": [record]}).json()["items"][0]["question"] == ASKED
    run = api.post("/v1/runs", json={"judge": "rule", "items": [record], "open": True}).json()["id"]
    api.post(f"/v1/runs/{run}/items", json={"items": [record]}).raise_for_status()
    api.wait(run)
    precision = api.get(f"/v1/runs/{run}/scorecard").json()["citation_support"]["precision"]
    assert (precision["numerator"], precision["denominator"]) == (2, 2)
    monitor = {"name": "live", "judge": "rule", "thresholds": {"faithfulness": 0.5}}
    api.post("/v1/monitors", json=monitor).raise_for_status()
    api.post("/v1/monitors/live/answers", json={"items": [record]}).raise_for_status()


NAMES = (
    "answer sources contexts output docs question messages citations tags id text content page_content metadata node "
    "document kwargs lc id_ source url role type user ai constructor parts data message text_resource [1] {"
)
WORDS = st.sampled_from(NAMES.split())
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 3) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=6,
)


def damaged(value, data):
    """`value` with one of its parts replaced, or with one more field."""
    if isinstance(value, dict) and data.draw(st.integers(0, 5)):
        name = data.draw(st.sampled_from([*value] or ["id"]) | WORDS)
        return value | {name: damaged(value.get(name), data)}
    if isinstance(value, list) and value and data.draw(st.integers(0, 5)):
        at = data.draw(st.integers(0, len(value) - 1))
        return [*value[:at], damaged(value[at], data), *value[at + 1 :]]
    return data.draw(VALUES)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.sampled_from(sorted(CHATS)), st.sampled_from(sorted(DOCUMENTS)), st.data())
def test_a_damaged_item_is_refused_or_read_as_in_a_file(chat, document, data):
    record = damaged({"response": CHATS[chat], "contexts": [DOCUMENTS[document]]}, data)
    posted = in_file = None
    with suppress(Invalid):
        posted = admit([json.dumps(record).encode()]).items
    with suppress(Invalid):
        in_file = from_file(record).items
    assert posted == in_file or {"answer", "sources"} <= record.keys()

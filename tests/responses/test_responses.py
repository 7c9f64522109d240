"""OpenAI's and Anthropic's payloads are built with their SDKs' types. The others are plain data in `payloads`."""

import copy
import json
from contextlib import suppress
from typing import get_args

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundscore_core.intake import admit
from groundscore_core.reading.answer import read_answer
from groundscore_core.responses import READERS, from_response
from groundscore_schemas.errors import Invalid
from groundscore_schemas.items import PostedItem
from groundscore_schemas.reading import ReadingOptions
from groundscore_schemas.responses import ResponseFormat
from tests.responses import payloads
from tests.responses.payloads import FIRST, SECOND, TOWER_URL, WALL_URL


def read(format, response, **fields):
    return msgspec.convert(from_response(format, {"response": response, **fields}), PostedItem)


def cited(item):
    sources = {source.id: source for source in item.sources}
    return [(item.answer[span.start : span.end], sources[span.source_id]) for span in item.citations]


def cited_texts(item):
    return [(span, source.text) for span, source in cited(item)]


def test_a_response_cites_all_the_supplied_chunks_of_the_id_that_it_names():
    chunks = [{"id": "doc_1", "text": "A"}, {"id": "faq", "text": "B"}, {"id": "doc_1", "text": "C"}]
    item = read("cohere", payloads.cohere_v1() | {"documents": []}, sources=chunks)
    assert {source.text for source in item.sources if source.id == item.citations[0].source_id} == {"A", "C"}


def test_every_format_has_a_reader_and_a_payload():
    assert set(READERS) == set(get_args(ResponseFormat)) == set(payloads.ALL)


def test_openai_links_after_the_full_stop_cite_the_sentence_before():
    item = read("openai", payloads.openai_web(), sources=[{"url": WALL_URL, "text": "Wall page"}])
    assert item.answer.startswith(FIRST)
    first_stop = len(FIRST) - 1
    assert [(span.start, span.end) for span in item.citations[:2]] == [(first_stop, first_stop + 1)] * 2
    assert cited_texts(item) == [("。", "Wall page"), ("。", None), (".", None)]


def test_openai_file_citations_are_points_within_their_own_part():
    item = read("openai", payloads.openai_files())
    assert item.answer == f"{FIRST}\n\n{SECOND}"
    assert [(span.end, span.source_id) for span in item.citations] == [
        (len(FIRST), "file-wall"),
        (len(item.answer), "file-tower"),
    ]
    assert [source.text for source in item.sources] == ["Chunk one\n\nChunk two", None]


@pytest.mark.parametrize("name", [{"id": "file-tower"}, {"id": "tower.pdf"}, {"title": "tower.pdf"}])
def test_a_file_takes_supplied_text_by_id_or_name(name):
    item = read("openai", payloads.openai_files(), sources=[{**name, "text": "Tower file"}])
    assert [source.text for source in item.sources] == ["Chunk one\n\nChunk two", "Tower file"]


def test_text_that_could_belong_to_any_source_is_refused():
    with pytest.raises(Invalid, match="Source 1 needs an id, url or title"):
        read("openai", payloads.openai_web(), sources=["Which page is this?"])


def test_anthropic_blocks_are_spans_and_documents_count_from_zero():
    item = read("anthropic", payloads.anthropic(), sources=["Unused", "The whole document"])
    assert item.answer == f"据资料，{FIRST} {SECOND}"
    assert cited_texts(item) == [(FIRST, "The whole document"), (SECOND, "Quoted from the web")]
    assert [source.text for source in item.sources][:2] == ["Unused", "The whole document"]


def test_anthropic_quotes_stand_in_for_a_document_that_is_not_supplied():
    assert cited_texts(read("anthropic", payloads.anthropic()))[0] == (FIRST, "Quote one\n\nQuote two")


@pytest.mark.parametrize("quoted", [True, False])
def test_gemini_offsets_are_bytes(quoted):
    response = payloads.gemini()
    if not quoted:
        for support in response["candidates"][0]["groundingMetadata"]["groundingSupports"]:
            del support["segment"]["text"]
    item = read("gemini", response, sources=[{"title": "wall.example", "text": "Wall page"}])
    assert item.answer == f"{FIRST} {SECOND}"
    assert cited_texts(item) == [(FIRST, "Wall page"), (SECOND, "Tower chunk")]


def test_cohere_spans_follow_their_text_and_skip_the_thinking():
    response = payloads.cohere()
    assert cited_texts(read("cohere", response)) == [("两万多公里", "Wall chunk"), ("330 m", "Tower chunk")]
    response["message"]["citations"][1]["start"] += 3
    assert cited_texts(read("cohere", response))[1] == ("330 m", "Tower chunk")
    response["message"]["citations"][1]["text"] = "450 m"
    with pytest.raises(Invalid, match="'450 m' is not in the answer"):
        read("cohere", response)


def test_cohere_v1_keeps_the_documents_that_it_did_not_cite():
    item = read("cohere", payloads.cohere_v1())
    assert cited_texts(item) == [("330 m", "Tower chunk")]
    assert [source.id for source in item.sources] == ["doc_0", "doc_1"]


def test_perplexity_numbers_follow_citations_whatever_the_order_of_results():
    item = read("perplexity", payloads.perplexity(), sources=[{"id": "1", "url": TOWER_URL, "text": "Tower page"}])
    assert item.citations is None
    assert [(source.id, source.url, source.text) for source in item.sources] == [
        ("1", WALL_URL, "Wall snippet"),
        ("2", TOWER_URL, "Tower page"),
    ]


@pytest.mark.parametrize("quoted", [True, False])
def test_bedrock_ends_are_inclusive_and_each_chunk_is_a_source(quoted):
    response = payloads.bedrock()
    if not quoted:
        for citation in response["citations"]:
            del citation["generatedResponsePart"]["textResponsePart"]["text"]
    assert cited_texts(read("bedrock", response)) == [(FIRST, "Wall chunk"), (SECOND, "Tower chunk")]


def test_openai_chat_completions_read_like_responses():
    assert read("openai", payloads.openai_chat()) == read("openai", payloads.openai_web())


def test_azure_markers_name_chunks_although_they_share_a_url():
    (item,) = admit([payloads.azure()], response_format="azure").items
    citations = read_answer(item, ReadingOptions()).citations()
    assert [[item.sources[at].text for at in each.sources] for each in citations] == [["Wall chunk"], ["Tower chunk"]]


def test_anthropic_cites_a_fetched_page_whole_and_a_fetched_pdf_by_its_quotes():
    item = read("anthropic", payloads.anthropic_fetch())
    assert [(source.url, source.text) for _, source in cited(item)] == [(WALL_URL, "Wall page"), (TOWER_URL, "Tall")]


def test_anthropic_does_not_take_a_requests_document_for_a_fetched_page():
    response = payloads.anthropic_fetch()
    response["content"][3]["citations"][0] |= {"document_index": 0, "cited_text": "own"}
    item = read("anthropic", response, sources=["Our own document", "Another"])
    assert cited_texts(item)[0] == (FIRST, "Our own document")
    assert {"Wall page", "Another"} < {source.text for source in item.sources}


def test_a_gemini_interaction_is_its_last_turn_with_offsets_in_bytes():
    item = read("gemini", payloads.gemini_interaction(), sources=[{"url": WALL_URL, "text": "Wall page"}])
    assert item.answer == f"{FIRST} {SECOND}"
    assert cited_texts(item) == [(FIRST, "Wall page"), (SECOND, "Tall")]


def test_perplexity_results_keep_their_ids_and_gain_the_fetched_text():
    assert [(source.id, source.text) for source in read("perplexity", payloads.perplexity_agent()).sources] == [
        ("2", "Tower snippet"),
        ("4", "Wall snippet\n\nFetched"),
        ("fetched-3", "Fetched"),
    ]


def test_perplexity_annotations_count_only_where_there_are_no_markers():
    notes = [{"type": "url_citation", "url": TOWER_URL, "start_index": 0, "end_index": len(SECOND)}]
    assert cited_texts(read("perplexity", payloads.perplexity_agent(SECOND, notes))) == [(SECOND, "Tower snippet")]
    assert read("perplexity", payloads.perplexity_agent(f"{SECOND}[9]", notes)).citations is None


@pytest.mark.parametrize(
    ("format", "payload", "sources", "clipped"),
    [
        ("anthropic", payloads.anthropic, [], {"Quote one\n\nQuote two", "Quoted from the web"}),
        ("anthropic", payloads.anthropic, ["Unused", "Whole"], {"Quoted from the web"}),
        ("anthropic", payloads.anthropic_fetch, [], {"Tall"}),
        ("perplexity", payloads.perplexity, [{"id": "1", "text": "Cut", "clipped": True}], {"Cut", "Tower snippet"}),
        ("openai", payloads.openai_files, [], set()),
        ("azure", payloads.azure, [], set()),
    ],
)
def test_quotes_and_snippets_are_marked_as_clipped(format, payload, sources, clipped):
    (item,) = admit([{"response": payload(), "sources": sources}], response_format=format).items
    assert {source.text for source in item.sources if source.clipped} == clipped


@pytest.mark.parametrize(("format", "payload"), payloads.EVERY_SHAPE)
def test_a_bare_response_reads_like_a_wrapped_one(format, payload):
    response = payload()
    assert from_response(format, response) == from_response(format, {"response": response})


@pytest.mark.parametrize("format", payloads.ALL)
def test_another_providers_response_is_refused(format):
    for payload in (payload for other, payload in payloads.EVERY_SHAPE if other != format):
        with pytest.raises(Invalid, match=f"Cannot read it as {format}"):
            read(format, payload())


def test_a_supplied_source_matches_however_its_url_is_spelled():
    citation = {"cited_text": "Quote.", "url": "https://www.example.com/a/?gclid=1"}
    response = {"content": [{"type": "text", "text": "Tall.", "citations": [citation]}]}
    item = read("anthropic", response, sources=[{"url": "http://example.com/a", "text": "The whole page."}])
    assert [source.text for source in item.sources] == ["The whole page."]


def test_spans_that_cite_nothing_count_towards_the_limit():
    with pytest.raises(Invalid, match="length <= 10000"):
        read("cohere", {"text": "Tall.", "citations": [{"text": "Tall"}] * 10_001})


@pytest.mark.parametrize(("format", "kind"), [("anthropic", "text"), ("cohere", "text"), ("openai", "message")])
def test_text_under_a_misspelt_type_is_not_scored_as_an_empty_answer(format, kind):
    written = json.dumps(payloads.ALL[format]()).replace(f'"type": "{kind}"', f'"type": "{kind.title()}"')
    with pytest.raises(Invalid, match=f"the type '{kind.title()}'. Expected '{kind}'"):
        read(format, json.loads(written))


def test_a_failed_call_is_no_answer():
    for format in ("openai", "perplexity", "gemini"):
        with pytest.raises(Invalid, match="status is 'failed'"):
            read(format, {"status": "failed", "output": [], "steps": []})


def test_a_response_without_citations_leaves_its_inline_markers_to_be_read():
    fields = {"response": {"content": [{"type": "text", "text": "Tall [1]."}]}, "sources": ["Tall."], "id": "a"}
    assert from_response("anthropic", fields) == {"answer": "Tall [1].", "sources": ["Tall."], "id": "a"}


def places(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.sampled_from(payloads.EVERY_SHAPE), st.data())
def test_a_damaged_response_is_refused_or_gives_spans_inside_the_answer(shape, data):
    format, payload = shape
    response = json.loads(json.dumps(payload()))
    holder, key = data.draw(st.sampled_from([place for place in places(response) if place[0][place[1]] is not None]))
    holder[key] = copy.copy(data.draw(st.sampled_from([None, -1, 0, 7, 10**30, "", " ", "字", [], {}, True, 1.5])))
    with suppress(Invalid):
        item = from_response(format, {"response": response})
        for span in item.get("citations", []):
            assert 0 <= span["start"] < span["end"] <= len(item["answer"])
            assert span["source_id"] in {source["id"] for source in item["sources"]}


@pytest.mark.parametrize(("format", "payload"), payloads.EVERY_SHAPE)
def test_each_response_reads_as_the_same_two_cited_statements(format, payload):
    (item,) = admit([payload()], response_format=format).items
    first, second = read_answer(item, ReadingOptions()).statements
    assert (first.claim.removeprefix("据资料，"), second.claim) == (FIRST, SECOND)
    assert len(second.citations) == 1
    assert all(citation.sources for citation in first.citations + second.citations)
    assert first.citations[0] != second.citations[0]

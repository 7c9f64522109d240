"""From the bytes of an export to an item."""

import contextlib
import itertools
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundscore_core.traces import otlp
from groundscore_core.traces.conventions import step_of
from groundscore_core.traces.joining import join
from groundscore_schemas.errors import Malformed, TooLarge
from groundscore_schemas.traces import WHY_UNUSABLE
from tests.traces import payloads
from tests.traces.payloads import (
    ANSWER,
    FARE,
    FERRY,
    MODEL,
    QUESTION,
    ROOT,
    TEXTS,
    export,
    parts,
    protobuf,
    span,
    trace,
)

KEYS = ("role", "content", "parts", "type", "messages", "documents", "metadata", "id", "text", "answer", "node", "lc")
JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.sampled_from(["user", "tool", "text", "[1] a"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(KEYS),
            inner,
            max_size=4,
        )
    ),
    max_leaves=8,
)


def joined(spans):
    read = list(otlp.read_json(json.dumps(export(spans)).encode()))
    return join(read[0].trace_id, filter(None, map(step_of, read)))


def sources(spans):
    return [(source.id, source.text) for source in joined(spans).item.sources]


def call(spans, start, prompt, reply):
    """Another model call in a trace."""
    messages = {"input": prompt if isinstance(prompt, list) else [parts("user", prompt)]}
    messages["output"] = [reply if isinstance(reply, dict) else parts("assistant", reply)]
    attributes = {f"gen_ai.{name}.messages": json.dumps(value) for name, value in messages.items()}
    return span(spans[0]["traceId"], f"{start:016x}", start, attributes | {"gen_ai.operation.name": "chat"})


@pytest.mark.parametrize("convention", payloads.CONVENTIONS)
def test_each_convention_gives_the_same_item_in_any_order(convention):
    for spans in itertools.permutations(trace(convention, tags={"customer": 7})):
        answer = joined(spans)
        assert (answer.item.id, answer.item.question, answer.item.answer) == (spans[0]["traceId"], QUESTION, ANSWER)
        assert (sources(spans), answer.item.tags, answer.span_id) == (
            [("1", FERRY), ("2", FARE)],
            {"customer": "7"},
            MODEL,
        )


@pytest.mark.parametrize("convention", payloads.CONVENTIONS)
@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        (f"[1] {FARE}\n[2] {FERRY}", [("1", FARE), ("2", FERRY)]),
        (f"Source 0: {FARE}\n\nSource 1: {FERRY}\n\nQuestion: {QUESTION}", [("0", FARE), ("1", FERRY)]),
        (f"ID: 0\n{FARE}\n\nID: 1\n{FERRY}", [("0", FARE), ("1", FERRY)]),
        (f'<doc id="4">{FARE}</doc>\n<doc id="5">\n{FERRY}\n</doc>', [("4", FARE), ("5", FERRY)]),
        (f"[1] {FARE}\n[2] Boats go hourly.", [("1", FARE), ("2", "Boats go hourly.")]),
    ],
)
def test_sources_have_the_prompts_numbers_and_not_the_retrievers(convention, prompt, expected):
    assert sources(trace(convention, prompt=prompt)) == expected


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        (f"Cite like [2].\n{FARE}\n\n{FERRY}", [FARE, FERRY]),
        (f"Context: {[{'page_content': FARE}, {'page_content': FERRY}]!r}", [FARE, FERRY]),
        (json.dumps([FARE, FERRY]), [FARE, FERRY]),
        (f"[1] {FARE}", [FARE]),
        (f"Rules:\n1. Be brief.\n2. Cite your sources.\n\nContext:\n{FARE}", [FARE]),
        (f"Example:\n[1] Owls hoot.\n[2] Cats purr.\n[3] Dogs bark.\n\nNow:\n[1] {FARE}\n[2] {FERRY}", [FARE, FERRY]),
        ("The prompt does not show them.", TEXTS),
    ],
)
def test_documents_are_found_however_the_prompt_prints_them(prompt, expected):
    assert sources(trace(prompt=prompt)) == [(str(number), text) for number, text in enumerate(expected, 1)]


@pytest.mark.parametrize(("prompt", "ids"), [(f"(doc-2) {FERRY} (doc-1) {FARE}", "doc-2 doc-1"), (FERRY + FARE, "1 2")])
def test_a_documents_id_counts_only_if_the_model_saw_it(prompt, ids):
    spans = trace(prompt=prompt)
    spans[0]["attributes"] += payloads.pairs({f"retrieval.documents.{n}.document.id": f"doc-{2 - n}" for n in (0, 1)})
    assert [source_id for source_id, _ in sources(spans)] == ids.split()


def test_a_passages_own_references_do_not_cut_it():
    first = "Ferries are old.\n[7] Smith 1990"
    assert sources(trace(payloads.gen_ai, [first, FARE])) == [("1", first), ("2", FARE)]


def test_documents_without_text_come_from_the_prompts_variable():
    spans = trace(payloads.gen_ai, prompt=f"Use these.\n{FERRY}\n\n{FARE}")
    assert joined(spans) == "no_document_text"
    spans[1]["attributes"] += payloads.pairs({"gen_ai.prompt.variable.context": f"{FERRY}\n\n{FARE}"})
    assert sources(spans) == [("1", FERRY), ("2", FARE)]


def test_the_answer_is_told_from_rewrites_grades_and_titles_but_a_revision_replaces_it():
    spans, context = trace(payloads.gen_ai), payloads.numbered(TEXTS)
    spans += [
        call(spans, 1, "Rewrite the question.", "ferry times"),
        call(spans, 4, f"{context}\nIs this grounded? {ANSWER}", "No: nothing is said about animals."),
        call(spans, 5, "Give this chat a title.", "Ferry times"),
    ]
    assert (joined(spans).item.answer, joined(spans).span_id) == (ANSWER, MODEL)
    revised = "The marmot ferry leaves every hour [1]."
    assert joined([*spans, call(spans, 6, f"{context}\nMend this: {ANSWER}", revised)]).item.answer == revised


@pytest.mark.parametrize("convention", [payloads.gen_ai, payloads.openllmetry])
def test_an_agents_answer_is_held_to_all_that_its_tools_returned(convention):
    search, _, root = trace(convention)
    asks = {"role": "assistant", "parts": [{"type": "text", "content": "Let me look."}, {"type": "tool_call"}]}
    results = [
        {"role": "tool", "parts": [{"type": "tool_call_response", "response": text}]}
        for text in (payloads.numbered(TEXTS), "It is raining.")
    ]
    spans = [search, call([search], 3, QUESTION, asks)]
    assert joined(spans) == "no_answer"
    spans += [call(spans, 4, [parts("user", QUESTION), asks, *results], ANSWER), root]
    assert sources(spans) == [("1", FERRY), ("2", FARE), ("tool result 1", "It is raining.")]
    assert joined(spans).item.question == QUESTION


def test_without_a_model_span_the_roots_output_is_the_answer_unless_it_is_the_documents():
    search, _, root = trace(answer=json.dumps({"answer": ANSWER, "context": TEXTS}))
    assert (joined([search, root]).item.answer, joined([search, root]).span_id) == (ANSWER, ROOT)
    assert joined(trace(answer="\n".join(TEXTS))[::2]) == "no_answer"


def test_a_trace_that_cannot_be_scored_says_why():
    search, model, root = trace(payloads.gen_ai)
    assert joined([model, root]) == "no_retrieval"
    assert joined([search, root]) == "no_answer"
    assert joined([search, model, root | {"status": {"code": 2}}]) == "failed"
    assert joined(trace(texts=[])) == "no_documents"
    assert joined(trace(texts=["__REDACTED__"], prompt="__REDACTED__")) == "no_document_text"
    assert joined(trace(answer="a" * 100_001)) == "too_large"
    model["attributes"][-1]["value"]["stringValue"] = json.dumps([parts("assistant", ANSWER)])[:-9]
    assert joined([search, model, root]) == "unreadable"


@settings(max_examples=60)
@given(st.dictionaries(st.text(max_size=5), JSON_VALUES, max_size=3), st.sampled_from([ROOT, MODEL]), st.booleans())
def test_protobuf_and_json_give_the_same_spans(attributes, span_id, remote):
    request = export([span("AB" * 16, span_id, 2**63, attributes) | {"flags": 0x300 if remote else 0x100}])
    (read,) = otlp.read_protobuf(protobuf(request))
    assert [read] == list(otlp.read_json(json.dumps(request).encode()))
    assert (read.trace_id, read.attributes, read.is_root) == ("ab" * 16, attributes, remote or span_id == ROOT)


@settings(max_examples=200)
@given(st.integers(0, 1_200), st.binary(max_size=4), st.integers(0, 4))
def test_damaged_protobuf_is_read_or_refused(at, inserted, removed):
    body = protobuf(export([each | {"traceId": "ab" * 16} for each in trace()]))
    with contextlib.suppress(Malformed):
        list(otlp.read_protobuf(body[:at] + inserted + body[at + removed :]))


@settings(max_examples=300)
@given(st.sampled_from(payloads.CONVENTIONS), st.integers(0, 2), st.integers(0, 9), JSON_VALUES, st.booleans())
def test_any_value_of_an_attribute_gives_an_item_with_text_or_a_reason(convention, which, at, value, as_json):
    spans = trace(convention)
    attributes = spans[which]["attributes"]
    attributes[at % len(attributes)]["value"] = payloads.any_value(json.dumps(value) if as_json else value)
    result = joined(spans)
    assert result in WHY_UNUSABLE if isinstance(result, str) else any(each.text for each in result.item.sources)


def test_a_request_of_very_many_empty_spans_is_refused_before_they_are_built():
    spans = b"\x12\x00" * 1_000_000
    body = b"\x0a\x84\x89\x7a" + b"\x12\x80\x89\x7a" + spans
    with pytest.raises(TooLarge, match="20,000 spans"):
        list(otlp.read_protobuf(body))
    with pytest.raises(TooLarge, match="JSON objects"):
        otlp.read_json(b'{"resourceSpans": [' + b"{}," * 2_000_000 + b"{}]}")


def test_a_document_with_an_emoji_is_found_in_a_prompt_of_json():
    texts = [FARE, f"🚢 {FERRY}"]
    assert [text for _, text in sources(trace(texts=texts, prompt=json.dumps(texts)))] == texts


def test_what_the_pipeline_adds_to_the_reply_is_scored_and_a_long_tag_is_cut():
    spans, returned = trace(tags={"note": "x" * 5_000}), f"{ANSWER} Cats go free."
    spans[2]["attributes"] += payloads.pairs({"output.value": returned})
    item = joined(spans).item
    assert (item.answer, len(item.tags["note"])) == (returned, 512)

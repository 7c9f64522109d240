import io
import json

import pytest

from groundscore_core.files.batch import read_batch
from groundscore_schemas.errors import Invalid
from tests.traces import payloads
from tests.traces.payloads import ANSWER, QUESTION, TEXTS, export, protobuf, trace

SPANS = trace(payloads.langfuse)
ITEM = {
    "id": SPANS[0]["traceId"],
    "question": QUESTION,
    "answer": ANSWER,
    "sources": [{"id": number, "text": text} for number, text in enumerate(TEXTS, 1)],
}


def observations(names=("traceId", "parentObservationId", "startTime"), write=str):
    found = []
    for span in SPANS:
        values = {each["key"].rpartition(".")[2]: each["value"]["stringValue"] for each in span["attributes"]}
        place = (span["traceId"], span.get("parentSpanId"), f"2027-01-04T05:00:0{span['startTimeUnixNano']}.000Z")
        fields = {"id": span["spanId"], "type": values["type"].upper(), **dict(zip(names, place, strict=True))}
        found.append(fields | {name: write(values[name]) for name in ("input", "output")})
    return found


def lines(records):
    return "\n".join(map(json.dumps, records)).encode()


def as_json(text):
    return text if text.startswith(("[", "{")) else json.dumps(text)


def rows(content):
    return list(read_batch(io.BytesIO(content), "file"))


FILES = {
    "a Collector's lines": lines(export([span]) for span in SPANS * 2),
    "one request": json.dumps(export(SPANS), indent=2).encode(),
    "protobuf": protobuf(export(SPANS[:1])) + protobuf(export(SPANS[1:])),
    "Langfuse's pages": lines({"data": page, "meta": {}} for page in (observations()[:1], [], observations()[1:])),
    "Langfuse's list": json.dumps(observations(write=lambda text: json.loads(as_json(text)))).encode(),
    "Langfuse's storage": lines(observations(("trace_id", "parent_observation_id", "start_time"), as_json)),
    "Langfuse's trace": json.dumps({"id": ITEM["id"], "input": QUESTION, "observations": observations()}).encode(),
}


@pytest.mark.parametrize("form", FILES)
def test_each_form_of_file_gives_the_traces_item(form):
    assert [row.fields for row in rows(FILES[form])] == [ITEM]


def test_score_reads_traces_and_says_which_it_left_out(project, tmp_path):
    file = tmp_path / "traces.jsonl"
    file.write_bytes(lines([export(SPANS), export(trace()[1:])]))
    done = project.cli("score", file, "--judge=rule", "--json")
    (direct,) = project.client().score([ITEM])["items"]
    assert [(item["id"], item["statements"]) for item in json.loads(done.stdout)["items"]] == [
        (ITEM["id"], direct["statements"])
    ]
    assert "Left out 1 of 2 traces. The trace has no retrieval span." in " ".join(done.stderr.split())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lines([export(trace()[1:])]), "no trace with an answer.*no retrieval span"),
        (lines([export(SPANS)]) + b'\n{"resourceSpans": [', "line 2: Not valid JSON"),
        (lines([export(SPANS), {"resourceSpans": 1}]), "line 2: resourceSpans"),
        (lines([export([SPANS[0] | {"traceId": "W47/95gDgQPSabYzgT/GDA=="}])]), "ids are in hex"),
        (lines([observations()[0] | {"startTime": None}]), "start time"),
        (protobuf(export(SPANS))[:-3], "cut short"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(Invalid, match=cause):
        rows(content)


def test_answers_that_carry_a_traces_fields_are_still_answers():
    (row,) = rows(lines([{"traceId": "a", "type": "faq", "startTime": "noon", "answer": "Yes.", "sources": []}]))
    assert row.fields["answer"] == "Yes."

import base64
import json
import logging

import pytest
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest

from groundscore_application.config.destinations import find_destination
from groundscore_schemas.errors import Invalid
from groundscore_service.duties import webhooks as sender
from tests.support.service import eventually
from tests.support.tables import tables_holding
from tests.traces import payloads
from tests.traces.payloads import MODEL, trace
from tests.traces.support import create, results, send, state
from tests.webhooks.receiver import Receiver

EXPECTED = {"faithfulness": 0.5, "citation_precision": 0.5, "citation_recall": 0.5, "citation_hallucination": 0}


@pytest.fixture
def configure(monkeypatch):
    monkeypatch.setattr(sender, "RETRY_DELAYS", (0.01, 0.01))
    return lambda **variables: [monkeypatch.setenv(name, value) for name, value in variables.items()]


def settled(api):
    def destinations():
        found = state(api)["destinations"]
        is_done = all(not each["pending"] and (each["error"] or each["last_delivered_at"]) for each in found.values())
        return is_done and found

    return eventually(destinations)


def test_scores_reach_each_kind_of_destination_without_text_and_no_key_is_kept(service, project, configure, caplog):
    api, spans = project.client(), trace(payloads.langfuse)
    with caplog.at_level(logging.DEBUG), Receiver([404]) as phoenix, Receiver() as langfuse, Receiver([503]) as otel:
        configure(PHOENIX_BASE_URL=phoenix.url, PHOENIX_API_KEY="quince")
        configure(LANGFUSE_HOST=langfuse.url, LANGFUSE_PUBLIC_KEY="pk", LANGFUSE_SECRET_KEY="quince")
        configure(OTEL_EXPORTER_OTLP_LOGS_ENDPOINT=otel.url, OTEL_EXPORTER_OTLP_HEADERS="x-key=a%20quince")
        create(api, scores_to=["phoenix", "langfuse", "otel"])
        send(api, spans + trace(answer="I don't know."))
        assert [each["error"] for each in settled(api).values()] == [None] * 3

    (refused, _), (body, headers) = phoenix.requests
    annotations = json.loads(body)["data"]
    assert (refused, headers["authorization"]) == (body, "Bearer quince")
    assert {each["name"]: each["result"]["score"] for each in annotations} == EXPECTED
    assert [each["result"]["label"] for each in annotations] == ["fail", "fail", "fail", "pass"]
    assert {(each["span_id"], each["annotator_kind"]) for each in annotations} == {(MODEL, "CODE")}

    ((body, headers),) = langfuse.requests
    basic = base64.b64encode(b"pk:quince").decode()
    assert ({each["name"]: each["value"] for each in json.loads(body)}, headers["authorization"]) == (
        EXPECTED,
        f"Basic {basic}",
    )
    targets = {(each["traceId"], each["observationId"], each["environment"]) for each in json.loads(body)}
    assert targets == {(spans[0]["traceId"], MODEL, "eu")}

    _, (body, headers) = otel.requests
    event = ExportLogsServiceRequest.FromString(body).resource_logs[0].scope_logs[0].log_records[0]
    values = {each.key: each.value for each in event.attributes}
    assert (event.event_name, event.trace_id.hex()) == ("gen_ai.evaluation.result", spans[0]["traceId"])
    assert (values["gen_ai.evaluation.score.value"].double_value, headers["x-key"]) == (0.5, "a quince")

    assert not any(b"marmot" in body for each in (phoenix, langfuse, otel) for body, _ in each.requests)
    assert tables_holding(service, "quince", basic) == [] and "quince" not in caplog.text
    assert api.get("/v1/webhooks").json()["data"] == []


def test_a_final_status_is_not_retried_and_shows_in_the_state(project, api, configure):
    with Receiver([207]) as langfuse, Receiver([401]) as otel:
        configure(LANGFUSE_BASE_URL=langfuse.url, LANGFUSE_PUBLIC_KEY="pk", LANGFUSE_SECRET_KEY="sk")
        configure(OTEL_EXPORTER_OTLP_LOGS_ENDPOINT=otel.url)
        create(api)
        assert project.cli("monitors", "change", "bot", "--scores-to=langfuse", "--scores-to=otel").exit_code == 0
        send(api, trace())
        found = settled(api)
    assert "207" in found["langfuse"]["error"] and "401" in found["otel"]["error"]
    assert len(langfuse.requests) == len(otel.requests) == 1
    assert "not reaching otel" in project.cli("monitors", "state", "bot").stderr
    project.cli("monitors", "change", "bot", "--scores-to=none")
    assert state(api)["destinations"] == {}


def test_a_private_address_is_reached_only_if_the_operator_allows_it(api, configure, monkeypatch):
    monkeypatch.setattr(sender, "parse_networks", lambda _: [])
    with Receiver() as phoenix:
        configure(PHOENIX_BASE_URL=phoenix.url)
        create(api, scores_to=["phoenix"])
        send(api, trace())
        assert "GROUNDSCORE_ALLOWED_NETWORKS" in settled(api)["phoenix"]["error"]
    assert phoenix.requests == []


def test_an_unjudged_answer_sends_no_score(project, api, configure, provider):
    provider.faults = {"refusal": 1}
    with Receiver() as phoenix:
        configure(PHOENIX_BASE_URL=phoenix.url)
        create(api, judge="openai:gpt-6-luna", scores_to=["phoenix"])
        send(api, trace())
        assert [result["status"] for result in results(project, api, 1)] == ["unjudged"]
        assert state(api)["destinations"] == {"phoenix": {"pending": 0, "last_delivered_at": None, "error": None}}
    assert phoenix.requests == []


def test_a_caller_can_only_name_what_the_operator_configured(api, configure, tmp_path):
    for name, cause in (("phoenix", "PHOENIX_BASE_URL"), ("elsewhere", "no destination"), ("http://a", "scores_to")):
        response = api.post("/v1/monitors", json={"name": "a", "thresholds": {"refusals": 0.1}, "scores_to": [name]})
        assert response.status_code == 422 and cause in response.json()["detail"]
    file = tmp_path / "destinations.toml"
    file.write_text(
        'destinations.eu-team = {kind = "phoenix", base_url = "https://eu.example.invalid/"}\n'
        'destinations.other = {kind = "langfuse", base_url = "https://example.invalid"}\n'
    )
    configure(GROUNDSCORE_DESTINATIONS=str(file), PHOENIX_API_KEY="first")
    assert find_destination("eu-team")[1:] == ("https://eu.example.invalid/v1/span_annotations?sync=true", {})
    configure(EU_TEAM_API_KEY="second")
    assert find_destination("eu-team").headers == {"authorization": "Bearer second"}
    with pytest.raises(Invalid, match="OTHER_SECRET_KEY"):
        find_destination("other")

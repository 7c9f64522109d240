import asyncio
import gzip
import json
import random
from concurrent.futures import ThreadPoolExecutor

import httpx
from google.rpc.status_pb2 import Status
from msgspec.structs import replace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor

from groundscore_application.traces import receiving
from groundscore_application.traces.feeding import feed_monitor, forget_old_traces
from tests.support.service import Client, Service, eventually
from tests.support.tables import tables_holding
from tests.traces import payloads
from tests.traces.payloads import ANSWER, QUESTION, ROOT, TEXTS, export, protobuf, span, trace
from tests.traces.support import create, results, send, state

PROTOBUF = {"content-type": "application/x-protobuf"}


def age(service, monitor, interval):
    """As if that much time had passed."""
    moved = ", ".join(f"{name} = {name} - interval '{interval}'" for name in ("last_at", "due_at"))
    service.sql(f"UPDATE traces SET {moved} WHERE monitor_id = $1", monitor["id"])


def test_every_convention_and_encoding_gives_the_verdicts_of_posting_directly(project, api):
    create(api)
    for convention in payloads.CONVENTIONS:
        body = gzip.compress(protobuf(export(trace(convention))))
        response = api.post("/v1/traces", content=body, headers=PROTOBUF | {"content-encoding": "gzip"})
        assert (response.status_code, response.headers["content-type"]) == (200, "application/x-protobuf")
        assert response.content == b""
        send(api, trace(convention))
    provider = TracerProvider(resource=Resource({"service.name": "shop", "groundscore.monitor": "bot"}))
    exporter = OTLPSpanExporter(f"{project.service.url}/v1/traces", headers={"Authorization": f"Bearer {api.key}"})
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    *inner, root = payloads.openinference(TEXTS, payloads.numbered(TEXTS), ANSWER)
    with provider.get_tracer("test").start_as_current_span("root", attributes=root):
        for attributes in inner:
            provider.get_tracer("test").start_span("step", attributes=attributes).end()
    provider.shutdown()

    (direct,) = api.score([{"question": QUESTION, "answer": ANSWER, "sources": TEXTS}])["items"]
    assert [each["faithfulness"] for each in direct["statements"]] == ["SUPPORTED", "NOT_SUPPORTED"]
    assert [result["statements"] for result in results(project, api, 9)] == [direct["statements"]] * 9
    assert state(api)["traces"] == {"spans": 27, "waiting": 0, "used": 9, "erased": 0, "unusable": {}}


def test_a_trace_is_scored_once_whatever_the_order_the_repeats_and_the_processes(fresh_settings):
    traces = [trace(payloads.gen_ai) for _ in range(12)]
    spans = [each for spans in traces for each in spans] * 2
    random.Random(0).shuffle(spans)
    settings = replace(fresh_settings, trace_settle_seconds=0)
    with Service(settings, workers=0) as first, first.new_project("shop") as project:
        monitor, key = create(project.client()), project.key()
        send(project.client(), spans[:10])
    with (
        Service(settings) as one,
        Service(settings) as two,
        Client(one.url, key) as api,
        Client(two.url, key) as other,
        ThreadPoolExecutor(4) as pool,
    ):
        list(pool.map(lambda at: send((api, other)[at % 2], spans[at : at + 5]), range(10, len(spans), 5)))

        async def race():
            await asyncio.gather(*(feed_monitor(one.backend.db, settings, project.id, monitor["id"]) for _ in range(3)))

        one.run(race())
        found = results(one.new_project("shop"), api, 12)
        send(api, spans)
        assert sorted(result["id"] for result in found) == sorted(spans[0]["traceId"] for spans in traces)
        assert state(api)["traces"] == {"spans": 144, "waiting": 0, "used": 12, "erased": 0, "unusable": {}}
        assert one.sql("SELECT FROM trace_steps") == []


def test_an_unusable_trace_is_counted_at_once_and_a_late_span_still_completes_it(service, project, api):
    monitor, late, never = create(api), trace(), trace(answer="The gannet sails.")
    send(api, late[1:] + never[1:])
    eventually(lambda: state(api)["traces"]["unusable"] == {"no_retrieval": 2})
    assert "no_retrieval" in project.cli("monitors", "state", "bot").stdout
    assert "Unusable: No retrieval span" in api.get(f"/console/monitors/{monitor['id']}").text
    send(api, late[:1])
    results(project, api, 1)
    age(service, monitor, "5 minutes")
    eventually(lambda: tables_holding(service, "gannet") == [])
    send(api, never)
    assert state(api)["traces"] == {"spans": 8, "waiting": 0, "used": 1, "erased": 0, "unusable": {"no_retrieval": 1}}


def test_a_trace_without_a_root_is_scored_once_it_has_gone_quiet(service, project, api):
    monitor = create(api)
    send(api, [*trace()[:2], span("ab" * 16, ROOT, 1, {"http.route": "/healthz"})])
    age(service, monitor, "4 minutes")
    service.run(feed_monitor(service.backend.db, service.settings, project.id, monitor["id"]))
    assert state(api)["traces"]["waiting"] == 1
    age(service, monitor, "1 minute")
    assert len(results(project, api, 1)) == 1


def test_what_waits_holds_only_what_is_needed_and_is_dropped_in_the_end(service, api):
    monitor = create(api)
    for convention in payloads.CONVENTIONS:
        send(api, trace(convention, ["The puffin sails."])[:2])
    assert (tables_holding(service, "puffin"), tables_holding(service, "walrus")) == (["trace_steps"], [])
    service.sql("UPDATE traces SET first_at = first_at - interval '13 hours' WHERE monitor_id = $1", monitor["id"])
    service.run(forget_old_traces(service.backend.db))
    assert tables_holding(service, "puffin") == []
    age(service, monitor, "8 days")
    service.run(forget_old_traces(service.backend.db))
    assert service.sql("SELECT FROM traces WHERE monitor_id = $1", monitor["id"]) == []


def test_waiting_traces_are_erased_by_id_tag_or_monitor_unless_they_are_held(service, project, api):
    monitor = create(api)
    traces = [trace(texts=[f"The {bird} sails."], tags={"customer": bird}) for bird in ("auk", "skua", "fulmar")]
    send(api, [each for spans in traces for each in spans[:2]])
    by_tag = {"tags": {"customer": "skua"}}
    with service.new_project() as other:
        assert other.client().post("/v1/erasures", json=by_tag).json()["matched"] == 0
    hold = api.post("/v1/holds", json={"reason": "A dispute"}).json()
    assert api.post("/v1/erasures", json=by_tag).status_code == 409
    project.cli("retention", "release", hold["id"])
    assert api.post("/v1/erasures", json=by_tag | {"dry_run": True}).json()["erased"] == {monitor["id"]: 1}
    requests = ({"item_ids": [traces[0][0]["traceId"]], "all_runs": True}, by_tag, {"record": monitor["id"]})
    for bird, request, spans in zip(("auk", "skua", "fulmar"), requests, traces, strict=True):
        assert tables_holding(service, f"The {bird}") == ["trace_steps"]
        erasure = api.post("/v1/erasures", json=request).json()
        assert (erasure["matched"], erasure["unknown_item_ids"]) == (1, [])
        send(api, spans)
        assert tables_holding(service, f"The {bird}") == []
    assert state(api)["traces"]["erased"] == 3


def test_a_full_monitor_asks_for_a_retry_and_a_trace_over_the_limit_is_dropped(service, api, monkeypatch):
    create(api)
    monkeypatch.setattr(receiving, "TRACE_BYTES", 5_000)
    send(api, trace(texts=["a " * 3_000]))
    assert state(api)["traces"]["unusable"] == {"too_large": 1}
    monkeypatch.setattr(receiving, "TRACE_BYTES", 2**40)
    monkeypatch.setattr(receiving, "_ROW_BYTES", 2**28)
    send(api, trace()[:1])
    response = api.post("/v1/traces", content=protobuf(export(trace())), headers=PROTOBUF)
    assert (response.status_code, response.headers["retry-after"]) == (429, "5")
    assert "256 MB" in Status.FromString(response.content).message
    assert state(api)["traces"]["waiting"] == 1


def test_spans_without_a_monitor_or_ids_are_rejected_by_name_and_the_rest_kept(service, api):
    create(api)
    with service.new_project() as other:
        refused = other.client().post("/v1/traces", json=export(trace()))
    assert refused.status_code == 404 and "no monitor named 'bot'" in refused.json()["message"]
    request = export([*trace()[:1], span("00" * 16, ROOT, 1, {})])
    request["resourceSpans"] += export(trace(), "shop\0")["resourceSpans"]
    partial = api.post("/v1/traces", json=request).json()["partialSuccess"]
    assert partial["rejectedSpans"] == "4"
    assert "'shop" in partial["errorMessage"] and "32 hex digits" in partial["errorMessage"]
    response = api.post("/v1/traces", content=protobuf(request), headers=PROTOBUF)
    assert ExportTraceServiceResponse.FromString(response.content).partial_success.rejected_spans == 4
    assert state(api)["traces"]["waiting"] == 1


def test_errors_are_statuses_in_the_requests_own_encoding(project, api):
    create(api)
    body = protobuf(export(trace()))
    for client, content, status, cause in (
        (httpx, body, 401, "API key"),
        (project.client("auditor"), body, 403, "role"),
        (api, body[:-5], 400, "cut short"),
        (api, json.dumps(export(trace())), 400, "protobuf"),
    ):
        response = client.post(f"{project.service.url}/v1/traces", content=content, headers=PROTOBUF)
        assert (response.status_code, cause in Status.FromString(response.content).message) == (status, True)
    wrong = api.post("/v1/traces", json={"resourceSpans": [{"scopeSpans": 1}]})
    assert wrong.status_code == 400 and "resourceSpans[0].scopeSpans" in wrong.json()["message"]
    assert api.post("/v1/traces", content=body, headers={"content-type": "text/plain"}).status_code == 415
    assert api.post("/v1/traces", json={}).json() == {}

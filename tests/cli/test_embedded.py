"""The embedded service, through real processes."""

import json
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil
import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from groundscore_cli.embedded.state import is_running, ready_service
from tests.support.mock_provider import MockProvider
from tests.support.service import GROUNDSCORE, Client, eventually

pytestmark = pytest.mark.slow
EXAMPLE = Path(__file__).parents[2] / "examples" / "answers.jsonl"


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("GROUNDSCORE_DATA_DIR", str(tmp_path / "a folder"))
    return tmp_path / "a folder"


def groundscore(*arguments, **variables):
    return subprocess.run([*GROUNDSCORE, *arguments], capture_output=True, text=True, env=os.environ | variables)


def test_commands_share_a_service_that_stops_after_them_and_keeps_its_data(data):
    command = [*GROUNDSCORE, "score", EXAMPLE, "--judge", "rule", "--json"]
    together = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    outputs = [json.loads(process.communicate()[0]) for process in together]
    assert [(process.returncode, len(output["items"])) for process, output in zip(together, outputs, strict=True)] == [
        (0, 10)
    ] * 2
    assert not is_running(data)

    listed = json.loads(groundscore("runs", "list", "--json").stdout)["data"]
    assert {run["id"] for run in listed} == {output["run"]["id"] for output in outputs}


def test_serve_shows_its_key_once_and_its_children_die_with_it(data):
    def serve():
        process = subprocess.Popen([*GROUNDSCORE, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True)
        return process, eventually(lambda: ready_service(data), 120)

    process, state = serve()
    try:
        key = next(line for line in process.stdout if line.startswith("Admin key")).split()[-1]
        with Client(state.url, key) as api:
            run_id = api.post("/v1/runs", json={"items": [{"answer": "", "sources": []}], "judge": "rule"}).json()["id"]
        refused = groundscore("score", EXAMPLE, "--judge", "openai:gpt-6-luna", OPENAI_API_KEY="late")
        assert (refused.returncode, "already running" in refused.stderr) == (2, True)
        children = psutil.Process(process.pid).children(recursive=True)

        with Client(state.url, key) as api:
            (local,) = (each for each in api.get("/v1/keys").json()["data"] if each["name"] == "local commands")
            assert "Revoking it only replaces it" in api.get("/console/keys").text
            api.delete(f"/v1/keys/{local['id']}").raise_for_status()
        revoked = (data / "local.key").read_text()
        listed = json.loads(groundscore("keys", "list", "--json").stdout)["data"]
        assert [bool(each["revoked_at"]) for each in listed if each["name"] == "local commands"] == [True, False]
        with Client(state.url, revoked) as api:
            assert api.get("/v1/keys").status_code == 401
    finally:
        process.kill()
        process.wait()
    assert state.url.startswith("http://127.0.0.1:") and len(children) > 3

    process, state = serve()
    try:
        with Client(state.url, key) as api:
            assert api.wait(run_id)["counts"]["scored"] == 1
        eventually(lambda: all(not child.is_running() or child.status() == "zombie" for child in children))
    finally:
        process.terminate()
    assert "Admin key" not in process.communicate()[0] and process.returncode == 0


def test_a_command_says_why_the_services_worker_cannot_start(data):
    done = groundscore("score", EXAMPLE, "--judge", "rule", GROUNDSCORE_ALLOWED_NETWORKS="10.0.0.0/33")
    assert done.returncode in (2, 3) and "10.0.0.0/33" in done.stderr


class Collector(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.received.append((self.path, self.rfile.read(int(self.headers["content-length"]))))
        self.send_response(200)
        self.end_headers()

    def log_message(self, *_):
        pass


def test_one_trace_runs_from_the_request_to_the_provider_call_without_text_or_keys(data):
    with ThreadingHTTPServer(("127.0.0.1", 0), Collector) as collector, MockProvider() as provider:
        collector.received = []
        threading.Thread(target=collector.serve_forever, daemon=True).start()
        endpoint = f"http://127.0.0.1:{collector.server_port}"
        variables = provider.environment | {"OTEL_EXPORTER_OTLP_ENDPOINT": endpoint}
        assert groundscore("score", EXAMPLE, "--judge", "openai:gpt-6-luna", **variables).returncode == 0
        collector.shutdown()

    batches = [ExportTraceServiceRequest.FromString(body) for path, body in collector.received if path == "/v1/traces"]
    scopes = (scope for batch in batches for resource in batch.resource_spans for scope in resource.scope_spans)
    spans = {span.span_id: span for scope in scopes for span in scope.spans}
    call = next(span for span in spans.values() if "gpt-6-luna" in span.name)
    chunk = spans[call.parent_span_id]
    assert (chunk.name, spans[chunk.parent_span_id].name) == ("score chunk", "POST /v1/runs")
    everything = b"".join(body for _, body in collector.received)
    assert b"groundscore.items" in b"".join(body for path, body in collector.received if path == "/v1/metrics")
    assert not any(
        text.encode() in everything for text in ("ferry", "theatre-seats", "博物馆", variables["OPENAI_API_KEY"])
    )

"""Real instrumentation packages, a real Phoenix server and Langfuse's own types, against a real service on loopback.

python -m benchmarks.integrations.traces FOLDER [--judge rule]

FOLDER keeps a virtual environment for each package, and is filled on first use. Exits with 1 if a check fails.
"""

import argparse
import contextlib
import json
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest

from tests.support.live import live_service
from tests.support.service import eventually
from tests.webhooks.receiver import Receiver

HERE = Path(__file__).parent
PIPELINE_NEEDS = ("langchain", "opentelemetry-sdk", "opentelemetry-exporter-otlp-proto-http")
# Only a lower bound that is a pre-release lets pip choose one.
PACKAGES = {
    "openinference-instrumentation-langchain": "",
    "opentelemetry-instrumentation-langchain": "",
    "opentelemetry-instrumentation-genai-langchain": ">=1.3b0",
    "langfuse": "",
}
# Phoenix 20.26 imports a class that later releases of the SDK lack.
PHOENIX_NEEDS = ("arize-phoenix", "opentelemetry-sdk<1.46", "opentelemetry-exporter-otlp<1.46")
# Phoenix has no switch for its gRPC port, which it opens on every address.
PHOENIX = """
from unittest.mock import AsyncMock
from phoenix.server.grpc_server import GrpcServer
from phoenix.server.main import main
GrpcServer.__aenter__ = AsyncMock()
main()
"""


def environment_for(folder, package, *requirements):
    """Its Python, after printing the package's version."""
    python = folder / package / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", folder / package], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", *requirements], check=True)
    print(package, output_of(python, "-c", f"import importlib.metadata as m; print(m.version({package!r}))").strip())
    return python


def output_of(*command, env=None, given=None):
    return subprocess.run(command, env=env, input=given, stdout=subprocess.PIPE, text=True, check=True).stdout


@contextlib.contextmanager
def phoenix_server(python):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder, httpx.Client(base_url=f"http://127.0.0.1:{port}") as client:
        settings = {"HOST": "127.0.0.1", "PORT": str(port), "WORKING_DIR": folder, "DISABLE_AGENT_ASSISTANT": "true"}
        settings |= {"TELEMETRY_ENABLED": "false", "ALLOW_EXTERNAL_RESOURCES": "false"}
        env = os.environ | {f"PHOENIX_{name}": value for name, value in settings.items()}
        process = subprocess.Popen([python, "-c", PHOENIX, "serve"], env=env, stdout=subprocess.DEVNULL)

        def is_up():
            assert process.poll() is None, "Phoenix did not start."
            with contextlib.suppress(httpx.TransportError):
                return client.get("/healthz").is_success

        try:
            eventually(is_up, 600)
            yield client
        finally:
            process.terminate()
            process.wait()


def run_pipelines(python, package, live, phoenix_url):
    """The items that the pipelines' author would have posted."""
    env = os.environ | {
        "OTEL_SERVICE_NAME": package,
        "OTEL_EXPORTER_OTLP_ENDPOINT": live.url,
        "OTEL_EXPORTER_OTLP_HEADERS": f"Authorization=Bearer%20{live.key}",
        "OTEL_EXPORTER_OTLP_COMPRESSION": "gzip",
        "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT": "SPAN_ONLY",
        "LANGFUSE_BASE_URL": live.url,
        "LANGFUSE_PUBLIC_KEY": "pk-lf-test",
        "LANGFUSE_SECRET_KEY": "sk-lf-test",
    }
    printed = output_of(python, HERE / "pipelines.py", package, f"{phoenix_url}/v1/traces", env=env)
    return [json.loads(line) for line in printed.splitlines()]


def traced_results(api, monitor, count):
    """Each trace's result by its id, once `count` of them are scored and their scores delivered."""

    def is_done():
        state = api.get(f"/v1/monitors/{monitor}/state").json()
        pending = sum(each["pending"] for each in state["destinations"].values())
        return state["today"]["scored"] >= count and not state["traces"]["waiting"] and not pending and state

    state = eventually(is_done, 180)
    assert (state["traces"]["used"], state["traces"]["unusable"]) == (count, {"no_retrieval": 1}), state
    assert not any(each["error"] for each in state["destinations"].values()), state
    events = api.get("/v1/audit/events", params={"type": "run.created", "limit": 1_000}).json()["data"]
    runs = [event["subject"] for event in events if event["data"]["purpose"] == "monitor"]
    return {item["id"]: item for run in runs for item in api.get(f"/v1/runs/{run}/items").json()["data"]}


def verdicts(results):
    return sorted(json.dumps(result["statements"]) for result in results)


def faithfulness(result):
    return sum(each["faithfulness"] == "SUPPORTED" for each in result["statements"]) / len(result["statements"])


def scores_in_phoenix(phoenix):
    spans = phoenix.get("/v1/projects/default/spans", params={"limit": 1_000}).json()["data"]
    trace_of = {span["context"]["span_id"]: span["context"]["trace_id"] for span in spans}
    query = {"span_ids": list(trace_of), "limit": 1_000}
    found = phoenix.get("/v1/projects/default/span_annotations", params=query).raise_for_status().json()["data"]
    return {trace_of[each["span_id"]]: each["result"]["score"] for each in found if each["name"] == "faithfulness"}


def scores_for_langfuse(python, receiver):
    bodies = "\n".join(body.decode() for body, _ in receiver.requests)
    return json.loads(output_of(python, HERE / "langfuse_types.py", given=bodies))


def scores_in_events(receiver):
    scores = {}
    for body, _ in receiver.requests:
        for record in ExportLogsServiceRequest.FromString(body).resource_logs[0].scope_logs[0].log_records:
            values = {each.key: each.value for each in record.attributes}
            if values["gen_ai.evaluation.name"].string_value == "faithfulness":
                scores[record.trace_id.hex()] = values["gen_ai.evaluation.score.value"].double_value
    return scores


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--judge", default="rule")
    options = parser.parse_args()
    pythons = {
        name: environment_for(options.folder, name, name + bound, *PIPELINE_NEEDS) for name, bound in PACKAGES.items()
    }
    with contextlib.ExitStack() as stack:
        phoenix = stack.enter_context(phoenix_server(environment_for(options.folder, "arize-phoenix", *PHOENIX_NEEDS)))
        langfuse, collector = stack.enter_context(Receiver()), stack.enter_context(Receiver())
        phoenix_url = str(phoenix.base_url).rstrip("/")
        variables = {
            "GROUNDSCORE_ALLOWED_NETWORKS": "127.0.0.0/8",
            "PHOENIX_BASE_URL": phoenix_url,
            "OTEL_EXPORTER_OTLP_LOGS_ENDPOINT": collector.url,
            "LANGFUSE_BASE_URL": langfuse.url,
            "LANGFUSE_PUBLIC_KEY": "pk-lf-test",
            "LANGFUSE_SECRET_KEY": "sk-lf-test",
        }
        live, traced, checks = stack.enter_context(live_service(**variables)), {}, {}
        for package, python in pythons.items():
            monitor = {"name": package, "judge": options.judge, "thresholds": {"faithfulness": 0.8}}
            monitor["scores_to"] = ["phoenix", "langfuse", "otel"]
            live.api.post("/v1/monitors", json=monitor).raise_for_status()
            items = run_pipelines(python, package, live, phoenix_url)
            earlier, traced = traced, traced_results(live.api, package, len(items))
            direct = live.api.score(items, options.judge)["items"]
            new = [result for trace_id, result in traced.items() if trace_id not in earlier]
            checks[f"{package}: {len(items)} answers as if posted"] = verdicts(new) == verdicts(direct)
        expected = {trace_id: faithfulness(result) for trace_id, result in traced.items()}
        checks[f"{len(expected)} scores in Phoenix"] = scores_in_phoenix(phoenix) == expected
        checks["The same in Langfuse's types"] = scores_for_langfuse(pythons["langfuse"], langfuse) == expected
        checks["The same in evaluation events"] = scores_in_events(collector) == expected
    for name, passed in checks.items():
        print("ok    " if passed else "FAILED", name)
    sys.exit(not all(checks.values()))


if __name__ == "__main__":
    main()

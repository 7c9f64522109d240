"""Times each feature through HTTP, the console and the CLI, on runs of a usual size and of ten times that.

python -m benchmarks.speed.features [ANSWERS]

ANSWERS is at least 50. The routes that were left untimed are listed last.
"""

import re
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.harness import answers, timed, write_jsonl
from groundscore_service.route_table import handlers
from tests.support.live import live_service
from tests.support.mock_provider import MockProvider
from tests.support.populated import NAME, address, populate, query_for
from tests.support.service import eventually

ROUTES = sorted(
    f"{method} " + re.sub(r":\w+}", "}", path)
    for _, handler in handlers()
    for method in handler.http_methods
    for path in handler.paths
)


class Stopwatch:
    """Times every request of a client. A route keeps its slowest success."""

    def __init__(self, api):
        self.seconds, self.refusals = {}, {}
        api.event_hooks = {"request": [self._start], "response": [self._stop]}

    def _start(self, _):
        self._started = time.perf_counter()

    def _stop(self, response):
        response.read()
        took, asked = time.perf_counter() - self._started, f"{response.request.method} {response.url.path}"
        # ROUTES is sorted, so a fixed path such as /runs/upload comes before /runs/{run_id}.
        route = next(route for route in ROUTES if re.fullmatch(re.sub(r"{\w+}", "[^/]+", route), asked))
        is_get = response.request.method == "GET"
        if response.is_error:
            assert is_get and response.is_client_error, f"{asked}: {response.text}"
            self.refusals[route] = response.status_code
        elif not (is_get and "Prefer" in response.request.headers):  # That would time the run, not the route.
            self.seconds[route] = max(took, self.seconds.get(route, 0))


def score_in_other_ways(api, items, ids, file):
    """Each run ends before the next request, so that no timing competes with a worker."""
    upload = {"files": {"file": (file.name, file.read_bytes())}, "data": {"judge": "rule"}}
    api.post("/v1/preview", **upload)
    api.post("/console/upload/preview", **upload)
    api.post("/v1/estimates", json={"items": items, "judge": "openai:gpt-6-luna"})
    api.wait(api.post("/v1/runs/upload", **upload).json()["id"])
    api.wait(api.post("/console/upload", **upload).headers["location"].rpartition("/")[2])
    api.wait(api.post(f"/v1/runs/{ids['run_id']}/rejudge", json={"judge": "rule", "cache": False}).json()["id"])
    in_parts = api.post("/v1/runs", json={"items": [], "judge": "rule", "open": True}).json()["id"]
    api.post(f"/v1/runs/{in_parts}/items", json={"items": items})
    api.wait(in_parts)
    monitor = f"/v1/monitors/{ids['monitor']}"
    api.patch(monitor, json={"sample_rate": 1, "daily_answers": len(items)})
    api.post(f"{monitor}/answers", json={"items": items})
    eventually(lambda: api.get(f"{monitor}/state").json()["today"]["scored"] == len(items), 300)


def label_samples(api, ids):
    """One sample in the console and one through the API, with made-up labels."""
    for by_console in (True, False):
        sample = api.post("/v1/samples", json={"run_id": ids["run_id"], "size": 50, "annotators": 1}).json()["id"]
        path = f"/v1/samples/{sample}"
        tasks = api.get(f"{path}/tasks", params={"limit": 1000}).json()["data"]
        labels = [{"task": task["id"], "label": "SUPPORTED" if task["id"] % 5 else "NOT_SUPPORTED"} for task in tasks]
        api.post(f"{path}/labels", json={"labels": labels, "final": not by_console})
        if by_console:
            api.post(f"/console/samples/{sample}/label", data=labels[0] | {"label": "PARTIAL"})
            api.post(f"/console/samples/{sample}/hand-in")
        api.get(f"{path}/correction").raise_for_status()
        api.get(f"/console/samples/{sample}").raise_for_status()
    api.post(f"{path}/freeze", json={"name": "labelled"})


def read_everything(api, ids):
    for path in (route.removeprefix("GET ") for route in ROUTES if route.startswith("GET ")):
        if "{fit_id}" not in path:  # A fit needs the local judge's models.
            api.get(address(path, ids), params=query_for(path, ids))


def audit_and_erase(api, ids):
    api.post("/console/audit/bundles", data={"run": ids["run_id"]})
    assert api.post("/v1/audit/check", json={}).json()["ok"]
    api.put("/v1/retention", json={"days": 365})
    api.post("/v1/erasures", json={"tags": {"risk": "high"}, "all_runs": True})


def through_the_cli(live, ids, file):
    folder, run = file.parent, ids["run_id"]
    other = live.api.get("/v1/runs", params={"system": NAME}).json()["data"][-1]["id"]
    (folder / "key").write_text(live.cli("audit", "key").stdout)
    commands = {
        "parse": [file],
        "score": [file, "--judge=rule"],
        "score --dry-run": [file, "--judge=openai:gpt-6-luna"],
        "runs show": [run],
        "runs export": [run, "-o", folder / "results.csv"],
        "meta-eval": ["--gold", NAME, "--judge=rule"],
        "gate": [run, "--baseline", other, "--waive=unvalidated_judge=Timing"],
        "compare": [run, other],
        "history": [NAME],
        "report": [run, "-o", folder / "report.html"],
        "audit export": [run, "-o", folder / "bundle.zip"],
        "audit verify": [folder / "bundle.zip", "--key", folder / "key"],
        "audit check": [],
        "erase": ["--run", run, "--tag=risk=high", "--dry-run"],
    }
    seconds = {}
    for name, arguments in commands.items():
        took, done = timed(lambda name=name, arguments=arguments: live.cli(*name.split(), *arguments))
        assert done.returncode == 0, f"{name}: {done.stderr}"
        seconds[f"groundscore {name}"] = took
    return seconds


def measure(count):
    items = list(answers(count))
    with (
        MockProvider() as provider,
        tempfile.TemporaryDirectory() as folder,
        live_service(
            **provider.environment, GROUNDSCORE_PROVIDER_ATTEMPTS="1", GROUNDSCORE_ALLOWED_NETWORKS="127.0.0.0/8"
        ) as live,
    ):
        live.api.score(list(answers(20, seed=9)))
        stopwatch, file = Stopwatch(live.api), write_jsonl(Path(folder) / "answers.jsonl", items)
        ids = populate(live.api, items)
        read_everything(live.api, ids)
        live.api.delete(f"/v1/holds/{ids['hold_id']}")
        commands = through_the_cli(live, ids, file)
        score_in_other_ways(live.api, items, ids, file)
        label_samples(live.api, ids)
        audit_and_erase(live.api, ids)
        return stopwatch.seconds | commands, stopwatch.refusals


if __name__ == "__main__":
    usual = int(sys.argv[1]) if sys.argv[1:] else 1_000
    (small, small_refusals), (large, large_refusals) = measure(usual), measure(10 * usual)
    both, refusals = large.keys() & small.keys(), small_refusals | large_refusals
    print(f"{'Milliseconds, slowest first':<64}{usual:>9,}{10 * usual:>9,}")
    for name in sorted(both, key=large.get, reverse=True):
        print(f"{name:<64}{1000 * small[name]:>9,.0f}{1000 * large[name]:>9,.0f}")
    untimed = [route for route in ROUTES if route not in both]
    print(f"\nNot timed: {len(untimed)} of {len(ROUTES)} routes")
    for route in untimed:
        print(f"{route} (refused with {refusals[route]})" if route in refusals else route)

"""Times each feature through HTTP, the console and the CLI, on runs of a usual size and of ten times that.

python -m benchmarks.features [ANSWERS]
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


def through_http(live, items):
    """Each write that fills a project, and then each GET in the route table."""
    seconds = {}

    def note(response):
        response.read()
        if response.request.method == "POST":
            path = re.sub(r"/[a-z]+_[0-9a-f]+", "/{id}", response.url.path)
            seconds[f"POST {path}"] = time.perf_counter() - response.request.started

    live.api.event_hooks = {
        "request": [lambda request: setattr(request, "started", time.perf_counter())],
        "response": [note],
    }
    ids = populate(live.api, items)
    live.api.event_hooks = {}
    for _, handler in handlers():
        if "GET" in handler.http_methods and handler.opt["permission"]:
            (path,) = handler.paths
            took, response = timed(lambda path=path: live.api.get(address(path, ids), params=query_for(path, ids)))
            assert not response.is_server_error, path
            if response.is_success:
                seconds["GET " + re.sub(r":\w+}", "}", path)] = took
    return seconds, ids


def through_the_cli(live, items, ids, folder):
    file, run = write_jsonl(folder / "answers.jsonl", items), ids["run_id"]
    other = next(
        each["id"] for each in live.api.get("/v1/runs", params={"system": NAME}).json()["data"] if each["id"] != run
    )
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
        seconds, ids = through_http(live, items)
        for hold in live.api.get("/v1/holds").json()["data"]:
            live.api.delete(f"/v1/holds/{hold['id']}")
        return seconds | through_the_cli(live, items, ids, Path(folder))


if __name__ == "__main__":
    usual = int(sys.argv[1]) if sys.argv[1:] else 1_000
    small, large = measure(usual), measure(10 * usual)
    print(f"{'Milliseconds, slowest first':<64}{usual:>9,}{10 * usual:>9,}")
    for name in sorted(large.keys() & small.keys(), key=large.get, reverse=True):
        print(f"{name:<64}{1000 * small[name]:>9,.0f}{1000 * large[name]:>9,.0f}")

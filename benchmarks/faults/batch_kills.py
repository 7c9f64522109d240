"""Kills a worker with SIGKILL at each step of a batch, at both providers, with expiry and partial failure throughout.

    python -m benchmarks.faults.batch_kills

It fails unless each run's verdicts and metrics equal the direct run's, every prompt was billed once, the recorded
tokens are those that the provider delivered, and the provider keeps no text.
"""

import contextlib
import os
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from aiohttp import web
from msgspec.structs import replace

from tests.llm.cases import ANTHROPIC, OPENAI, metrics, posted, start
from tests.support.mock_batches import MockBatches
from tests.support.service import GROUNDSCORE, Service, environment, eventually, running_servers_in, scratch_settings

ITEMS = 8
FAULTS = [None, "expired", "500", None, "expired"]
# "After" is when the provider has acted and the worker has not yet heard so.
STEPS = ["before create", "after create", "after look", "after download", "before delete", "after delete"]
MATRIX = [(OPENAI, step) for step in ["before upload", "after upload", *STEPS]] + [(ANTHROPIC, step) for step in STEPS]


def worker_process(settings):
    return subprocess.Popen([*GROUNDSCORE, "worker"], env=environment(settings), stdout=subprocess.DEVNULL)


@contextlib.contextmanager
def killable_worker(settings):
    """Gives a function that kills the worker, waits for its death and starts another."""
    workers = [worker_process(settings)]

    def kill():
        workers[-1].kill()
        workers[-1].wait()
        workers.append(worker_process(settings))

    try:
        yield kill
    finally:
        workers[-1].kill()
        workers[-1].wait()


def trial(api, mock, kill, judge, step):
    killed = threading.Event()

    def hook(now):
        if now == step and not killed.is_set():
            killed.set()
            kill()
            if now.startswith("before"):
                return web.Response(status=502)
        return None

    mock.billed.clear()
    mock.delivered.clear()
    mock.script.extend(FAULTS)
    mock.hook, calls = hook, mock.calls
    run_id = start(api, posted(ITEMS), judge, batch=True, cache=False)
    eventually(lambda: api.wait(run_id)["finished_at"], 300)
    eventually(lambda: not mock.keeps_text, 120)
    scorecard, items = (
        api.get(f"/v1/runs/{run_id}/scorecard").json(),
        api.get(f"/v1/runs/{run_id}/items").json()["data"],
    )
    found = {
        "killed": killed.is_set(),
        "billed once": list(mock.billed.values()) == [1] * ITEMS and mock.calls == calls,
        "all recorded": {name: scorecard["cost"][name] for name in mock.delivered} == mock.delivered,
    }
    direct = api.score(posted(ITEMS), judge, cache=False)
    same_verdicts = [item["statements"] for item in items] == [item["statements"] for item in direct["items"]]
    return found | {"as the direct run": same_verdicts and metrics({"scorecard": scorecard}) == metrics(direct)}


def main():
    failed = 0
    with tempfile.TemporaryDirectory() as scratch, running_servers_in(scratch) as servers, MockBatches() as mock:
        providers = Path(scratch, "providers.toml")
        providers.write_text("[providers.openai]\nbatch_poll = 0.2\n[providers.anthropic]\nbatch_poll = 0.2")
        os.environ.update(mock.environment, GROUNDSCORE_PROVIDERS=str(providers))
        settings = replace(scratch_settings(servers, Path(scratch, "data")), lease_seconds=5)
        with (
            Service(settings, workers=0) as service,
            service.new_project() as project,
            killable_worker(settings) as kill,
        ):
            for judge, step in MATRIX:
                found = trial(project.client(), mock, kill, judge, step)
                failed += not all(found.values())
                print(judge, step, found, flush=True)
    print(f"{len(MATRIX) - failed} of {len(MATRIX)} passed")
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()

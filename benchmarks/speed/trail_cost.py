"""What the audit trail costs: the same work with it and with it cut out, in turns.

Cut out are events, the binding of rows, salts and digests, Merkle hashing, the erasure triggers and the sealer.
CPU time is that of the API, the worker, PostgreSQL and Valkey, without the client and the mock provider.

python -m benchmarks.speed.trail_cost [ANSWERS] [TURNS]
"""

import contextlib
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import psutil

from benchmarks.harness import answers
from groundscore_application import events, texts
from groundscore_application.audit import rows, sealer
from groundscore_core import leaves
from groundscore_core.audit import merkle
from tests.support.mock_provider import MockProvider
from tests.support.service import Service, running_servers_in, scratch_settings

# The judge, the answers in a request, and how many times fewer answers are sent.
WORKLOADS = {
    "rule, 1,000 answers a request": ("rule", 1_000, 1),
    "LLM with no delay, 500 a request": ("openai:gpt-6-luna", 500, 5),
    "rule, one answer a request": ("rule", 1, 25),
}


async def nothing(*_, **__):
    return None


@contextlib.contextmanager
def without_trail(service):
    def switch_triggers(state):
        for table in ("result_texts", "verdict_cache", "texts"):
            service.sql(f"ALTER TABLE {table} {state} TRIGGER erased")

    stand_ins = {
        events.record_event: nothing,
        rows.bind_rows: nothing,
        rows.bind_returned: lambda *_, **__: None,
        sealer.seal_pending: nothing,
        texts.seal_text: lambda body: texts.SealedText(b"", body, time.perf_counter_ns().to_bytes(8)),
        leaves.item_leaf: lambda *_: b"",
        leaves.result_leaf: lambda *_: b"",
        merkle.node_hash: lambda *_: b"",
    }
    with contextlib.ExitStack() as stack:
        for module in [module for name, module in sys.modules.items() if name.startswith("groundscore_")]:
            for original, stand_in in stand_ins.items():
                if getattr(module, original.__name__, None) is original:
                    stack.enter_context(patch.object(module, original.__name__, stand_in))
        switch_triggers("DISABLE")
        stack.callback(switch_triggers, "ENABLE")
        yield


def cpu_seconds(mock):
    servers = 0.0
    for child in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):
            servers += sum(child.cpu_times()[:4])
    provider = time.clock_gettime(time.pthread_getcpuclockid(mock._thread.ident))
    return servers + time.process_time() - time.thread_time() - provider


def measure(service, api, mock, judge, batches):
    cpu, started = cpu_seconds(mock), time.perf_counter()
    for batch in batches:
        if len(batch) == 1:
            run = api.score(batch, judge, cache=False)["run"]
        else:
            run = api.wait(api.post("/v1/runs", json={"items": batch, "judge": judge, "cache": False}).json()["id"])
        assert run["counts"]["scored"] == len(batch), run
    seconds = time.perf_counter() - started
    # Waiting for the sealer's next round would charge the trail with up to a second of everything's idle polling.
    service.run(sealer.seal_pending(service.backend.db, service.settings))
    return seconds, cpu_seconds(mock) - cpu


def compare(service, api, mock, judge, size, count, turns):
    posted = list(answers(count))
    batches = [posted[start : start + size] for start in range(0, count, size)]
    measure(service, api, mock, judge, batches[:1])
    losses = []
    for turn in range(turns):
        taken = {}
        for trail in (True, False) if turn % 2 else (False, True):
            with contextlib.nullcontext() if trail else without_trail(service):
                taken[trail] = measure(service, api, mock, judge, batches)
        losses.append([1 - bare / full for bare, full in zip(taken[False], taken[True], strict=True)])
    for unit, shares in zip(("clock", "CPU time"), zip(*losses, strict=True), strict=True):
        print(f"  throughput lost, by {unit}: {statistics.median(shares):.1%} ({min(shares):.1%} to {max(shares):.1%})")
    print(f"  CPU time an answer in the last turn, with the trail: {taken[True][1] / count * 1000:.2f} ms")


def main(folder, count=10_000, turns=5):
    with MockProvider(keep_requests=False) as mock, running_servers_in(folder) as servers:
        os.environ.update(mock.environment)
        with Service(scratch_settings(servers, folder / "data")) as service, service.new_project() as project:
            for name, (judge, size, fewer) in WORKLOADS.items():
                print(name)
                compare(service, project.client(), mock, judge, size, count // fewer, turns)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), *map(int, sys.argv[1:]))

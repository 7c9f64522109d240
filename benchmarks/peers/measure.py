"""Time one tool against the mock provider, and print what was seen as JSON.

The other benchmarks here run it as a process, with the arguments TOOL ANSWERS LATENCY [IN_FLIGHT...].
A peer expects a new network namespace, is always one process, and may be given several numbers in flight to try.
"""

import fcntl
import json
import os
import socket
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil

from benchmarks.harness import timed, write_jsonl
from benchmarks.peers.answers import answers
from benchmarks.peers.drive_peer import MODEL
from benchmarks.peers.replies import REPLIES, sent_text
from groundscore_application.config.providers import Provider
from tests.support.live import live_service
from tests.support.mock_provider import MockProvider

FIRST = 1000
WARM_UP = 300
DEFAULT_CONCURRENCY = Provider(name="", profile="", base_url="", key_variable="").concurrency
_SIOCSIFFLAGS, _IFF_UP = 0x8914, 1


def groundscore(mock, count):
    """From the POST to the scorecard, with everything stored. The verdict cache is on, and misses."""
    items = list(answers(count, FIRST))
    body = json.dumps({"judge": f"openai:{MODEL}", "items": items}).encode()
    with live_service(workers=None, **mock.environment) as live:

        def score():
            run = live.wait(live.api.post("/v1/runs", content=body).raise_for_status().json()["id"])
            return live.api.get(f"/v1/runs/{run['id']}/scorecard").json()

        # Enough chunks for every worker to take one, and import its SDK.
        workers = len(live.workers()) or 1
        in_flight, warm_up = workers * DEFAULT_CONCURRENCY, workers * WARM_UP
        live.api.score(list(answers(warm_up, FIRST + count)), f"openai:{MODEL}")
        before = _cpu_seconds(live.process.pid)
        seconds, scorecard = timed(score)
        cpu = _cpu_seconds(live.process.pid) - before
    found = scorecard["counts"]["scored"], scorecard["cost"]["calls"], scorecard["faithfulness"]["value"]
    if found != (count, count, 0.75) or mock.most_in_flight > in_flight:
        sys.exit(f"groundscore did not score as it should: {found}")
    return {
        "seconds": seconds,
        "cpu_seconds": cpu,
        "in_flight": in_flight,
        "workers": workers,
        "judged": count + warm_up,
    }


def _cpu_seconds(pid):
    service = psutil.Process(pid)
    return sum(sum(process.cpu_times()[:4]) for process in (service, *service.children(recursive=True)))


def peer(tool, mock, count, settings):
    quiet = {"RAGAS_DO_NOT_TRACK": "true", "PHOENIX_TELEMETRY_ENABLED": "false"}
    with tempfile.TemporaryDirectory() as scratch:
        path = write_jsonl(Path(scratch, "answers.jsonl"), answers(count, FIRST))
        command = [f".venvs/{tool}/bin/python", "benchmarks/peers/drive_peer.py", tool, path, *map(str, settings)]
        done = subprocess.run(command, env=os.environ | mock.environment | quiet, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr[-2000:])
    return json.loads(done.stdout.splitlines()[-1])


def main(tool, count, latency, settings):
    if tool != "groundscore":
        with socket.socket() as handle:
            fcntl.ioctl(handle, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))
    exchanges, replies = [], {}

    def reply(body):
        # A tool's prompts differ only in their data, so each reply is made once and costs the mock nothing after.
        kind = "StatementFaithfulnessAnswer" in body["messages"][0]["content"]
        if kind not in replies:
            replies[kind] = REPLIES[tool](body)
            exchanges.append({"sent": sent_text(body), "reply": replies[kind]})
        return replies[kind]

    with MockProvider(latency=latency, reply=reply, keep_requests=False) as mock:
        found = groundscore(mock, count) if tool == "groundscore" else peer(tool, mock, count, settings)
    if mock.calls != len(exchanges) * found["judged"]:
        sys.exit(f"{tool} made {mock.calls} calls for {found['judged']} answers")
    print(json.dumps(found | {"exchanges": exchanges}))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), float(sys.argv[3]), list(map(int, sys.argv[4:])))

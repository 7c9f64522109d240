"""Time one tool against the mock provider, and print what was seen as JSON.

Usage: python -m benchmarks.peers.measure TOOL ANSWERS IN_FLIGHT LATENCY WORKERS
A peer expects a new network namespace, and is always one process.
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

from benchmarks.harness import live_service, timed, write_jsonl
from benchmarks.peers.answers import answers
from benchmarks.peers.drive_peer import MODEL
from benchmarks.peers.replies import REPLIES, sent_text
from tests.support.mock_provider import MockProvider

FIRST = 1000
WARM_UP = 600
_SIOCSIFFLAGS, _IFF_UP = 0x8914, 1


def groundscore(mock, count, in_flight, workers):
    """From the POST to the scorecard, with everything stored. The verdict cache is on, and misses."""
    items = list(answers(count, FIRST + WARM_UP))
    body = json.dumps({"judge": f"openai:{MODEL}", "items": items}).encode()
    with live_service(workers, GROUNDSCORE_PROVIDER_CONCURRENCY=str(in_flight // workers), **mock.environment) as live:

        def score():
            run = live.wait(live.api.post("/v1/runs", content=body).raise_for_status().json()["id"])
            return live.api.get(f"/v1/runs/{run['id']}/scorecard").json()

        # Enough chunks for every worker to take one, and import its SDK.
        live.api.score(list(answers(WARM_UP, FIRST)), f"openai:{MODEL}")
        before = _cpu_seconds(live.process.pid)
        seconds, scorecard = timed(score)
        cpu = _cpu_seconds(live.process.pid) - before
    found = scorecard["counts"]["scored"], scorecard["cost"]["calls"], scorecard["faithfulness"]["value"]
    if found != (count, count, 0.75) or mock.most_in_flight > in_flight:
        sys.exit(f"groundscore did not score as it should: {found}")
    return {"seconds": seconds, "cpu_seconds": cpu}


def _cpu_seconds(pid):
    service = psutil.Process(pid)
    return sum(sum(process.cpu_times()[:4]) for process in (service, *service.children(recursive=True)))


def peer(tool, mock, count, in_flight):
    quiet = {"RAGAS_DO_NOT_TRACK": "true", "PHOENIX_TELEMETRY_ENABLED": "false"}
    with tempfile.TemporaryDirectory() as scratch:
        path = write_jsonl(Path(scratch, "answers.jsonl"), answers(count + 1, FIRST))
        command = [f".venvs/{tool}/bin/python", "benchmarks/peers/drive_peer.py", tool, path, str(in_flight)]
        done = subprocess.run(command, env=os.environ | mock.environment | quiet, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr[-2000:])
    return json.loads(done.stdout.splitlines()[-1])


def main(tool, count, in_flight, latency, workers):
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
        if tool == "groundscore":
            found, judged = groundscore(mock, count, in_flight, workers), count + WARM_UP
        else:
            found, judged = peer(tool, mock, count, in_flight), count + 1
    if mock.calls != len(exchanges) * judged:
        sys.exit(f"{tool} made {mock.calls} calls for {judged} answers")
    print(json.dumps(found | {"exchanges": exchanges}))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), float(sys.argv[4]), int(sys.argv[5]))

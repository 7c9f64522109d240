"""Intake, scoring with `rule`, the latency of one answer, and start-up, on the embedded service.

python -m benchmarks.speed.throughput
"""

import json
import os
import statistics
import subprocess
import tempfile
from itertools import cycle, islice
from pathlib import Path

from benchmarks.harness import answers, peak_megabytes, percentile, timed, write_jsonl
from benchmarks.judges.answers import item_of, read_twins
from benchmarks.targets import report
from tests.support.live import live_service
from tests.support.service import GROUNDSCORE

BATCH = 10_000


def ordinary_answers():
    """The twins, repeated. Unlike invented words, they have lists, tables, courtesies and Chinese."""
    return islice(cycle(map(item_of, read_twins())), BATCH)


def time_batch(live, items):
    """The answers accepted a second, those scored a second, and the bytes of one."""
    body = json.dumps({"judge": "rule", "cache": False, "items": list(items)}).encode()
    posting, response = timed(lambda: live.api.post("/v1/runs", content=body))
    waiting, run = timed(lambda: live.wait(response.json()["id"]))
    reading, scorecard = timed(lambda: live.api.get(f"/v1/runs/{run['id']}/scorecard").json())
    assert scorecard["counts"]["scored"] == BATCH
    return BATCH / posting, BATCH / (posting + waiting + reading), len(body) // BATCH


def over_http():
    with live_service() as live:
        live.api.score(list(answers(200, seed=9)))
        accepted, scored, sizes = zip(*(time_batch(live, answers(BATCH, seed)) for seed in range(3)), strict=True)
        _, ordinary, _ = time_batch(live, ordinary_answers())
        singles = [timed(lambda item=item: live.api.score([item], cache=False))[0] for item in answers(300, seed=5)]
        return {
            "answer_bytes": sizes[0],
            "accepted_per_second": round(statistics.median(accepted)),
            "scored_per_second": round(statistics.median(scored)),
            "ordinary_scored_per_second": round(ordinary),
            "one_answer_ms": {name: round(1000 * percentile(singles, p), 1) for name, p in (("p50", 50), ("p95", 95))},
            "worker_peak_mb": peak_megabytes(live.workers()[0].pid),
            "api_peak_mb": peak_megabytes(live.process.pid),
        }


def from_a_stopped_service():
    with tempfile.TemporaryDirectory() as folder:
        env = os.environ | {"GROUNDSCORE_DATA_DIR": f"{folder}/data"}
        score = ("score", write_jsonl(Path(folder) / "ten.jsonl", answers(10)), "--judge=rule")

        def seconds(*arguments):
            command = [*GROUNDSCORE, *arguments]
            return round(timed(lambda: subprocess.run(command, env=env, check=True, capture_output=True))[0], 2)

        return {
            "help_seconds": statistics.median(seconds("--help") for _ in range(5)),
            "first_score_seconds": seconds(*score),
            "score_seconds": statistics.median(seconds(*score) for _ in range(5)),
        }


def targets(figures):
    return {
        "at least 5,000 answers accepted a second": figures["accepted_per_second"] >= 5_000,
        "at least 500 answers scored a second": figures["scored_per_second"] >= 500,
        "one answer under 50 ms at p95": figures["one_answer_ms"]["p95"] < 50,
        "the worker under 300 MB": figures["worker_peak_mb"] < 300,
        "--help under 0.3 s": figures["help_seconds"] < 0.3,
        "10 answers from a stopped service under 4 s": figures["score_seconds"] < 4,
        "10 answers from a new data folder under 4 s": figures["first_score_seconds"] < 4,
    }


if __name__ == "__main__":
    figures = over_http() | from_a_stopped_service()
    report(figures, targets(figures))

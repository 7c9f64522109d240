"""What the benchmarks share: the real service in processes of its own, and seeded answers."""

import contextlib
import itertools
import json
import os
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import msgspec
import psutil

from groundscore_cli.embedded.state import ready_service
from tests.support.service import GROUNDSCORE, Client, eventually

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_SMALL_WORDS = ["the", "of", "and", "in", "to", "a", "is", "for", "with", "was", "by", "on"]


class Live:
    """`api` is an HTTP client, and `env` points a command at the same service."""

    def __init__(self, process, data, env):
        self.process, self.data = process, data
        self.state = eventually(lambda: ready_service(data), 120)
        self.url, self.key = self.state.url, self.state.key
        self.api = Client(self.url, self.key)
        self.env = env | {"GROUNDSCORE_URL": self.url, "GROUNDSCORE_API_KEY": self.key}

    def cli(self, *arguments):
        return subprocess.run([*GROUNDSCORE, *map(str, arguments)], env=self.env, capture_output=True, text=True)

    def workers(self):
        return [child for child in psutil.Process(self.process.pid).children() if child.cmdline()[-1:] == ["worker"]]

    def post_in_parts(self, items, part=2_000, **options):
        """Post any number of items, given as an iterable, and return the run's id."""
        run_id = self.api.post("/v1/runs", json={"items": [], "open": True, "judge": "rule", **options}).json()["id"]
        remaining, more = iter(items), True
        while more:
            batch = list(itertools.islice(remaining, part))
            body = msgspec.json.encode({"items": batch, "open": (more := len(batch) == part)})
            self.api.post(f"/v1/runs/{run_id}/items", content=body).raise_for_status()
        return run_id

    def wait(self, run_id):
        while not (run := self.api.wait(run_id))["finished_at"] and run["status"] != "paused":
            pass
        return run


@contextlib.contextmanager
def live_service(workers=1, data=None, **variables):
    """`groundscore serve`, by default on a scratch folder."""
    with tempfile.TemporaryDirectory() as scratch:
        data = Path(data or scratch)
        env = os.environ | {"GROUNDSCORE_DATA_DIR": str(data)} | variables
        command = [*GROUNDSCORE, "serve", "--port=0", f"--workers={workers}"]
        process = subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL)
        try:
            yield Live(process, data, env)
        finally:
            process.terminate()
            process.wait()


def answers(count, seed=0, first=0):
    """Distinct 4 KB items: 4 sentences, 6 citations and 5 sources of 100 words. About one statement in five fails."""
    rng = random.Random(seed)
    words = ["".join(rng.choices(_SYLLABLES, k=rng.randint(2, 5))) for _ in range(20_000)] + _SMALL_WORDS * 600
    for number in range(first, first + count):
        sources = [[" ".join(rng.choices(words, k=20)).capitalize() for _ in range(5)] for _ in range(5)]
        sentences = []
        for markers in ("[1]", "[2][3]", "[4]", "[5][1]"):
            said = (
                rng.choice(sources[int(markers[1]) - 1]) if rng.random() < 0.8 else " ".join(rng.choices(words, k=20))
            )
            sentences.append(f"{said.capitalize()} {markers}.")
        yield {
            "id": f"answer-{number}",
            "question": f"What is known about topic {number}?",
            "answer": " ".join(sentences),
            "sources": [{"text": ". ".join(source) + "."} for source in sources],
            "tags": {"risk": rng.choice(["low", "high"]), "type": rng.choice(["fact", "multi-hop", "summary"])},
        }


def write_jsonl(path, items):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(item, ensure_ascii=False) + "\n" for item in items)
    return path


def timed(work):
    """The seconds that `work` took, and what it gave."""
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def peak_megabytes(pid):
    status = Path(f"/proc/{pid}/status").read_text()
    return round(int(status.partition("VmHWM:")[2].split()[0]) / 1024)


def percentile(values, percent):
    return statistics.quantiles(values, n=100, method="inclusive")[percent - 1]

"""`groundscore serve` in processes of its own, as a user runs it."""

import contextlib
import itertools
import os
import subprocess
import tempfile
from pathlib import Path

import msgspec
import psutil

from groundscore_cli.embedded.state import LOCAL_KEY, ready_service
from tests.support.service import GROUNDSCORE, Client, eventually


class Live:
    """`api` is an HTTP client, and `env` points a command at the same service."""

    def __init__(self, process, data, env):
        self.process, self.data = process, data
        self.state = eventually(lambda: ready_service(data), 120)
        self.url, self.key = self.state.url, (data / LOCAL_KEY).read_text()
        self.api = Client(self.url, self.key)
        self.env = env | {"GROUNDSCORE_URL": self.url, "GROUNDSCORE_API_KEY": self.key}

    def cli(self, *arguments):
        return subprocess.run([*GROUNDSCORE, *map(str, arguments)], env=self.env, capture_output=True, text=True)

    def workers(self):
        return [child for child in psutil.Process(self.process.pid).children() if "worker" in child.cmdline()]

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
    """`groundscore serve`, by default on a scratch folder. With `workers=None` it chooses their number itself."""
    with tempfile.TemporaryDirectory() as scratch:
        data = Path(data or scratch)
        env = os.environ | {"GROUNDSCORE_DATA_DIR": str(data)} | variables
        command = [*GROUNDSCORE, "serve", "--port=0", *([] if workers is None else [f"--workers={workers}"])]
        process = subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL)
        try:
            yield Live(process, data, env)
        finally:
            process.terminate()
            process.wait()

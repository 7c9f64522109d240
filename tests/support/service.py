"""The real service for tests and benchmarks: its servers, its API over HTTP, and a worker."""

import asyncio
import contextlib
import itertools
import os
import sys
import threading
import time
import uuid
from concurrent.futures import Future

import asyncpg
import httpx
import uvloop
from click.testing import CliRunner
from msgspec.structs import replace

from groundscore_application.backend import open_backend
from groundscore_application.config.settings import load_settings
from groundscore_application.keys import create_key, operator_of
from groundscore_cli.embedded.servers import running_servers
from groundscore_cli.main import main
from groundscore_cli.processes import bind, serve_api
from groundscore_schemas.keys import KeyRequest, Role
from groundscore_workers.worker import Worker

GROUNDSCORE = [sys.executable, "-m", "groundscore_cli"]

_numbers = itertools.count(1)


@contextlib.contextmanager
def running_servers_in(folder):
    with running_servers(replace(load_settings(), data_dir=str(folder), database_url="", redis_url="")) as servers:
        yield servers.settings


def scratch_settings(servers, data_dir):
    """Settings for a new, empty database on those servers."""
    number = next(_numbers)

    async def create():
        conn = await asyncpg.connect(servers.database_url)
        await conn.execute(f"CREATE DATABASE scratch_{number}")
        await conn.close()

    # In a thread, so that it also works from a test that has an event loop.
    thread = threading.Thread(target=asyncio.run, args=(create(),))
    thread.start()
    thread.join()
    data_dir.mkdir(parents=True, exist_ok=True)
    return replace(
        servers,
        data_dir=str(data_dir),
        database_url=servers.database_url.replace("/postgres?", f"/scratch_{number}?"),
        redis_url=f"{servers.redis_url}?db={0 if number == 1 else 1 + number % 15}",
        allowed_networks="127.0.0.0/8",
    )


def environment(settings, **extra):
    """The environment for a groundscore process on those settings."""
    names = ("database_url", "redis_url", "data_dir", "allowed_networks", "lease_seconds")
    return os.environ | {f"GROUNDSCORE_{name.upper()}": str(getattr(settings, name)) for name in names} | extra


def eventually(probe, seconds=30):
    """The first true value that `probe` gives."""
    deadline = time.monotonic() + seconds
    while not (value := probe()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.03)
    return value


class Service:
    """Runs in a thread of this process, so it sees the environment as a test has patched it."""

    def __init__(self, settings, workers=1):
        self.settings, self._workers = settings, workers
        self._listener, self.url = bind("127.0.0.1", 0)
        self._started = Future()
        self._thread = threading.Thread(target=lambda: uvloop.run(self._run()), daemon=True)

    def __enter__(self):
        self._thread.start()
        self._started.result(120)
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join(60)

    async def _run(self):
        self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
        try:
            async with open_backend(self.settings) as self.backend:
                workers = [Worker(self.backend) for _ in range(self._workers)]
                tasks = [asyncio.create_task(worker.run()) for worker in workers]
                await serve_api(self.backend, self._listener, lambda: self._started.set_result(None), self._stop)
                for worker in workers:
                    worker.stop()
                await asyncio.gather(*tasks)
        except Exception as error:
            self._started.set_exception(error)

    def run(self, coroutine):
        """Await something on the service's loop, where `self.backend` may be used."""
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(120)

    def sql(self, query, *values):
        return self.run(self.backend.db.fetch(query, *values))

    def new_project(self, name=None):
        return Project(self, self.run(operator_of(self.backend.db, name or uuid.uuid4().hex)))


class Project(contextlib.ExitStack):
    def __init__(self, service, caller):
        super().__init__()
        self.service, self.caller, self.id = service, caller, caller.project_id

    def key(self, role="admin", name=None):
        return self.service.run(create_key(self.service.backend.db, self.caller, KeyRequest(Role(role), name))).key

    def client(self, role="admin", name=None):
        return self.enter_context(Client(self.service.url, self.key(role, name)))

    def cli(self, *arguments, role="admin", **options):
        """Run a command against this project. The result has `exit_code`, `stdout` and `stderr`."""
        env = {"GROUNDSCORE_URL": self.service.url, "GROUNDSCORE_API_KEY": self.key(role)}
        return CliRunner().invoke(main, [str(argument) for argument in arguments], env=env, **options)


class Client(httpx.Client):
    def __init__(self, url, key):
        super().__init__(base_url=url, headers={"Authorization": f"Bearer {key}"}, timeout=120, verify=False)
        self.key = key

    def score(self, items, judge="rule", **options):
        """`{run, scorecard, items}`, once the run has ended."""
        response = self.post(
            "/v1/runs", json={"items": items, "judge": judge, **options}, headers={"Prefer": "wait=100"}
        )
        assert response.status_code == 200, response.text
        return response.json()

    def wait(self, run_id):
        """The run, once it has ended or paused."""
        return self.get(f"/v1/runs/{run_id}", headers={"Prefer": "wait=100"}).raise_for_status().json()

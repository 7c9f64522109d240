"""The whole service on one machine: the API in this process, with workers and any embedded servers as its children."""

import asyncio
import contextlib
import fcntl
import logging
import os
import socket
import sys
import threading
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

import msgspec

from groundscore_application.backend import Backend
from groundscore_application.config.settings import Settings
from groundscore_cli.embedded.children import Child
from groundscore_cli.embedded.local_key import valid_local_key
from groundscore_cli.embedded.locks import acquire, lock_file
from groundscore_cli.embedded.scrubbing import scrubbing
from groundscore_cli.embedded.servers import running_servers
from groundscore_cli.embedded.state import (
    CLIENTS_LOCK,
    SERVICE_LOCK,
    STATE,
    RunningService,
    prepare,
    ready_service,
    write_private,
)
from groundscore_cli.exits import Failure
from groundscore_cli.processes import bind, connected, on_stop_signal, run_process, serve_api

# Gives what to print once the service at this URL is ready.
Greeting = Callable[[Backend, str], Awaitable[str]]

log = logging.getLogger(__name__)


@contextlib.contextmanager
def exclusive_use(data: Path) -> Iterator[None]:
    """Hold the data folder's service lock, or fail if a service is running there."""
    with lock_file(prepare(data) / SERVICE_LOCK) as lock:
        # An earlier state goes under the shared lock, before any command can take the service for running.
        if is_free := acquire(lock, within=1, kind=fcntl.LOCK_SH):
            (data / STATE).unlink(missing_ok=True)
        if not (is_free and acquire(lock, within=1)):
            where = f" at {other.url}" if (other := ready_service(data)) else ""
            raise Failure(f"A service is already running{where} on the data folder {data}.")
        yield


def host(settings: Settings, address: tuple[str, int], workers: int, greeting: Greeting | None) -> None:
    """Run the service. Without a `greeting` it is on demand: it prints nothing, and stops once no command uses it."""
    data = settings.data_path
    with ExitStack() as stack:
        clients = stack.enter_context(lock_file(prepare(data) / CLIENTS_LOCK))
        stack.enter_context(exclusive_use(data))
        listener, url = bind(*address)
        # The API takes a second to load, and so does making a new database.
        (loading := threading.Thread(target=_load_api, daemon=True)).start()
        servers = stack.enter_context(running_servers(settings))
        urls = {
            "GROUNDSCORE_DATABASE_URL": servers.settings.database_url,
            "GROUNDSCORE_REDIS_URL": servers.settings.redis_url,
        }
        command = [sys.executable, "-P", "-m", "groundscore_cli", "worker"]
        children = list(servers.children)
        # The first worker's threads run the local models on every core, so the others need no copy of them.
        for number in range(workers):
            flags = [] if number == 0 else ["--no-local-models"]
            children.append(Child("A worker", command + flags, env=os.environ | urls))
            stack.callback(children[-1].stop)
        stack.callback((data / STATE).unlink, missing_ok=True)
        loading.join()
        owns_database = not settings.database_url
        run_process("api", _serve(servers.settings, owns_database, listener, url, children, clients, greeting))


def _load_api() -> None:
    from groundscore_service.route_table import handlers

    list(handlers())


async def _serve(
    settings: Settings,
    owns_database: bool,
    listener: socket.socket,
    url: str,
    children: list[Child],
    clients: int,
    greeting: Greeting | None,
) -> None:
    stop = asyncio.Event()
    on_stop_signal(stop.set)
    async with connected(settings) as backend:
        await valid_local_key(backend.db, settings.data_path)
        service = RunningService(os.getpid(), url, settings.database_url, settings.redis_url, greeting is None)
        message = await greeting(backend, url) if greeting else None

        def announce() -> None:
            write_private(settings.data_path / STATE, msgspec.json.encode(service))
            if message:
                print(message, flush=True)

        supervising = asyncio.create_task(_supervise(children, clients if service.on_demand else None, stop))
        async with scrubbing(backend.db, settings.database_url) if owns_database else contextlib.nullcontext():
            await serve_api(backend, listener, announce, stop)
        supervising.cancel()


async def _supervise(children: list[Child], clients: int | None, stop: asyncio.Event) -> None:
    """Restart children that end. Given the `clients` lock of a service on demand, stop once no command holds it."""
    while clients is None or not acquire(clients):
        await asyncio.sleep(0.5)
        if clients is not None and any((child.process.poll() or 0) > 0 for child in children):
            break  # It gave up by itself and would again, while the command that waits on it saw nothing.
        for child in children:
            if not stop.is_set() and child.revive():
                log.warning("%s ended, and was started again.", child.name)
    stop.set()

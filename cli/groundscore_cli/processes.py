"""Runs the API or a worker in this process, until it is told to stop."""

import asyncio
import contextlib
import gc
import logging
import signal
import socket
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any, TypeVar

import uvloop

from groundscore_application.backend import Backend, open_backend
from groundscore_application.config.settings import Settings
from groundscore_application.telemetry import exporting
from groundscore_cli.database_errors import explaining_failures
from groundscore_cli.exits import Failure

T = TypeVar("T")


def run_process(name: str, work: Coroutine[Any, Any, T]) -> T:
    logging.basicConfig(format=f"%(asctime)s %(levelname)s {name} %(message)s", level=logging.WARNING)
    # Batches make many short-lived objects and few cycles. At the default threshold, collection took 9% of a worker.
    gc.set_threshold(50_000)
    with exporting(f"groundscore-{name}"):
        return uvloop.run(work)


def on_stop_signal(stop: Callable[[], None]) -> None:
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop)


def require_servers(settings: Settings) -> Settings:
    if not (settings.database_url and settings.redis_url):
        raise Failure("Set GROUNDSCORE_DATABASE_URL and GROUNDSCORE_REDIS_URL, or use `groundscore serve`.")
    return settings


@asynccontextmanager
async def connected(settings: Settings) -> AsyncIterator[Backend]:
    async with AsyncExitStack() as stack:
        with explaining_failures(settings.database_url):
            backend = await stack.enter_async_context(open_backend(settings))
        yield backend


def bind(host: str, port: int) -> tuple[socket.socket, str]:
    """A listening socket and its URL. Port 0 takes any free one."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise Failure(f"Could not listen on {host}:{port}: {error.strerror}. Choose another with --port.") from None
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return listener, f"http://{f'[{reachable}]' if ':' in reachable else reachable}:{listener.getsockname()[1]}"


async def serve_api(backend: Backend, listener: socket.socket, ready: Callable[[], None], stop: asyncio.Event) -> None:
    import uvicorn

    from groundscore_service.app import open_app

    class Server(uvicorn.Server):
        @contextlib.contextmanager
        def capture_signals(self) -> Iterator[None]:
            yield

        async def main_loop(self) -> None:
            ready()
            ticking = asyncio.create_task(super().main_loop())
            await stop.wait()
            ticking.cancel()

    async with open_app(backend) as app:
        config = uvicorn.Config(
            app,
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=5,
        )
        await Server(config).serve([listener])

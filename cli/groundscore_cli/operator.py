"""Direct use of the database, for what only the server's operator may do."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from msgspec.structs import replace

from groundscore_application.config.settings import Settings, load_settings
from groundscore_application.database import Pool
from groundscore_cli.embedded.attach import attach
from groundscore_cli.embedded.host import exclusive_use
from groundscore_cli.embedded.servers import running_servers
from groundscore_cli.exits import Failure
from groundscore_cli.processes import connected

T = TypeVar("T")


@contextmanager
def database_settings() -> Iterator[Settings]:
    """Settings whose database is GROUNDSCORE_DATABASE_URL, or else the embedded service's."""
    settings = load_settings()
    if settings.database_url:
        yield settings
        return
    _refuse_remote()
    with attach(settings) as service:
        yield replace(settings, database_url=service.database_url)


@contextmanager
def servers_alone(settings: Settings) -> Iterator[Settings]:
    """Settings for the database alone: the embedded one is started with no API or worker, and is not migrated."""
    if settings.database_url:
        yield settings
        return
    _refuse_remote()
    with exclusive_use(settings.data_path), running_servers(settings) as servers:
        yield servers.settings


def _refuse_remote() -> None:
    if os.environ.get("GROUNDSCORE_URL"):
        raise Failure("This command works on the server. Set GROUNDSCORE_DATABASE_URL, or unset GROUNDSCORE_URL.")


def on_database(work: Callable[[Pool], Awaitable[T]]) -> T:
    """Run `work` on a pool of connections to the database, and give its result."""

    async def run(settings: Settings) -> T:
        # Redis is not used, but a URL must be there. No connection is made until one is needed.
        async with connected(replace(settings, redis_url=settings.redis_url or "redis://")) as backend:
            return await work(backend.db)

    with database_settings() as settings:
        return asyncio.run(run(settings))

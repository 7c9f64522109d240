"""Direct use of the database, for what only the server's operator may do."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from typing import TypeVar

from msgspec.structs import replace

from groundscore_cli.embedded.attach import attach
from groundscore_cli.processes import connected
from groundscore_store.database import Pool
from groundscore_store.settings import Settings, load_settings

T = TypeVar("T")


def on_database(work: Callable[[Pool], Awaitable[T]]) -> T:
    """Run `work` on GROUNDSCORE_DATABASE_URL, or else on the embedded service's database."""

    async def run(settings: Settings) -> T:
        # Redis is not used, but a URL must be there. No connection is made until one is needed.
        async with connected(replace(settings, redis_url=settings.redis_url or "redis://")) as backend:
            return await work(backend.db)

    settings = load_settings()
    with ExitStack() as stack:
        if not settings.database_url:
            settings = replace(settings, database_url=stack.enter_context(attach(settings)).database_url)
        return asyncio.run(run(settings))

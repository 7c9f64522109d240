from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from arq import ArqRedis

from groundscore_store.database import Pool, open_pool
from groundscore_store.migrate import migrate
from groundscore_store.queue import open_redis
from groundscore_store.settings import Settings


@dataclass(frozen=True)
class Backend:
    """A process's connections to PostgreSQL and Redis."""

    settings: Settings
    db: Pool
    redis: ArqRedis


@asynccontextmanager
async def open_backend(settings: Settings) -> AsyncIterator[Backend]:
    """Connect, and bring the database's schema up to date."""
    redis = open_redis(settings.redis_url)
    db = await open_pool(settings.database_url)
    try:
        await migrate(db)
        yield Backend(settings, db, redis)
    finally:
        await redis.connection_pool.disconnect()
        db.terminate()

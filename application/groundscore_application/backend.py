"""Opening a process's connections to PostgreSQL and Redis."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from arq import ArqRedis

from groundscore_application.config.settings import Settings
from groundscore_application.database import Pool, open_pool
from groundscore_application.migrate import migrate
from groundscore_application.scheduling.queue import open_redis


@dataclass(frozen=True)
class Backend:
    """A process's connections to PostgreSQL and Redis. `installation` tells this service from others on that Redis."""

    settings: Settings
    db: Pool
    redis: ArqRedis
    installation: str


@asynccontextmanager
async def open_backend(settings: Settings) -> AsyncIterator[Backend]:
    """Connect, and bring the database's schema up to date."""
    redis = open_redis(settings.redis_url)
    db = await open_pool(settings.database_url)
    try:
        await migrate(db)
        made_at = await db.fetchval("SELECT extract(epoch FROM min(applied_at)) FROM migrations")
        # A restored copy was made at the same time, and differs only in its Redis database.
        yield Backend(settings, db, redis, f"{made_at}:{redis.connection_pool.connection_kwargs.get('db', 0)}")
    finally:
        await redis.connection_pool.disconnect()
        db.terminate()

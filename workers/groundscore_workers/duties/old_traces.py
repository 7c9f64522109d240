"""Drops the traces that have waited too long, and forgets those that were closed long ago."""

from groundscore_application.backend import Backend
from groundscore_application.traces.feeding import forget_old_traces

INTERVAL = 60


async def run(backend: Backend) -> None:
    await forget_old_traces(backend.db)

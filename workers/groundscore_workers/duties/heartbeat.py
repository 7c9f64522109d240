"""Tells the API that a worker is running, and can write to the database."""

from groundscore_application.backend import Backend
from groundscore_application.readiness import note_heartbeat

INTERVAL = 5


async def run(backend: Backend) -> None:
    await note_heartbeat(backend.db)

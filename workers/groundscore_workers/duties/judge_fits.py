"""Saves a fitted judge once `local` has been measured, whether or not anyone asks for it."""

from groundscore_application.backend import Backend
from groundscore_application.judges.fitting import finish_fits

INTERVAL = 1.0


async def run(backend: Backend) -> None:
    await finish_fits(backend.db)

"""Erases text that has passed its project's retention period."""

from groundscore_application.audit.retention import erase_expired
from groundscore_application.backend import Backend

INTERVAL = 600


async def run(backend: Backend) -> None:
    # The database's clock dated the runs. A worker whose own is fast must not erase early.
    await erase_expired(backend.db, await backend.db.fetchval("SELECT now()"))

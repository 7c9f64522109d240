"""Erases text that has passed its project's retention period."""

from datetime import UTC, datetime

from groundscore_store.audit.retention import erase_expired
from groundscore_store.backend import Backend

INTERVAL = 600


async def run(backend: Backend) -> None:
    await erase_expired(backend.db, datetime.now(UTC))

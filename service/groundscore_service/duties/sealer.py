"""Seals pending events. It runs in the API's processes, so that workers never need the signing key."""

import asyncio
import logging

from groundscore_schemas.errors import Conflict
from groundscore_store.audit.sealer import seal_pending
from groundscore_store.backend import Backend

INTERVAL = 0.25
_AFTER_REFUSAL = 5

log = logging.getLogger(__name__)


async def run(backend: Backend) -> None:
    try:
        await seal_pending(backend.db, backend.settings)
    except Conflict as refusal:
        log.error("Events are not being sealed. %s", refusal.detail)
        await asyncio.sleep(_AFTER_REFUSAL)

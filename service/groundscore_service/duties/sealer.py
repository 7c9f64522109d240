"""Seals pending events. It runs in the API's processes, so that workers never need the signing key."""

import asyncio
import contextlib
import logging

from groundscore_schemas.errors import Conflict
from groundscore_store.audit.sealer import seal_pending
from groundscore_store.backend import Backend

INTERVAL = 1
_AFTER_REFUSAL = 10
_LAST_ROUND_SECONDS = 2

log = logging.getLogger(__name__)


async def run(backend: Backend) -> None:
    try:
        while True:
            await seal_pending(backend.db, backend.settings)
            await asyncio.sleep(INTERVAL)
    except Conflict as refusal:
        log.error("Events are not being sealed. %s", refusal.detail)
        await asyncio.sleep(_AFTER_REFUSAL)
    except asyncio.CancelledError:
        # A service that one command started may not run again for months.
        with contextlib.suppress(Exception):
            await asyncio.wait_for(seal_pending(backend.db, backend.settings), _LAST_ROUND_SECONDS)
        raise

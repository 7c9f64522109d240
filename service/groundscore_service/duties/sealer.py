"""Seals pending events. It runs in the API's processes, so that workers never need the signing key."""

import asyncio
import contextlib
import logging
import math
import time

from groundscore_application.audit.sealer import seal_pending
from groundscore_application.backend import Backend
from groundscore_schemas.errors import Conflict

INTERVAL = 1
_SECONDS_BETWEEN_ERRORS = 10
_LAST_ROUND_SECONDS = 2

log = logging.getLogger(__name__)


async def run(backend: Backend) -> None:
    logged = -math.inf
    try:
        while True:
            try:
                await seal_pending(backend.db, backend.settings)
            except Conflict as refusal:
                # Only the message waits: one project's damaged log must not slow the sealing of the others.
                if time.monotonic() - logged > _SECONDS_BETWEEN_ERRORS:
                    log.error("Events are not being sealed. %s", refusal.detail)
                    logged = time.monotonic()
            await asyncio.sleep(INTERVAL)
    except asyncio.CancelledError:
        # A service that one command started may not run again for months.
        with contextlib.suppress(Exception):
            await asyncio.wait_for(seal_pending(backend.db, backend.settings), _LAST_ROUND_SECONDS)
        raise

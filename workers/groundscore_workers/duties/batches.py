"""Looks after the batches that were sent to providers, whatever has become of their runs."""

import asyncio

from groundscore_application.backend import Backend
from groundscore_application.error_logging import log_failure
from groundscore_application.runs.batches import make_unwanted_due, next_due_batch
from groundscore_application.runs.lifecycle import finish_run
from groundscore_application.scheduling.queue import wake_workers
from groundscore_workers.batches.collecting import tend_batch

INTERVAL = 1


async def run(backend: Backend) -> None:
    started = await backend.db.fetchval("SELECT now()")
    while batch := await next_due_batch(backend.db, started):
        await tend_batch(backend.db, batch)
        await finish_run(backend.db, batch.run_id)
        await wake_workers(backend.redis)


async def cancel_unwanted(backend: Backend, seconds: float) -> None:
    """Cancel the batches that no run wants any more, as a worker stops.

    It may be the last worker for days, as when the embedded service ends with its command.
    """
    try:
        async with asyncio.timeout(seconds):
            await make_unwanted_due(backend.db)
            await run(backend)
    except TimeoutError:
        pass  # The next worker goes on.
    except Exception as error:
        log_failure("Cancelling batches", error)

"""Periodic work, such as sealing the audit log or sending webhooks.

A duty is a module with `INTERVAL` in seconds and `async def run(backend)`. Every process of its kind runs it, so it
takes a lock or a lease where that matters.
"""

import asyncio
import errno
import functools
import importlib
import logging
import pkgutil
import time
import traceback
from types import ModuleType

from groundscore_store import database, queue
from groundscore_store.backend import Backend

log = logging.getLogger(__name__)


def modules_of(package: ModuleType) -> list[ModuleType]:
    names = sorted(module.name for module in pkgutil.iter_modules(package.__path__))
    return [importlib.import_module(f"{package.__name__}.{name}") for name in names]


def start_duties(package: ModuleType, backend: Backend) -> list[asyncio.Task[None]]:
    return [asyncio.create_task(_repeat(duty, backend)) for duty in modules_of(package)]


async def stop_tasks(tasks: list[asyncio.Task[None]]) -> None:
    # Again and again, since in Python 3.11 a library's `wait_for` can swallow a cancellation.
    while running := [task for task in tasks if task.cancel()]:
        await asyncio.wait(running, timeout=2)
    await asyncio.gather(*tasks, return_exceptions=True)


def log_failure(what: str, error: BaseException) -> None:
    """Log an error by its type and traceback. Its message is left out, since it may quote users' text or a key."""
    local_fault = isinstance(error, OSError) and error.errno in (errno.EACCES, errno.ENOSPC, errno.EROFS, errno.EMFILE)
    if isinstance(error, (*database.OUTAGES, *queue.OUTAGES)) and not local_fault:
        _log_outage(type(error).__name__, int(time.monotonic()) // 10)
    else:
        log.error("%s failed: %s\n%s", what, type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))


@functools.lru_cache(maxsize=16)
def _log_outage(cause: str, period: int) -> None:
    """Log an outage. The cache makes that once a period, and not once for everything that the outage stops."""
    log.warning("PostgreSQL or Redis is unavailable (%s). Trying again.", cause)


async def _repeat(duty: ModuleType, backend: Backend) -> None:
    while True:
        try:
            await duty.run(backend)
        except Exception as error:
            log_failure(duty.__name__, error)
            await asyncio.sleep(1)
        await asyncio.sleep(duty.INTERVAL)

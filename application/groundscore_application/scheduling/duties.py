"""Periodic work, such as sealing the audit log or sending webhooks.

A duty is a module with `INTERVAL` in seconds and `async def run(backend)`. Every process of its kind runs it, so it
takes a lock or a lease where that matters.
"""

import asyncio
from types import ModuleType

from groundscore_application.backend import Backend
from groundscore_application.discovery import modules_of
from groundscore_application.error_logging import log_failure


def start_duties(package: ModuleType, backend: Backend) -> list[asyncio.Task[None]]:
    return [asyncio.create_task(_repeat(duty, backend)) for duty in modules_of(package)]


async def stop_tasks(tasks: list[asyncio.Task[None]]) -> None:
    # Again and again, since in Python 3.11 a library's `wait_for` can swallow a cancellation.
    while running := [task for task in tasks if task.cancel()]:
        await asyncio.wait(running, timeout=2)
    await asyncio.gather(*tasks, return_exceptions=True)


async def _repeat(duty: ModuleType, backend: Backend) -> None:
    while True:
        try:
            await duty.run(backend)
        except Exception as error:
            log_failure(duty.__name__, error)
            await asyncio.sleep(1)
        await asyncio.sleep(duty.INTERVAL)

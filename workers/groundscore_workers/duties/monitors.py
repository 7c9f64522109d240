"""Takes monitors' newly scored answers into their state, and raises alerts."""

from groundscore_application.backend import Backend
from groundscore_application.error_logging import log_failure
from groundscore_application.monitors.observing import announce_silences, busy_monitors, observe_monitor

INTERVAL = 0.25


async def run(backend: Backend) -> None:
    for monitor_id in await busy_monitors(backend.db):
        try:
            await observe_monitor(backend.db, monitor_id)
        except Exception as error:
            log_failure(f"Tending {monitor_id}", error)
    await announce_silences(backend.db)

"""Gives monitors the answers of the traces that have ended."""

from groundscore_application.backend import Backend
from groundscore_application.error_logging import log_failure
from groundscore_application.scheduling.queue import wake_workers
from groundscore_application.traces.feeding import feed_monitor, monitors_with_due_traces
from groundscore_schemas.errors import Overloaded

# The traces of one turn share a run, which is much cheaper than a run for each.
INTERVAL = 0.5


async def run(backend: Backend) -> None:
    for monitor_id, project_id in await monitors_with_due_traces(backend.db):
        try:
            await feed_monitor(backend.db, backend.settings, project_id, monitor_id)
            await wake_workers(backend.redis)
        except Overloaded:
            pass  # The traces wait until the project's queue has room.
        except Exception as error:
            log_failure(f"Feeding traces to {monitor_id}", error)

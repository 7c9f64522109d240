"""Ends the runs whose last worker died before it could, and those that were cancelled."""

from groundscore_application.backend import Backend
from groundscore_application.error_logging import log_failure
from groundscore_application.runs.lifecycle import finish_run, runs_to_finish

INTERVAL = 0.5


async def run(backend: Backend) -> None:
    for run_id in await runs_to_finish(backend.db):
        try:
            await finish_run(backend.db, run_id)
        except Exception as error:
            log_failure(f"Finishing {run_id}", error)

"""Records a meta-evaluation's result when its runs end, whether or not anyone asks for it."""

from groundscore_application.backend import Backend
from groundscore_application.gold.evaluating import finish_evaluations

INTERVAL = 1.0


async def run(backend: Backend) -> None:
    await finish_evaluations(backend.db)

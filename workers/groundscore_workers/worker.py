"""A worker: leases chunks whenever it has room, and shares that room fairly between projects and runs."""

import asyncio
import contextlib
from collections import Counter
from datetime import timedelta

from groundscore_application.backend import Backend
from groundscore_application.error_logging import log_failure
from groundscore_application.judges.needs import run_needs_local_models
from groundscore_application.runs.chunks import Job, lease, waiting_runs
from groundscore_application.scheduling.duties import start_duties, stop_tasks
from groundscore_application.scheduling.queue import listen
from groundscore_workers import duties
from groundscore_workers.checks import CheckServer
from groundscore_workers.chunk import ChunkWork
from groundscore_workers.duties.batches import cancel_unwanted
from groundscore_workers.scorers import Scorers

MOST_CHUNKS = 128
POLL_SECONDS = 0.5
GRACE_SECONDS = 20
BATCH_GRACE_SECONDS = 5

# A project's id, and that of one of its runs.
_RunKey = tuple[str, str]


class Worker:
    """A worker's main loop. Without `local_models` it leaves the work that needs them to other workers."""

    def __init__(self, backend: Backend, *, local_models: bool = True) -> None:
        self._backend, self._local_models = backend, local_models
        self._needs_models: dict[_RunKey, bool] = {}
        self._scorers = Scorers(backend)
        self._checks = CheckServer(backend, self._scorers, local_models)
        self._held: dict[ChunkWork, asyncio.Task[None]] = {}
        self._look_again = asyncio.Event()
        self._stopping = False

    def stop(self) -> None:
        """Finish the items under way, save them, and hand the rest back."""
        self._stopping = True
        self._look_again.set()

    async def run(self) -> None:
        listener = asyncio.create_task(listen(self._backend.redis, self._look_again.set))
        background = [listener, asyncio.create_task(self._checks.listen()), *start_duties(duties, self._backend)]
        try:
            while not self._stopping:
                self._look_again.clear()
                try:
                    await self._take_work()
                except Exception as error:
                    log_failure("Looking for work", error)
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._look_again.wait(), POLL_SECONDS)
            await asyncio.gather(self._drain(), self._checks.finish(GRACE_SECONDS))
            await stop_tasks(background)
            await cancel_unwanted(self._backend, BATCH_GRACE_SECONDS)
        finally:
            await stop_tasks([*background, *self._held.values()])
            await self._scorers.close()

    async def _take_work(self) -> None:
        waiting = await self._waiting_runs()
        duration = timedelta(seconds=self._backend.settings.lease_seconds)
        while not self._stopping and (run := self._fairest(waiting)):
            _, run_id = run
            if job := await lease(self._backend.db, run_id, duration, [work.job for work in self._held]):
                self._start(job)
            else:
                waiting.remove(run)

    async def _waiting_runs(self) -> list[_RunKey]:
        db = self._backend.db
        waiting = await waiting_runs(db)
        if self._local_models:
            return waiting
        known = self._needs_models
        self._needs_models = {
            run: known[run] if run in known else await run_needs_local_models(db, *run) for run in waiting
        }
        return [run for run in waiting if not self._needs_models[run]]

    def _fairest(self, waiting: list[_RunKey]) -> _RunKey | None:
        """The waiting run to serve next: of the project with the fewest chunks here, the run with the fewest."""
        projects = Counter(work.job.project_id for work in self._held)
        runs: dict[str, list[ChunkWork]] = {}
        for work in self._held:
            runs.setdefault(work.job.run_id, []).append(work)
        loads = {
            (project_id, run_id): (projects[project_id], len(runs.get(run_id, [])))
            for project_id, run_id in waiting
            if self._has_room(projects[project_id], runs.get(run_id, []))
        }
        return min(loads, key=loads.__getitem__, default=None)

    def _has_room(self, of_project: int, of_run: list[ChunkWork]) -> bool:
        # Room is kept for runs and projects that have nothing yet, so that a small run never waits for a large one.
        if not of_run:
            return len(self._held) < MOST_CHUNKS or not of_project
        concurrency = of_run[-1].concurrency
        if concurrency is None or len(self._held) >= MOST_CHUNKS // 2:
            return False
        # Enough is held to keep the judge busy while a chunk is saved, and no more: other workers may want it.
        return len(of_run) < 2 or sum(work.unfinished for work in of_run) < 2 * concurrency

    def _start(self, job: Job) -> None:
        work = ChunkWork(self._backend, self._scorers, job)
        self._held[work] = asyncio.create_task(self._run_chunk(work))

    async def _run_chunk(self, work: ChunkWork) -> None:
        try:
            await work.run(on_open=self._look_again.set)
        except Exception as error:
            log_failure(f"A chunk of {work.job.run_id}", error)
        finally:
            del self._held[work]
            self._look_again.set()

    async def _drain(self) -> None:
        """Let the items under way finish, and abort those that take too long."""
        for halt, seconds in ((ChunkWork.stop, GRACE_SECONDS), (ChunkWork.abort, 3)):
            for work in self._held:
                halt(work)
            if self._held:
                await asyncio.wait(self._held.values(), timeout=seconds)

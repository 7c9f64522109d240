"""Works through one leased chunk, saving as it goes."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from datetime import timedelta

from opentelemetry.trace import SpanKind

from groundscore_application import database
from groundscore_application.backend import Backend
from groundscore_application.database import transaction
from groundscore_application.error_logging import log_failure
from groundscore_application.runs.chunks import SUSPECT_LOSSES, Job, add_strike, rest_chunk, save_progress
from groundscore_application.runs.items import identify, load_items
from groundscore_application.runs.lifecycle import finish_run, pause_run
from groundscore_application.runs.outdated import what_changed
from groundscore_application.runs.upgrading import replace_or_pause
from groundscore_application.scheduling import queue
from groundscore_application.telemetry import meter, span
from groundscore_core.scoring.assemble import without_verdicts
from groundscore_schemas.errors import TooLarge
from groundscore_schemas.items import Item
from groundscore_schemas.messages import Message, coded
from groundscore_schemas.results import ItemResult
from groundscore_schemas.runs import RunStatus
from groundscore_workers.batches.sending import send_batches
from groundscore_workers.judges.base import JudgeFailed, JudgeUnavailable, Postponed
from groundscore_workers.ledger import Ledger, save_ledgers
from groundscore_workers.precedence import give_way
from groundscore_workers.scorers import Scorer, Scorers

# After a crash, only what was judged since the last save is paid for again.
SAVE_SECONDS = 0.4
CANCEL_GRACE_SECONDS = 20
STRIKES = 3
HOPELESS_LOSSES = 10

_OUTAGES = (*database.OUTAGES, *queue.OUTAGES)
_items = meter.create_counter("groundscore.items", description="Items that got a result, by status")
_seconds = meter.create_histogram("groundscore.chunk.duration", unit="s")


async def _ends_within(task: asyncio.Task[None], seconds: float) -> bool:
    done, _ = await asyncio.wait([task], timeout=seconds)
    return bool(done)


class ChunkWork:
    """The scoring of one leased chunk, from loading its items to saving the last result."""

    def __init__(self, backend: Backend, scorers: Scorers, job: Job) -> None:
        self.job = job
        self.concurrency: int | None = None
        self.unfinished = len(job.positions)
        self._db, self._scorers = backend.db, scorers
        self._lease = timedelta(seconds=backend.settings.lease_seconds)
        self._waiting = deque(job.positions)
        self._items: dict[int, Item] = {}
        self._ledgers: list[Ledger] = []
        self._unsaved: list[ItemResult] = []
        self._saving = asyncio.Lock()
        self._scoring: asyncio.Task[None] | None = None
        self._troubled = self._interrupted = False
        self._rest: timedelta | None = None

    def stop(self) -> None:
        """Start no further item. Those under way are finished, since their calls are paid for."""
        self._waiting.clear()

    def abort(self) -> None:
        if self._scoring:
            self._scoring.cancel()

    async def run(self, on_open: Callable[[], None]) -> None:
        job, started = self.job, time.perf_counter()
        attributes: dict[str, str | int] = {"groundscore.run": job.run_id, "groundscore.items": len(job.positions)}
        with span("score chunk", SpanKind.CONSUMER, job.trace_parent, attributes):
            self._scoring = asyncio.create_task(self._score_chunk(on_open))
            try:
                while not await _ends_within(self._scoring, SAVE_SECONDS):
                    await self._save(self._lease)
            finally:
                self._scoring.cancel()
            # After trouble the lease is left to run out, which counts against the chunk. One that always has trouble is
            # then judged an item at a time.
            while not await self._save(timedelta(seconds=1) if self._troubled else None):
                await asyncio.sleep(SAVE_SECONDS)
            if self._rest:
                await rest_chunk(self._db, job.chunk_id, self._rest)
            _seconds.record(time.perf_counter() - started)
            await finish_run(self._db, job.run_id)

    async def _score_chunk(self, on_open: Callable[[], None]) -> None:
        try:
            if changed := what_changed(self.job.purpose, self.job.judge, self.job.reader_version):
                await replace_or_pause(self._db, self.job, changed)
                return
            self._items = await load_items(self._db, self.job.run_id, self.job.positions)
            if self.job.strikes >= STRIKES and self._waiting:
                reason = coded("item_crashes_worker", "The worker crashed on this item each time it was tried.")
                await self._give_up(self._waiting.popleft(), reason)
                return
            scorer = await self._scorers.open(self.job)
            self.concurrency = scorer.concurrency
            if self.unfinished > 1:  # Otherwise the run is unlikely to have more, and looking costs a query.
                on_open()
            if self.job.losses > SUSPECT_LOSSES:
                await self._score_singly(scorer)
            else:
                await asyncio.gather(*(self._lane(scorer) for _ in range(min(scorer.concurrency, self.unfinished))))
            if not self._interrupted and (postponed := [call for each in self._ledgers for call in each.postponed]):
                self._rest = await send_batches(self._db, self.job, postponed)
        except Exception as error:
            await self._interrupt(error)

    async def _lane(self, scorer: Scorer) -> None:
        """Score waiting items one after another. Several lanes run at once."""
        while self._waiting:
            await self._score(scorer, self._waiting.popleft())
            await give_way()

    async def _score_singly(self, scorer: Scorer) -> None:
        """Judge and save one item at a time, to find the one that keeps killing workers."""
        while self._waiting:
            position = self._waiting.popleft()
            await add_strike(self._db, self.job)
            await self._score(scorer, position)
            await self._save(self._lease)

    async def _score(self, scorer: Scorer, position: int) -> None:
        self._ledgers.append(ledger := Ledger(position))
        try:
            if position not in self._items:
                await self._give_up(position, coded("erased", "erased"))
                return
            self._keep(await scorer.score(self._items[position], ledger))
        except Postponed:
            pass  # The item stays in the chunk.
        except (JudgeUnavailable, *_OUTAGES) as error:
            await self._interrupt(error)
        except (JudgeFailed, TooLarge) as error:
            await self._give_up(position, error.message)
        except Exception as error:
            log_failure(f"Scoring position {position} of {self.job.run_id}", error)
            reason = coded(
                "scoring_error",
                "Scoring raised {exception}. The worker's log has the details.",
                exception=type(error).__name__,
            )
            await self._give_up(position, reason)

    async def _give_up(self, position: int, reason: Message) -> None:
        """Leave an item unjudged, with the reason."""
        item = self._items.get(position)
        item_id, tags = (item.id, item.tags) if item else await identify(self._db, self.job.run_id, position)
        self._keep(without_verdicts(item_id, position, tags, reason))

    def _keep(self, result: ItemResult) -> None:
        self._unsaved.append(result)
        self.unfinished -= 1
        _items.add(1, {"status": result.status, "judge": self.job.judge.spec.kind})

    async def _interrupt(self, error: BaseException) -> None:
        """Stop for a fault that is no item's, and leave the rest of the chunk in the queue.

        The run pauses, unless the fault is an outage of PostgreSQL or Redis that may yet pass.
        """
        self.stop()
        if self._interrupted:
            return  # A slow lane must not pause the run again after someone has resumed it.
        self._interrupted = True
        if not isinstance(error, _OUTAGES) or self.job.losses >= HOPELESS_LOSSES:
            if not isinstance(error, JudgeUnavailable):
                log_failure(f"Preparing a chunk of {self.job.run_id}", error)
                error = JudgeUnavailable(
                    coded(
                        "worker_error",
                        "The worker raised {exception}. Its log has the details.",
                        exception=type(error).__name__,
                    )
                )
            try:
                await pause_run(self._db, self.job.project_id, self.job.run_id, error.message)
                return
            except _OUTAGES as outage:
                error = outage
        log_failure(f"A chunk of {self.job.run_id}", error)
        self._troubled = True

    async def _save(self, lease: timedelta | None) -> bool:
        """Save the finished results and their calls, and renew the lease or give it up. False during an outage."""
        async with self._saving:
            results = self._unsaved[:]
            try:
                async with transaction(self._db) as conn:
                    status = await save_progress(conn, self.job, results, lease)
                    committed = await save_ledgers(conn, self.job, self._ledgers)
            except _OUTAGES as error:
                log_failure(f"Saving results of {self.job.run_id}", error)
                return False
            committed()
            del self._unsaved[: len(results)]
            if status not in (RunStatus.QUEUED, RunStatus.RUNNING):
                self.stop()
            if status == RunStatus.CANCELLED:
                # Calls under way get a while to be answered and recorded, but not minutes of retries.
                asyncio.get_running_loop().call_later(CANCEL_GRACE_SECONDS, self.abort)
            return True

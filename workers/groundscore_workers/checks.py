"""A worker's side of inline checks. Each is scored as an item of a run is, but only its calls are saved."""

import asyncio
import contextlib
import uuid
from collections import Counter
from decimal import Decimal
from functools import partial

from opentelemetry.trace import SpanKind

from groundscore_application import database
from groundscore_application.backend import Backend
from groundscore_application.checks import channel
from groundscore_application.checks.channel import Checked, CheckJob, JobMessage, NotChecked, OutcomeMessage
from groundscore_application.database import transaction
from groundscore_application.error_logging import log_failure
from groundscore_application.judges.specs import with_members
from groundscore_application.scheduling import queue
from groundscore_application.scheduling.duties import stop_tasks
from groundscore_application.telemetry import meter, span
from groundscore_core.checking.verdict import check_result
from groundscore_core.reading.answer import lay_out_answer
from groundscore_core.scoring.plan import Plan
from groundscore_schemas import limits
from groundscore_schemas.errors import TooLarge
from groundscore_schemas.judges import LlmSpec
from groundscore_schemas.messages import add_warnings, coded
from groundscore_workers.judges.base import BudgetReached, JudgeFailed, JudgeUnavailable
from groundscore_workers.ledger import Ledger, save_ledgers
from groundscore_workers.precedence import going_first
from groundscore_workers.scorers import Scorers, in_thread_if_long

MOST_CHECKS_OF_A_PROJECT = 64
_TRIES_TO_REPLY = 10

_checks = meter.create_counter("groundscore.checks", description="Inline checks, by their outcome")


class CheckServer:
    """Answers the inline checks that API processes send to this worker through Redis."""

    def __init__(self, backend: Backend, scorers: Scorers, local_models: bool) -> None:
        self._backend, self._scorers, self._local_models = backend, scorers, local_models
        self._tasks: set[asyncio.Task[None]] = set()
        self._by_project = Counter[str]()

    async def listen(self) -> None:
        name = channel.workers_prefix(self._backend, self._local_models) + uuid.uuid4().hex
        try:
            await channel.subscribe(self._backend.redis, name, self._start)
        finally:
            await stop_tasks(list(self._tasks))

    async def finish(self, seconds: float) -> None:
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=seconds)

    def _start(self, message: bytes) -> None:
        self._tasks.add(task := asyncio.create_task(self._serve(message)))
        task.add_done_callback(self._tasks.discard)

    async def _serve(self, message: bytes) -> None:
        try:
            request = channel.decode_job_message(message)
            # A model's provider does the work for such a judge, and runs already take turns at calling it.
            computes_here = not any(isinstance(each.spec, LlmSpec) for each in with_members(request.job.judge))
            with going_first() if computes_here else contextlib.nullcontext():
                await self._send(request, await self._answer(request.job))
        except Exception as error:
            log_failure("Answering a check", error)

    async def _answer(self, job: CheckJob) -> Checked | NotChecked:
        outcome: Checked | NotChecked
        if self._by_project[job.project_id] >= MOST_CHECKS_OF_A_PROJECT:
            busy = coded(
                "too_many_checks",
                "This project has {limit} checks under way on a worker.",
                limit=MOST_CHECKS_OF_A_PROJECT,
            )
            outcome = NotChecked(busy, "busy")
        else:
            self._by_project[job.project_id] += 1
            try:
                outcome = await self._outcome(job)
            finally:
                self._by_project -= {job.project_id: 1}
        verdict = "unjudged" if isinstance(outcome, NotChecked) else "passed" if outcome.result.passed else "failed"
        _checks.add(1, {"outcome": verdict, "judge": job.judge.spec.kind})
        return outcome

    async def _send(self, request: JobMessage, outcome: Checked | NotChecked) -> None:
        """Publish the outcome, and try again while nobody listens.

        The API process may be subscribing anew, after losing its connection.
        """
        message = channel.encode(OutcomeMessage(request.id, outcome))
        for _ in range(_TRIES_TO_REPLY):
            with contextlib.suppress(*queue.OUTAGES):
                if await self._backend.redis.publish(request.reply_to, message):
                    return
            await asyncio.sleep(0.5)

    async def _outcome(self, job: CheckJob) -> Checked | NotChecked:
        try:
            with span("check", SpanKind.CONSUMER, job.trace_parent, {}):
                return await self._check(job)
        except BudgetReached:
            return NotChecked(coded("budget_exhausted", "The project has reached its monthly budget."), "refused")
        except JudgeUnavailable as error:
            message = coded("judge_unavailable", "The judge cannot be used. {cause}", cause=error.message)
            return NotChecked(message, "refused")
        except TooLarge as error:
            return NotChecked(error.message, "too_large")
        except JudgeFailed as error:
            return NotChecked(coded("judge_failed", "The answer could not be judged. {cause}", cause=error.message))
        except Exception as error:
            log_failure("Checking an answer", error)
            message = coded(
                "check_error",
                "Checking raised {exception}. The worker's log has the details.",
                exception=type(error).__name__,
            )
            return NotChecked(message)

    async def _check(self, job: CheckJob) -> Checked:
        ledger = Ledger(0)
        try:
            async with asyncio.timeout(limits.CHECK_SECONDS):
                scorer = await self._scorers.open_for_answers(job, "scoring")
                layout = await in_thread_if_long(job.item, partial(lay_out_answer, job.item, job.options.reading))
                scored = await scorer.score_plan(Plan(job.item, layout.reading), ledger)
        finally:
            costs = [call.usd for call in ledger.calls]
            replies = [(each.key, each.reply) for each in ledger.cache_entries if job.wants_replies]
            await self._record_cost(job, ledger)
        conclude = partial(check_result, job.item, layout, scored, job.judge.id)
        result = await in_thread_if_long(job.item, conclude)
        result.usd = None if None in costs else sum(filter(None, costs), Decimal(0))
        add_warnings(result, scored.coded_notes)
        return Checked(result, replies)

    async def _record_cost(self, job: CheckJob, ledger: Ledger) -> None:
        """Save the check's calls without the judge's replies, which quote the answer."""
        ledger.cache_entries.clear()
        for call in ledger.calls:
            call.reply = b""
        while ledger.pending:
            try:
                async with transaction(self._backend.db) as conn:
                    committed = await save_ledgers(conn, job, [ledger])
                committed()
            except (*database.OUTAGES, *queue.OUTAGES) as error:
                log_failure("Recording the cost of a check", error)
                await asyncio.sleep(1)

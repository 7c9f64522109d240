"""One job's attempts at one model: admitted by the budget and the limiter, then sent, priced and recorded."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Generic, TypeVar

import msgspec
from opentelemetry.trace import SpanKind

from groundscore_application.database import Pool
from groundscore_application.spend.records import Call, has_answered
from groundscore_core.llm.prices import PriceList, Usage
from groundscore_schemas.messages import Message, coded
from groundscore_workers.judges.base import JudgeUnavailable
from groundscore_workers.ledger import Ledger
from groundscore_workers.providers.budget import BudgetGuard, no_price
from groundscore_workers.providers.connection import ProviderConnection
from groundscore_workers.providers.errors import CUT_SHORT, explained, pause_reason
from groundscore_workers.providers.pausing import should_pause
from groundscore_workers.providers.recording import UNREADABLE, price, take_response
from groundscore_workers.providers.telemetry import observe, tracer
from groundscore_workers.providers.wire import AttemptFailed, ModelReply, Outcome

T = TypeVar("T")

_PAUSE_WITHOUT_ADVICE = 0.5
_BAD_REPLIES: dict[Outcome, Message] = {
    "unreadable": coded("reply_unreadable", "sent something other than a completion"),
    "truncated": CUT_SHORT,
    "refused": coded("reply_refused", "refused to answer"),
    "invalid": coded("reply_invalid", "sent a reply that does not answer exactly what was asked"),
}


@dataclass(slots=True)
class ModelRequest(Generic[T]):
    """What one attempt sends, and how its reply is read.

    `parse` raises ValueError for content that will not do. `worst` is the most that the call could use.

    `user_text` is all of the users' text in the body. With `has_plainer_form`, a rejection is worth another attempt.
    """

    operation: str
    path: str
    body: dict[str, Any]
    expected: Usage
    worst: Usage
    read: Callable[[bytes], ModelReply]
    parse: Callable[[str], T]
    user_text: str
    has_plainer_form: bool = False


class Sender:
    """Makes single attempts. `retries.send` decides how many."""

    def __init__(
        self,
        db: Pool,
        connection: ProviderConnection,
        model: str,
        pricing: PriceList,
        run_id: str,
        judge_version_id: str,
        budget: BudgetGuard | None,
    ) -> None:
        self._db, self._run_id = db, run_id
        self.connection, self.model, self.judge_version_id, self._budget = connection, model, judge_version_id, budget
        self._pricing = pricing
        self._run_queue = connection.limiter.run_queue(run_id)
        self.health = connection.health(run_id, model)
        self._unavailable: Message | None = None

    def new_call(self, ledger: Ledger, outcome: Outcome) -> Call:
        call = Call(ledger.position, self.judge_version_id, self.connection.provider.name, self.model, outcome, _now())
        call.escalation_chance = ledger.escalation_chance
        return call

    async def attempt(self, request: ModelRequest[T], ledger: Ledger) -> tuple[T, bytes]:
        """Send once, and return the parsed content and the raw reply. Raises AttemptFailed or JudgeUnavailable."""
        booked = request.expected.input + request.expected.output
        reservation = await self._admit(request, booked, ledger)
        call = self.new_call(ledger, "interrupted")
        try:
            return await self._observed(request, call), call.reply
        except AttemptFailed as failure:
            failure.cause = explained(failure, request.user_text, self.connection.provider.key)
            if failure.outcome == "unavailable":
                raise self.give_up(failure.cause) from None
            # A full flex tier says nothing about the calls at the standard price.
            is_flex = request.body.get("service_tier") == "flex"
            if (failure.outcome == "throttled" and not is_flex) or failure.retry_after:
                await self.connection.limiter.pause(
                    _PAUSE_WITHOUT_ADVICE if failure.retry_after is None else failure.retry_after
                )
            raise
        finally:
            # A call and its reservation enter the ledger together, so that they are saved together.
            ledger.calls.append(call)
            ledger.reservations += [reservation] if reservation else []
            self.connection.limiter.leave(
                call.outcome, call.usage.input + call.usage.output - booked if call.usage else 0
            )
            if self._budget and reservation and call.outcome != "interrupted":
                await self._budget.settle(reservation, call.charge)

    async def has_had_answers(self) -> bool:
        """Whether the model has ever answered this run: in any worker, or before a pause or a retry."""
        return await has_answered(self._db, self._run_id, self.judge_version_id)

    async def should_pause(self, failure: AttemptFailed, cause: Message) -> bool:
        return await should_pause(self._db, self._run_id, failure, pause_reason(self.connection.provider.name, cause))

    def give_up(self, cause: Message) -> JudgeUnavailable:
        """The error that pauses the run. The job's other calls then raise the same, without being sent."""
        self._unavailable = pause_reason(self.connection.provider.name, cause)
        return JudgeUnavailable(self._unavailable)

    async def _admit(self, request: ModelRequest[T], tokens: int, ledger: Ledger) -> int | None:
        """Wait until the budget and the rate limiter let the call go."""
        async with self._run_queue:
            self._check_available()
            reservation = await self._reserve(self._budget, request) if self._budget else None
            try:
                await self.connection.limiter.enter(tokens, self._check_available)
            except BaseException:
                ledger.reservations += [reservation] if reservation else []
                raise
            return reservation

    def _check_available(self) -> None:
        if self._unavailable:
            raise JudgeUnavailable(self._unavailable)

    async def _reserve(self, budget: BudgetGuard, request: ModelRequest[T]) -> int:
        usd, worst_usd = (self._pricing.usd(self.model, usage, _now()) for usage in (request.expected, request.worst))
        try:
            if usd is None or worst_usd is None:
                raise no_price(self.connection.provider.name, self.model)
            return await budget.reserve(usd, worst_usd, seconds=2 * self.connection.provider.timeout)
        except JudgeUnavailable as error:
            self._unavailable = error.message
            raise

    async def _observed(self, request: ModelRequest[T], call: Call) -> T:
        name, started = f"{request.operation} {self.model}", time.monotonic()
        with tracer.start_as_current_span(
            name, kind=SpanKind.CLIENT, record_exception=False, set_status_on_exception=False
        ) as span:
            try:
                return await self._exchange(request, call)
            except AttemptFailed as failure:
                call.outcome = failure.outcome
                raise
            finally:
                call.milliseconds = int((time.monotonic() - started) * 1000)
                price(call, self._pricing, self.model, request.expected)
                observe(span, request.operation, self.connection.provider.profile, self.model, call)

    async def _exchange(self, request: ModelRequest[T], call: Call) -> T:
        timeout = self.connection.provider.timeout
        try:
            async with asyncio.timeout(timeout):
                response = await self.connection.adapter.post(request.path, msgspec.json.encode(request.body))
        except TimeoutError:
            message = coded("provider_timed_out", "gave no answer in {seconds:g} seconds", seconds=timeout)
            raise AttemptFailed("timeout", message) from None
        reply = take_response(call, response, request.read, self.connection.provider.key)
        if reply.outcome == "ok":
            with suppress(*UNREADABLE):
                parsed = request.parse(reply.content)
                call.outcome = "ok"
                return parsed
        outcome: Outcome = "invalid" if reply.outcome == "ok" else reply.outcome
        raise AttemptFailed(outcome, _BAD_REPLIES[outcome])


def _now() -> datetime:
    return datetime.now(UTC)

"""Sending a chunk's postponed calls, as one batch for each model."""

from collections import defaultdict
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from itertools import accumulate

from groundscore_application.config.providers import Provider, find_provider
from groundscore_application.database import Connection, Pool, transaction
from groundscore_application.runs import batches
from groundscore_application.runs.chunks import Job
from groundscore_application.spend.budgets import OverBudget, find_limits, reserve_for_batch
from groundscore_core.llm.prices import Usage
from groundscore_schemas.errors import Invalid
from groundscore_schemas.messages import coded
from groundscore_workers.batches.connecting import batch_api
from groundscore_workers.judges.base import BudgetReached, JudgeUnavailable
from groundscore_workers.ledger import PostponedCall
from groundscore_workers.providers.budget import no_price
from groundscore_workers.providers.errors import explained, pause_reason
from groundscore_workers.providers.wire import AttemptFailed

# Half of what OpenAI allows in a file. What does not fit is postponed again, and goes in a later batch.
_MOST_BYTES = 100_000_000
_IN_FLIGHT_SECONDS = 25 * 3600
_MOST_FAILED_SENDS = 10


async def send_batches(db: Pool, job: Job, postponed: list[PostponedCall]) -> timedelta | None:
    """Send the calls. Returns how long the chunk should rest, if some could not be sent yet.

    Raises JudgeUnavailable.
    """
    by_version: dict[str, dict[object, PostponedCall]] = defaultdict(dict)
    for call in postponed:
        # With the cache, one reply serves all the items that ask the same.
        position, key, *_ = call.request
        by_version[call.version_id].setdefault(key if job.options.cache else (position, key), call)
    rest = None
    for distinct in by_version.values():
        calls = list(distinct.values())
        try:
            provider = find_provider(calls[0].spec.provider)
        except Invalid as error:
            raise JudgeUnavailable(error.message) from None
        fitting = sum(size <= _MOST_BYTES for size in accumulate(len(call.body) for call in calls))
        if not await _send(db, job, provider, calls[: min(fitting, provider.batch_size)]):
            rest = timedelta(seconds=provider.batch_poll)
    await batches.show_wait(db, job.run_id)
    return rest


async def _send(db: Pool, job: Job, provider: Provider, calls: list[PostponedCall]) -> bool:
    """Send as many of the calls as the budget allows, as one batch. Returns whether a batch went."""
    async with transaction(db) as conn:
        if not await batches.may_send(conn, job, [call.request.position for call in calls]):
            return False
        reservation, count = await _reserve(conn, job, provider, calls)
        if not count:
            return False
        version_id, model, requests = calls[0].version_id, calls[0].spec.model, [call.request for call in calls[:count]]
        batch_id = await batches.add_batch(conn, job, version_id, provider, model, requests, reservation)
    try:
        async with batch_api(provider) as api:
            remote_id = await api.send(batch_id, [call.body for call in calls[:count]])
    except AttemptFailed as failure:
        failure.cause = explained(failure, "\n".join(call.user_text for call in calls), provider.key)
        await _note_failure(db, job, provider.name, batch_id, failure)
        return False
    await batches.note_sent(db, batch_id, remote_id)
    return True


async def _note_failure(db: Pool, job: Job, provider: str, batch_id: str, failure: AttemptFailed) -> None:
    """Record that a batch could not be sent. Raises JudgeUnavailable if sending it again would not help."""
    is_refused = failure.outcome in ("rejected", "unavailable")
    if is_refused or failure.outcome == "throttled":
        await batches.close_batch(db, batch_id, {}, {})
    else:
        # The provider may have taken it all the same. The row stays open until that is known.
        problem = coded("batch_not_sent", "The provider {provider!r} {cause}.", provider=provider, cause=failure.cause)
        await batches.note_problem(db, batch_id, problem)
    keeps_failing = await batches.failed_sends(db, job) >= _MOST_FAILED_SENDS
    if is_refused or (keeps_failing and not await batches.any_ahead(db, batch_id)):
        cause = coded("batch_not_taken", "took no batch: it {cause}", cause=failure.cause)
        raise JudgeUnavailable(pause_reason(provider, cause))


async def _reserve(
    conn: Connection, job: Job, provider: Provider, calls: list[PostponedCall]
) -> tuple[int | None, int]:
    """Reserve money if a budget applies. Return the reservation's id, and how many of the calls may go."""
    limits = await find_limits(conn, job.project_id, job.run_id, job.options.budget_usd)
    if limits is None:
        return None, len(calls)
    pricing, model, now = provider.pricing(), calls[0].spec.model, datetime.now(UTC)

    def usd(usage: Usage) -> Decimal:
        if (found := pricing.usd(model, usage, now, "batch")) is None:
            raise no_price(provider.name, model)
        return found

    costs = [(usd(call.request.expected), usd(call.worst)) for call in calls]
    try:
        return await reserve_for_batch(conn, limits, costs, _IN_FLIGHT_SECONDS)
    except OverBudget as error:
        raise BudgetReached(error.message) from None

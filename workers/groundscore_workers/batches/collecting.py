"""Seeing a batch through: finding it after a crash, cancelling it, collecting its replies and deleting its files.

A batch whose worker died while sending it is sent again only after three looks find nothing. Anthropic's can be
recognised, and so cancelled, only once it has ended.
"""

from datetime import UTC, datetime, timedelta

from groundscore_application.config.providers import Provider, find_provider
from groundscore_application.database import Pool
from groundscore_application.error_logging import log_failure
from groundscore_application.runs import batches
from groundscore_application.runs.batches import BatchRequest, DueBatch
from groundscore_application.runs.items import load_items
from groundscore_application.runs.lifecycle import pause_run, times_resumed_from
from groundscore_application.spend.records import Call, has_answered
from groundscore_schemas.errors import Invalid
from groundscore_schemas.messages import Message, coded
from groundscore_workers.batches.api import BatchApi, BatchProgress, NotKnownYet, request_id
from groundscore_workers.batches.connecting import batch_api
from groundscore_workers.providers.errors import explained, failed_alike, pause_reason
from groundscore_workers.providers.pausing import should_pause
from groundscore_workers.providers.recording import price, take_response
from groundscore_workers.providers.wire import AttemptFailed, Outcome

# A request that a dying worker sent may still be on its way, so one look that finds nothing is not enough.
_MISSES_OF_AN_UNSENT_BATCH = 3
_LONGEST_TROUBLE = timedelta(hours=1)
# By then the providers have deleted what they had.
_LONGEST_WAIT = timedelta(days=30)


async def tend_batch(db: Pool, batch: DueBatch) -> None:
    """Take a batch its next step, and record any problem with that."""
    if batch.state == "sending" and batch.being_sent:
        return
    try:
        provider = find_provider(batch.provider)
        async with batch_api(provider) as api:
            await _advance(db, provider, api, batch)
    except Exception as error:
        await _note_failure(db, batch, error)
    else:
        await batches.note_problem(db, batch.id, None)
    await batches.show_wait(db, batch.run_id)


async def _note_failure(db: Pool, batch: DueBatch, error: Exception) -> None:
    problem, needs_operator = _problem_of(batch, error)
    is_open, failing_for = await batches.note_problem(db, batch.id, problem)
    resumes = await times_resumed_from(db, batch.run_id, problem) if problem.code == "batch_gone" else []
    still_gone_after_resume = any(at > batch.created_at for at in resumes)
    if batch.age > _LONGEST_WAIT or still_gone_after_resume:
        await _give_up(db, batch)
    elif is_open and (needs_operator or failing_for > _LONGEST_TROUBLE):
        await pause_run(db, batch.project_id, batch.run_id, problem)


def _problem_of(batch: DueBatch, error: Exception) -> tuple[Message, bool]:
    """What went wrong, and whether it will last until someone acts."""
    if isinstance(error, Invalid):
        return error.message, True
    if not isinstance(error, AttemptFailed):
        log_failure(f"A batch of {batch.run_id}", error)
        name = type(error).__name__
        return coded("batch_error", "The worker raised {exception}. Its log has more.", exception=name), False
    if error.cause.code == "provider_model_not_found":
        message = coded(
            "batch_gone",
            "The provider {provider!r} does not have the batch. Check its address and key. If it still has none once "
            "the run is resumed, the requests are sent again, and may be paid for twice.",
            provider=batch.provider,
        )
        return message, True
    message = coded(
        "batch_not_looked_up",
        "The provider {provider!r} {cause} when it was asked about the batch.",
        provider=batch.provider,
        cause=error.cause,
    )
    return message, error.outcome == "unavailable"


async def _give_up(db: Pool, batch: DueBatch) -> None:
    """Close a batch whose replies will never come.

    The provider may have billed for it, so its calls are recorded with an unknown cost.
    """
    calls = {
        number: _call_for(batch, request, "interrupted")
        for number, request in enumerate(await batches.requests_of(db, batch.id))
    }
    await batches.close_batch(db, batch.id, calls, {})
    await batches.note_deleted(db, batch.id)


def _call_for(batch: DueBatch, request: BatchRequest, outcome: Outcome) -> Call:
    call = Call(request.position, batch.judge_version_id, batch.provider, batch.model, outcome, datetime.now(UTC))
    call.escalation_chance, call.tier, call.usd = request.escalation_chance, "batch", None
    return call


async def _advance(db: Pool, provider: Provider, api: BatchApi, batch: DueBatch) -> None:
    """Find the batch if its sending was interrupted, collect it if it has ended, and then delete its files."""
    remote_id = batch.remote_id
    if batch.state == "sending":
        try:
            remote_id = await api.find(batch.id, batch.requests, batch.created_at, await batches.open_remote_ids(db))
        except NotKnownYet:
            return
        if remote_id:
            await batches.note_sent(db, batch.id, remote_id)
        elif batch.misses + 1 < _MISSES_OF_AN_UNSENT_BATCH:
            await batches.note_miss(db, batch.id)
            return
        else:
            await batches.close_batch(db, batch.id, {}, {})
    if remote_id and batch.state != "collected":
        progress = await api.poll(remote_id, cancel=batch.unwanted)
        if progress.running:
            await batches.note_running(db, batch.id)
        if not progress.ended:
            return
        await _collect(db, provider, api, batch, progress)
    await api.delete(batch.id, remote_id, batch.created_at)
    await batches.note_deleted(db, batch.id)


async def _collect(db: Pool, provider: Provider, api: BatchApi, batch: DueBatch, progress: BatchProgress) -> None:
    """Record an ended batch's calls and free its chunk. A failure that needs the operator pauses the run first."""
    requests, pricing = await batches.requests_of(db, batch.id), provider.pricing()
    calls: dict[int, Call] = {}
    failures: dict[int, AttemptFailed] = {}
    for number, request in enumerate(requests):
        if (response := progress.responses.get(request_id(batch.id, number))) is None:
            continue
        call = calls[number] = _call_for(batch, request, "ok")
        try:
            call.outcome = take_response(call, response, api.read, provider.key).outcome
        except AttemptFailed as failure:
            call.outcome, failures[number] = failure.outcome, failure
        price(call, pricing, batch.model, request.expected)
    outcomes = {} if progress.cancelled or progress.refusal else dict.fromkeys(range(len(requests)), "expired")
    outcomes |= {number: call.outcome for number, call in calls.items()}
    if blocking := await _needing_operator(db, batch, progress, failures):
        # A request's own error can quote only that request.
        quotable = [requests[number] for number, failure in failures.items() if failure is blocking] or requests
        user_text = await _text_of(db, batch.run_id, [request.position for request in quotable])
        cause = explained(blocking, user_text, provider.key) if user_text else blocking.cause
        reason = pause_reason(provider.name, failed_alike(cause) if blocking.outcome == "rejected" else cause)
        if await should_pause(db, batch.run_id, blocking, reason, sent_at=batch.created_at):
            # The run pauses before its chunk is freed. Once it is resumed, these requests go in a batch again.
            await pause_run(db, batch.project_id, batch.run_id, reason)
            outcomes = {number: outcome for number, outcome in outcomes.items() if number not in failures}
    await batches.close_batch(db, batch.id, calls, outcomes)


async def _needing_operator(
    db: Pool, batch: DueBatch, progress: BatchProgress, failures: dict[int, AttemptFailed]
) -> AttemptFailed | None:
    """The batch's failure that will last until someone acts, if it has one."""
    if refusal := progress.refusal:
        # A full queue empties by itself, if our own batches are what fills it.
        return None if refusal.outcome == "throttled" and await batches.any_ahead(db, batch.id) else refusal
    if progress.cancelled and not batch.unwanted:
        return AttemptFailed("unavailable", coded("batch_cancelled_elsewhere", "says that someone cancelled the batch"))
    if blocking := next((each for each in failures.values() if each.outcome == "unavailable"), None):
        return blocking
    kinds = {failure.kind for failure in failures.values()}
    all_failed = batch.requests > 1 and len(failures) == batch.requests
    alike = all_failed and len(kinds) == 1 and None not in kinds
    return failures[0] if alike and not await has_answered(db, batch.run_id, batch.judge_version_id) else None


async def _text_of(db: Pool, run_id: str, positions: list[int]) -> str | None:
    """All of these items' text, which the provider's error could quote. None if some of it is erased."""
    items = await load_items(db, run_id, sorted(set(positions)))
    parts: list[str | None] = []
    for item in items.values():
        parts += [item.question, item.answer, item.reference]
        parts += [part for source in item.sources for part in (source.title, source.text)]
    return "\n".join(filter(None, parts)) if len(items) == len(set(positions)) else None

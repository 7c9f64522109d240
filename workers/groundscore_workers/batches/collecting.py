"""Seeing a batch through: finding it after a crash, cancelling it, collecting its replies and deleting its files."""

from datetime import UTC, datetime, timedelta

from groundscore_schemas.errors import Invalid
from groundscore_schemas.messages import coded
from groundscore_store.database import Pool
from groundscore_store.providers import Provider, find_provider
from groundscore_store.runs import batches
from groundscore_store.runs.batches import DueBatch
from groundscore_store.runs.items import load_items
from groundscore_store.runs.lifecycle import pause_run
from groundscore_store.spend.records import Call, has_answered
from groundscore_workers.batches.api import BatchApi, NotKnownYet, Progress, request_id
from groundscore_workers.batches.connecting import batch_api
from groundscore_workers.providers.errors import explained, pausing_words
from groundscore_workers.providers.recording import price, take_response
from groundscore_workers.providers.wire import AttemptFailed

# A request that a dying worker sent may still be on its way, so one look that finds nothing is not enough.
_MISSES_OF_AN_UNSENT_BATCH = 3
# By then the providers have deleted what they had.
_LONGEST_WAIT = timedelta(days=30)


async def tend_batch(db: Pool, batch: DueBatch) -> None:
    if batch.state == "sending" and batch.being_sent:
        return
    problem = None
    try:
        provider = find_provider(batch.provider)
        async with batch_api(provider) as api:
            await _advance(db, provider, api, batch)
    except Invalid as error:
        problem = error.message
    except AttemptFailed as failure:
        problem = coded(
            "batch_not_looked_up",
            "The provider {provider!r} {cause} when it was asked about the batch.",
            provider=batch.provider,
            cause=failure.cause,
        )
    if problem and batch.age > _LONGEST_WAIT:
        await batches.close_batch(db, batch.id, {}, {})
        await batches.note_deleted(db, batch.id)
    await batches.note_problem(db, batch.id, problem)
    await batches.show_wait(db, batch.run_id)


async def _advance(db: Pool, provider: Provider, api: BatchApi, batch: DueBatch) -> None:
    remote_id = batch.remote_id
    if batch.state == "sending":
        try:
            remote_id = await api.find(batch.id, batch.requests, batch.created_at)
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
        progress = await api.look(remote_id, cancel=batch.unwanted)
        if progress.running:
            await batches.note_running(db, batch.id)
        if not progress.ended:
            return
        await _collect(db, provider, api, batch, progress)
    await api.delete(batch.id, remote_id, batch.created_at)
    await batches.note_deleted(db, batch.id)


async def _collect(db: Pool, provider: Provider, api: BatchApi, batch: DueBatch, progress: Progress) -> None:
    requests, now, pricing = await batches.requests_of(db, batch.id), datetime.now(UTC), provider.pricing()
    calls: dict[int, Call] = {}
    failures: dict[int, AttemptFailed] = {}
    for number, request in enumerate(requests):
        if (response := progress.responses.get(request_id(batch.id, number))) is None:
            continue
        call = calls[number] = Call(request.position, batch.judge_version_id, provider.name, batch.model, "ok", now)
        call.escalation_chance, call.tier = request.escalation_chance, "batch"
        try:
            call.outcome = take_response(call, response, api.read, provider.key).outcome
        except AttemptFailed as failure:
            call.outcome, failures[number] = failure.outcome, failure
        price(call, pricing, batch.model, request.expected)
    outcomes = dict.fromkeys(range(len(requests)), "expired") if progress.expired and not progress.refusal else {}
    outcomes |= {number: call.outcome for number, call in calls.items()}
    if blocking := await _needing_operator(db, batch, progress, failures):
        # The run pauses before its chunk is freed. Once it is resumed, these requests go in a batch again.
        user_text = await _text_of(db, batch.run_id, [request.position for request in requests])
        cause = explained(blocking, user_text, provider.key) if user_text else blocking.cause
        await pause_run(db, batch.project_id, batch.run_id, pausing_words(provider.name, cause))
        outcomes = {number: outcome for number, outcome in outcomes.items() if number not in failures}
    await batches.close_batch(db, batch.id, calls, outcomes)


async def _needing_operator(
    db: Pool, batch: DueBatch, progress: Progress, failures: dict[int, AttemptFailed]
) -> AttemptFailed | None:
    if refusal := progress.refusal:
        # A full queue empties by itself, if our own batches are what fills it.
        return None if refusal.outcome == "throttled" and await batches.any_running(db, batch.provider) else refusal
    if blocking := next((each for each in failures.values() if each.outcome == "unavailable"), None):
        return blocking
    kinds = {failure.kind for failure in failures.values()}
    alike = len(failures) == batch.requests > 1 and len(kinds) == 1 and None not in kinds
    return failures[0] if alike and not await has_answered(db, batch.run_id, batch.judge_version_id) else None


async def _text_of(db: Pool, run_id: str, positions: list[int]) -> str | None:
    """All that the provider could quote, or None if some of it is erased."""
    items = await load_items(db, run_id, sorted(set(positions)))
    parts: list[str | None] = []
    for item in items.values():
        parts += [item.question, item.answer, item.reference]
        parts += [part for source in item.sources for part in (source.title, source.text)]
    return "\n".join(filter(None, parts)) if len(items) == len(set(positions)) else None

"""The record of batches sent to providers.

A batch is written down before it is sent, and its chunk cannot be leased while it is open. So a worker that dies at
any point leaves a row by which the batch is found again, and no other worker can send the same requests meanwhile.
"""

import uuid
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from itertools import takewhile
from typing import NamedTuple

from groundscore_application.config.providers import Provider
from groundscore_application.database import Connection, Pool, Queryable, insert_rows, transaction
from groundscore_application.ids import next_id
from groundscore_application.messages import decode_message, stored
from groundscore_application.runs.chunks import Job
from groundscore_application.runs.records import get_run
from groundscore_application.spend.records import CacheEntry, Call, run_key, save_records
from groundscore_core.llm.prices import Usage
from groundscore_schemas.messages import Message, coded, text_of

# The outcome of a request that came to nothing through no fault of its own, and is sent again as if it were new.
WITHDRAWN = "withdrawn"

_IS_UNWANTED = """(
    EXISTS (SELECT FROM runs WHERE id = batch.run_id AND status = 'cancelled')
    OR EXISTS (SELECT FROM batch_requests WHERE batch_id = batch.id AND key IS NULL)
)"""


class BatchRequest(NamedTuple):
    """One request of a provider's batch. `key` is None once the item is erased."""

    position: int
    key: bytes | None
    escalation_chance: float | None
    expected: Usage


class DueBatch(NamedTuple):
    """A batch that is due to be polled. It is `unwanted` if its run is cancelled or one of its items is erased."""

    id: str
    project_id: str
    run_id: str
    judge_version_id: str
    provider: str
    model: str
    requests: int
    remote_id: str | None
    state: str
    misses: int
    created_at: datetime
    age: timedelta
    being_sent: bool
    unwanted: bool


async def may_send(conn: Connection, job: Job, positions: Sequence[int]) -> bool:
    """Whether the job has its lease, its run goes on and no item is erased. Erasure waits for the transaction."""
    # Getting this far is progress, which clears the chunk of suspicion.
    held = await conn.fetchval(
        """
        UPDATE chunks SET losses = 0, strikes = 0 WHERE id = $1 AND lease_token = $2 AND lease_until > now()
            AND EXISTS (SELECT FROM runs WHERE id = run_id AND status IN ('queued', 'running')) RETURNING true
        """,
        job.chunk_id,
        job.token,
    )
    await conn.execute("SELECT hold_off_erasure($1)", job.run_id)
    erased = "SELECT true FROM erased_items WHERE origin = $1 AND position = ANY($2) LIMIT 1"
    return bool(held) and not await conn.fetchval(erased, job.run_id, positions)


async def add_batch(
    conn: Connection,
    job: Job,
    version_id: str,
    provider: Provider,
    model: str,
    requests: Sequence[BatchRequest],
    reservation: int | None,
) -> str:
    # Not from our counter, since two installations may share an account at the provider.
    batch_id = f"groundscore-{uuid.uuid4().hex}"
    await conn.execute(
        """
        INSERT INTO provider_batches (
            id, project_id, run_id, chunk_id, judge_version_id, provider, model, requests, hold_id, poll
        ) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
        """,
        *(batch_id, job.project_id, job.run_id, job.chunk_id, version_id, provider.name, model),
        *(len(requests), reservation, timedelta(seconds=provider.batch_poll)),
    )
    rows = [
        (batch_id, number, job.run_id, position, key, chance, expected.input, expected.output)
        for number, (position, key, chance, expected) in enumerate(requests)
    ]
    columns = (
        "batch_id",
        "number",
        "run_id",
        "position",
        "key",
        "escalation_chance",
        "expected_input",
        "expected_output",
    )
    await insert_rows(conn, "batch_requests", columns, rows)
    return batch_id


async def note_sent(db: Queryable, batch_id: str, remote_id: str) -> None:
    """Record the provider's id for a batch. One that was given up as unsent opens again, so its cost is recorded."""
    query = "UPDATE provider_batches SET remote_id = $2, state = 'sent' WHERE id = $1 AND remote_id IS NULL"
    await db.execute(query, batch_id, remote_id)


async def note_running(db: Queryable, batch_id: str) -> None:
    await db.execute("UPDATE provider_batches SET state = 'running' WHERE id = $1 AND is_open", batch_id)


async def note_miss(db: Queryable, batch_id: str) -> None:
    """Count one more time that the provider did not know the batch."""
    await db.execute("UPDATE provider_batches SET misses = misses + 1 WHERE id = $1", batch_id)


async def note_problem(db: Queryable, batch_id: str, problem: Message | None) -> tuple[bool, timedelta]:
    """Record a batch's problem, or clear it. Return whether it is open, and for how long it has had problems."""
    ((is_open, failing_for),) = await db.fetch(
        """
        UPDATE provider_batches
        SET problem = $2, failing_since = CASE WHEN problem IS NULL THEN now() ELSE failing_since END
        WHERE id = $1 RETURNING is_open, now() - failing_since
        """,
        batch_id,
        stored(problem),
    )
    return is_open, failing_for


async def note_deleted(db: Queryable, batch_id: str) -> None:
    await db.execute("UPDATE provider_batches SET state = 'deleted' WHERE id = $1 AND NOT is_open", batch_id)


async def next_due_batch(db: Queryable, since: datetime) -> DueBatch | None:
    """Take the next batch that is due to be polled. Each step can safely be repeated, so no lease is needed."""
    row = await db.fetchrow(
        f"""
        UPDATE provider_batches batch SET look_at = now() + poll WHERE id = (
            SELECT id FROM provider_batches WHERE state <> 'deleted' AND look_at <= $1
            ORDER BY look_at LIMIT 1 FOR UPDATE SKIP LOCKED
        )
        RETURNING id, project_id, run_id, judge_version_id, provider, model, requests, remote_id, state, misses,
            created_at, now() - created_at,
            EXISTS (SELECT FROM chunks WHERE id = chunk_id AND lease_token IS NOT NULL AND lease_until >= now()),
            {_IS_UNWANTED}
        """,
        since,
    )
    return DueBatch(*row) if row else None


async def make_unwanted_due(db: Queryable) -> None:
    """Bring forward the polling of batches whose run was cancelled or whose text was erased."""
    query = f"UPDATE provider_batches batch SET look_at = now() WHERE state IN ('sent', 'running') AND {_IS_UNWANTED}"
    await db.execute(query)


async def requests_of(db: Queryable, batch_id: str) -> list[BatchRequest]:
    """A batch's requests, in the order of their numbers."""
    rows = await db.fetch(
        """
        SELECT position, key, escalation_chance, expected_input, expected_output FROM batch_requests
        WHERE batch_id = $1 ORDER BY number
        """,
        batch_id,
    )
    return [BatchRequest(position, key, chance, Usage(*tokens)) for position, key, chance, *tokens in rows]


async def outcomes_of(db: Queryable, run_id: str, position: int, key: bytes) -> list[str]:
    """How the same request ended in the run's earlier batches."""
    query = "SELECT outcome FROM batch_requests WHERE run_id = $1 AND position = $2 AND key = $3 AND outcome <> $4"
    return [outcome for (outcome,) in await db.fetch(query, run_id, position, key, WITHDRAWN)]


async def any_ahead(db: Queryable, batch_id: str) -> bool:
    """Whether other batches of ours are in the provider's queue. Of two that are only just sent, the older is ahead."""
    query = """
        SELECT true FROM provider_batches this JOIN provider_batches other USING (provider)
        WHERE this.id = $1 AND other.id <> $1 AND other.is_open
            AND (other.state = 'running' OR (other.state = 'sent' AND other.created_at < this.created_at)) LIMIT 1
    """
    return bool(await db.fetchval(query, batch_id))


async def failed_sends(db: Queryable, job: Job) -> int:
    """How many of the chunk's latest batches in a row never reached the provider."""
    query = """
        SELECT remote_id FROM provider_batches WHERE run_id = $1 AND chunk_id = $2 ORDER BY created_at DESC
    """
    rows = await db.fetch(query, job.run_id, job.chunk_id)
    return sum(1 for _ in takewhile(lambda row: row["remote_id"] is None, rows))


async def open_remote_ids(db: Queryable) -> set[str]:
    query = "SELECT remote_id FROM provider_batches WHERE state <> 'deleted' AND remote_id IS NOT NULL"
    return {remote_id for (remote_id,) in await db.fetch(query)}


async def close_batch(db: Pool, batch_id: str, calls: Mapping[int, Call], outcomes: Mapping[int, str]) -> None:
    """Record a batch's calls, cache their replies and free its chunk, once however often it is tried.

    `calls` and `outcomes` are by the request's number. A request without an outcome is withdrawn.
    """
    async with transaction(db) as conn:
        row = await conn.fetchrow(
            "UPDATE provider_batches SET state = 'collected' WHERE id = $1 AND is_open RETURNING *", batch_id
        )
        if row is None:
            return
        run = await get_run(conn, row["project_id"], row["run_id"])
        await conn.execute("SELECT hold_off_erasure($1)", run.id)
        requests, replies = await requests_of(conn, batch_id), []
        for number, call in calls.items():
            if call.outcome == "ok" and (key := requests[number].key):
                keys = [run_key(run.id, call.position, key), *([key] if run.options.cache else [])]
                replies += [CacheEntry(call.position, each, call.reply) for each in keys]
        await conn.execute(
            "UPDATE batch_requests SET outcome = ($2::text[])[number + 1] WHERE batch_id = $1",
            batch_id,
            [outcomes.get(number, WITHDRAWN) for number in range(len(requests))],
        )
        await save_records(
            conn,
            row["project_id"],
            run.id,
            await next_id(conn, "calls"),
            calls=list(calls.values()),
            cache_entries=replies,
            reservations=[row["hold_id"]] if row["hold_id"] else [],
            quotes={request.position: () for request in requests},
        )


async def show_wait(db: Queryable, run_id: str) -> None:
    """Set the run's `status_reason` to say which batches it waits for."""
    ((batches, requests, providers, since, problem),) = await db.fetch(
        """
        SELECT count(*), sum(requests), string_agg(DISTINCT provider, ' and '), min(created_at), min(problem)
        FROM provider_batches WHERE run_id = $1 AND is_open
        """,
        run_id,
    )
    reason = None
    if batches:
        what = (
            coded("one_batch", "a batch")
            if batches == 1
            else coded("several_batches", "{count} batches", count=batches)
        )
        size = (
            coded("one_request", "1 request")
            if requests == 1
            else coded("several_requests", "{count:,} requests", count=requests)
        )
        began = f"{since:%Y-%m-%d %H:%M}"
        outlook = decode_message(problem) if problem else coded("batch_can_take_a_day", "It can take a day.")
        reason = coded(
            "waiting_for_batch",
            "Waiting for {batches} at {providers}, with {requests}, since {since} UTC. {outlook}",
            batches=what,
            providers=providers,
            requests=size,
            since=began,
            outlook=outlook,
        )
    await db.execute(
        """
        UPDATE runs SET status_reason = $2, coded_status_reason = $3
        WHERE id = $1 AND finished_at IS NULL AND status <> 'paused' AND status_reason IS DISTINCT FROM $2
        """,
        run_id,
        text_of(reason),
        stored(reason),
    )

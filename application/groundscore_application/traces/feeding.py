"""Joins the traces that have gone quiet, and gives their answers to their monitors. Any number of workers may."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import timedelta

import asyncpg
import msgspec

from groundscore_application.access import Caller
from groundscore_application.config.settings import Settings
from groundscore_application.database import Connection, Pool, insert_rows, transaction
from groundscore_application.error_logging import log_failure
from groundscore_application.monitors.intake import take_answers
from groundscore_application.monitors.records import get_monitor
from groundscore_application.threads import off_loop
from groundscore_application.traces.counts import Changes, add_counts
from groundscore_application.traces.records import KEPT_AFTER_CLOSING, LONGEST_WAIT, close_traces, recount
from groundscore_core.intake import Batch
from groundscore_core.traces.joining import TracedAnswer, join
from groundscore_core.traces.spans import Step
from groundscore_schemas.monitors import Monitor
from groundscore_schemas.traces import TRACE_BYTES, Unusable

Joined = Mapping[str, TracedAnswer | Unusable]

LEASE = timedelta(seconds=30)
_AT_ONCE = 500
# If the worker dies, or the project's queue is full, the traces fall due again when the lease ends.
_LEASE_DUE = """
    WITH due AS MATERIALIZED (
        SELECT trace_id, bytes, due_at FROM traces WHERE monitor_id = $1 AND due_at <= now()
        ORDER BY due_at LIMIT $2 FOR UPDATE SKIP LOCKED
    ), sized AS (SELECT trace_id, sum(bytes) OVER (ORDER BY due_at, trace_id) - bytes AS earlier FROM due)
    UPDATE traces t SET due_at = now() + $4 FROM sized
    WHERE t.monitor_id = $1 AND t.trace_id = sized.trace_id AND earlier < $3::bigint
    RETURNING t.trace_id, t.steps, t.bytes
"""
_decode_step = msgspec.json.Decoder(Step).decode


async def monitors_with_due_traces(db: Pool) -> list[asyncpg.Record]:
    query = "SELECT FROM traces WHERE monitor_id = monitors.id AND due_at <= now()"
    return await db.fetch(f"SELECT id, project_id FROM monitors WHERE EXISTS ({query})")


async def feed_monitor(db: Pool, settings: Settings, project_id: str, monitor_id: str) -> None:
    """Join one batch of a monitor's due traces, and post their answers.

    Joining holds no lock, so a trace that has grown meanwhile is left for its next turn.
    """
    leased = await db.fetch(_LEASE_DUE, monitor_id, _AT_ONCE, TRACE_BYTES, LEASE)
    sizes = {trace["trace_id"]: trace["steps"] for trace in leased}
    rows = await db.fetch(
        "SELECT trace_id, array_agg(body) FROM trace_steps WHERE monitor_id = $1 AND trace_id = ANY($2) GROUP BY 1",
        monitor_id,
        list(sizes),
    )
    joined = await off_loop(10 * sum(trace["bytes"] for trace in leased), _join_each, rows)
    wait = timedelta(seconds=settings.trace_wait_seconds)
    async with transaction(db) as conn:
        locked = await conn.fetch(
            """
            SELECT *, last_at + $3 <= now() AS given_up FROM traces
            WHERE monitor_id = $1 AND trace_id = ANY($2) AND due_at IS NOT NULL ORDER BY trace_id FOR UPDATE
            """,
            monitor_id,
            list(joined),
            wait,
        )
        traces = [trace for trace in locked if trace["steps"] == sizes[trace["trace_id"]]]
        traces.sort(key=lambda trace: trace["first_at"])
        await _settle(conn, Caller.system(project_id), monitor_id, traces, joined, wait)


async def forget_old_traces(db: Pool) -> None:
    """Close the traces that have waited too long, whatever kept them, and delete those that closed long ago."""
    changes: Changes = Counter()
    async with transaction(db) as conn:
        overdue = await conn.fetch(
            "SELECT * FROM traces WHERE due_at IS NOT NULL AND first_at < now() - $1::interval FOR UPDATE SKIP LOCKED",
            LONGEST_WAIT,
        )
        await close_traces(conn, [(trace, "expired") for trace in overdue], changes)
        await add_counts(conn, changes)
    await db.execute(
        """
        DELETE FROM traces WHERE (monitor_id, trace_id) IN (
            SELECT monitor_id, trace_id FROM traces WHERE due_at IS NULL AND last_at < now() - $1::interval
            FOR UPDATE SKIP LOCKED
        )
        """,
        KEPT_AFTER_CLOSING,
    )


def _join_each(rows: Sequence[asyncpg.Record]) -> Joined:
    joined: dict[str, TracedAnswer | Unusable] = {}
    for trace_id, bodies in rows:
        try:
            joined[trace_id] = join(trace_id, map(_decode_step, bodies))
        except Exception as error:
            # One trace must not hold up all that were leased with it.
            log_failure(f"Joining the trace {trace_id}", error)
            joined[trace_id] = "unreadable"
    return joined


async def _settle(
    conn: Connection, caller: Caller, monitor_id: str, traces: Sequence[asyncpg.Record], joined: Joined, wait: timedelta
) -> None:
    monitor = await get_monitor(conn, caller, monitor_id)
    changes: Changes = Counter()
    answers, closed, incomplete = [], [], []
    for trace in traces:
        result = "expired" if monitor.archived_at else joined[trace["trace_id"]]
        if isinstance(result, TracedAnswer):
            answers.append(result)
            closed.append((trace, "used"))
        elif trace["given_up"] or monitor.archived_at:
            closed.append((trace, result))
        else:
            # It is counted at once, so that a wrong setup shows, but a late span can still complete it.
            recount(trace, result, changes)
            incomplete.append((monitor_id, trace["trace_id"], result, wait))
    if answers:
        await _post(conn, caller, monitor, answers)
    await conn.executemany(
        "UPDATE traces SET outcome = $3, due_at = last_at + $4 WHERE monitor_id = $1 AND trace_id = $2", incomplete
    )
    await close_traces(conn, closed, changes)
    await add_counts(conn, changes)


async def _post(conn: Connection, caller: Caller, monitor: Monitor, answers: Sequence[TracedAnswer]) -> None:
    receipt, kept = await take_answers(conn, caller, monitor, Batch([answer.item for answer in answers]))
    if monitor.scores_to:
        sampled = enumerate(answers[at] for at in kept)
        rows = [(receipt.run_id, position, each.item.id, each.span_id, each.environment) for position, each in sampled]
        await insert_rows(conn, "traced_items", ("run_id", "position", "trace_id", "span_id", "environment"), rows)

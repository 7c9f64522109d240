"""Scores in the outbox. Each destination of a monitor is an endpoint, and each scored trace is a message to it."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import asyncpg
import msgspec

from groundscore_application.config.destinations import find_destination
from groundscore_application.database import Connection, Queryable
from groundscore_application.judges.versions import get_judge_version
from groundscore_application.webhooks.outbox import LEASE_DUE
from groundscore_core.traces.scores import TraceScores, scores_of
from groundscore_schemas.results import ItemResult
from groundscore_schemas.traces import DestinationState
from groundscore_schemas.webhooks import Attempt


class OutgoingScores(NamedTuple):
    id: str
    scores: TraceScores
    tries: int


async def set_destinations(conn: Connection, project_id: str, monitor_id: str, names: Sequence[str]) -> None:
    """Set where a monitor sends scores. What still waits for a destination that is dropped is never sent."""
    for name in names:
        find_destination(name)
    await conn.execute(
        """
        WITH dropped AS (
            UPDATE webhooks SET deleted_at = now()
            WHERE monitor_id = $2 AND deleted_at IS NULL AND destination <> ALL($3) RETURNING id
        ), unsent AS (DELETE FROM webhook_deliveries WHERE webhook_id IN (SELECT id FROM dropped))
        INSERT INTO webhooks (id, project_id, events, monitor_id, destination)
        SELECT next_id('dest'), $1, '{}', $2, unnest($3::text[]) ON CONFLICT DO NOTHING
        """,
        project_id,
        monitor_id,
        names,
    )


async def queue_scores(conn: Connection, monitor: asyncpg.Record, runs: Sequence[asyncpg.Record]) -> None:
    """Queue the scores of the runs' traced answers.

    Call it in the transaction that takes the ended runs into their monitor, so that each answer's are queued once.
    """
    rows = await conn.fetch(
        """
        WITH traced AS (DELETE FROM traced_items WHERE run_id = ANY($1) RETURNING *)
        SELECT traced.*, labels FROM traced, LATERAL (
            SELECT labels FROM results WHERE run_id = traced.run_id AND position = traced.position
            ORDER BY round DESC LIMIT 1
        ) AS result
        """,
        [run["run_id"] for run in runs],
    )
    if not rows:
        return
    judge_of = {run["run_id"]: run["judge_version_id"] for run in runs}
    judge = await get_judge_version(conn, monitor["project_id"], monitor["judge_version_id"])
    by_llm, now = judge.spec.kind not in ("rule", "local"), datetime.now(UTC)
    messages = [
        TraceScores(trace_id, span_id, environment, now, monitor["name"], run_id, judge_of[run_id], by_llm, scores)
        for run_id, _, trace_id, span_id, environment, labels in rows
        if (scores := scores_of(msgspec.json.decode(labels, type=ItemResult)))
    ]
    await conn.execute(
        """
        INSERT INTO webhook_deliveries (id, webhook_id, scores)
        SELECT next_id('msg'), id, scores FROM webhooks, unnest($2::bytea[]) AS scores
        WHERE monitor_id = $1 AND deleted_at IS NULL
        """,
        monitor["id"],
        [msgspec.json.encode(message) for message in messages],
    )


async def note_attempt(db: Queryable, endpoint_id: str, delivery_id: str, attempt: Attempt) -> None:
    """Record a destination's latest outcome, and delete the message if it is done with: each answer makes one."""
    await db.execute(
        """
        WITH done AS (DELETE FROM webhook_deliveries WHERE id = $2 AND status <> 'pending')
        INSERT INTO destination_attempts AS a (webhook_id, delivered_at, error) VALUES ($1, $3, $4)
        ON CONFLICT (webhook_id) DO UPDATE SET delivered_at = coalesce($3, a.delivered_at), error = $4
        """,
        endpoint_id,
        delivery_id,
        None if attempt.error else attempt.at,
        attempt.error,
    )


async def lease_scores(db: Queryable, endpoint_id: str, limit: int, lease: timedelta) -> list[OutgoingScores]:
    rows = await db.fetch(f"{LEASE_DUE} RETURNING d.id, d.scores, d.tries", endpoint_id, limit, lease)
    return [OutgoingScores(id, msgspec.json.decode(body, type=TraceScores), tries) for id, body, tries in rows]


async def destination_states(db: Queryable, monitor_id: str) -> dict[str, DestinationState]:
    rows = await db.fetch(
        """
        SELECT destination, (SELECT count(*) FROM webhook_deliveries WHERE webhook_id = w.id AND status = 'pending'),
            delivered_at, error
        FROM webhooks w LEFT JOIN destination_attempts ON webhook_id = id
        WHERE monitor_id = $1 AND deleted_at IS NULL ORDER BY destination
        """,
        monitor_id,
    )
    return {name: DestinationState(*state) for name, *state in rows}

"""Messages on their way to endpoints. A trigger on `events` puts them here, and so do monitors with scores."""

from datetime import timedelta
from typing import NamedTuple

import asyncpg
import msgspec

from groundscore_application.access import Caller
from groundscore_application.config.settings import Settings
from groundscore_application.database import Pool, Queryable, page_of, transaction
from groundscore_application.events import record_event
from groundscore_application.webhooks.encryption import decrypt
from groundscore_application.webhooks.endpoints import require_webhook, unlocked
from groundscore_schemas.common import Page
from groundscore_schemas.errors import NotFound
from groundscore_schemas.messages import coded
from groundscore_schemas.webhooks import Attempt, Delivery, DeliveryStatus

_DELIVERIES = """
    SELECT d.*, e.type, e.subject, e.at AS created_at
    FROM webhook_deliveries d JOIN events e ON e.id = d.event_id WHERE d.webhook_id = $1
"""
# If the sender dies, the messages fall due again when the lease ends.
LEASE_DUE = """
    WITH due AS MATERIALIZED (
        SELECT id FROM webhook_deliveries WHERE webhook_id = $1 AND status = 'pending' AND next_attempt_at <= now()
        ORDER BY next_attempt_at LIMIT $2 FOR UPDATE SKIP LOCKED
    )
    UPDATE webhook_deliveries d SET next_attempt_at = now() + $3 FROM due, webhooks w
    WHERE d.id = due.id AND w.id = d.webhook_id AND w.deleted_at IS NULL
"""
_LEASE_EVENTS = f"""
    {LEASE_DUE} RETURNING d.id, w.project_id, d.event_id, (SELECT body FROM events WHERE id = d.event_id) AS event,
        d.tries, w.encrypted, old_secret_until > now() AS old_secret_signs
"""


class Outgoing(NamedTuple):
    """An event that is leased for delivery to a webhook."""

    id: str
    project_id: str
    event_id: str
    event: bytes
    url: str
    secrets: list[str]
    tries: int


async def due_webhooks(db: Queryable) -> list[tuple[str, str | None]]:
    """Each endpoint that has a message due, with the name of its destination if it takes scores."""
    rows = await db.fetch(
        """
        SELECT id, destination FROM webhooks w WHERE deleted_at IS NULL AND EXISTS (
            SELECT FROM webhook_deliveries WHERE webhook_id = w.id AND status = 'pending' AND next_attempt_at <= now()
        )
        """
    )
    return [(row["id"], row["destination"]) for row in rows]


async def lease_due(db: Pool, settings: Settings, webhook_id: str, limit: int, lease: timedelta) -> list[Outgoing]:
    async with unlocked(db, settings) as (conn, key):
        rows = await conn.fetch(_LEASE_EVENTS, webhook_id, limit, lease)
    messages = []
    for row in rows:
        to = decrypt(key, webhook_id, row["encrypted"])
        secrets = [to.secret, to.old_secret] if to.old_secret and row["old_secret_signs"] else [to.secret]
        messages.append(
            Outgoing(row["id"], row["project_id"], row["event_id"], row["event"], to.url, secrets, row["tries"])
        )
    return messages


async def record_attempt(db: Queryable, delivery_id: str, attempt: Attempt, retry_in: timedelta | None) -> None:
    """Record an attempt to deliver a message. A failure without `retry_in` is final."""
    status: DeliveryStatus = "delivered" if attempt.error is None else "pending" if retry_in else "failed"
    await db.execute(
        """
        UPDATE webhook_deliveries
        SET status = $2, attempts = attempts || $3::jsonb, next_attempt_at = now() + $4, tries = tries + 1
        WHERE id = $1 AND status = 'pending'
        """,
        delivery_id,
        status,
        msgspec.json.encode([attempt]).decode(),
        retry_in if status == "pending" else None,
    )


async def list_deliveries(
    db: Queryable, caller: Caller, webhook_id: str, status: DeliveryStatus | None, limit: int, after: str | None
) -> Page[Delivery]:
    """A page of a webhook's deliveries, newest first."""
    await require_webhook(db, caller, webhook_id)
    rows = await db.fetch(
        f"""
        {_DELIVERIES} AND ($2::text IS NULL OR d.status = $2) AND ($3::text IS NULL OR d.id < $3)
        ORDER BY d.id DESC LIMIT $4
        """,
        webhook_id,
        status,
        after,
        limit + 1,
    )
    return page_of(rows, limit, _delivery)


async def get_delivery(db: Queryable, caller: Caller, webhook_id: str, delivery_id: str) -> Delivery:
    await require_webhook(db, caller, webhook_id)
    row = await db.fetchrow(f"{_DELIVERIES} AND d.id = $2", webhook_id, delivery_id)
    if row is None:
        raise NotFound(coded("no_delivery", "This webhook has no delivery {id!r}.", id=delivery_id))
    return _delivery(row)


async def send_test(db: Pool, caller: Caller, webhook_id: str) -> Delivery:
    async with transaction(db) as conn:
        await require_webhook(conn, caller, webhook_id)
        event_id = await record_event(conn, caller, "webhook.tested", webhook_id)
        (row,) = await conn.fetch(f"{_DELIVERIES} AND d.event_id = $2", webhook_id, event_id)
        return _delivery(row)


async def send_again(db: Pool, caller: Caller, webhook_id: str, delivery_id: str) -> Delivery:
    """Send a message again now, whatever became of it before, with a fresh round of retries."""
    async with transaction(db) as conn:
        await require_webhook(conn, caller, webhook_id)
        await conn.execute(
            """
            UPDATE webhook_deliveries SET status = 'pending', next_attempt_at = now(), tries = 0
            WHERE webhook_id = $1 AND id = $2
            """,
            webhook_id,
            delivery_id,
        )
        return await get_delivery(conn, caller, webhook_id, delivery_id)


def _delivery(row: asyncpg.Record) -> Delivery:
    return msgspec.convert({**row, "attempts": msgspec.json.decode(row["attempts"])}, Delivery)

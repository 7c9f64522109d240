"""Where a project wants to be told of its events."""

import base64
import secrets
from collections.abc import Sequence
from ipaddress import ip_address

import asyncpg
import msgspec
from yarl import URL

from groundscore_core.addresses import Network, is_allowed
from groundscore_schemas.errors import Conflict, Invalid, NotFound
from groundscore_schemas.webhooks import PROJECT_WEBHOOKS, NewWebhook, Webhook, WebhookWithSecret
from groundscore_store.access import Caller
from groundscore_store.database import Pool, Queryable, lock, new_id, transaction
from groundscore_store.events import record_event


async def create_webhook(
    db: Pool, caller: Caller, request: NewWebhook, allowed: Sequence[Network]
) -> WebhookWithSecret:
    url, events = _checked_url(request.url.strip(), allowed), list(dict.fromkeys(request.events))
    async with transaction(db) as conn:
        await lock(conn, f"webhooks {caller.project_id}")
        if len(await list_webhooks(conn, caller)) >= PROJECT_WEBHOOKS:
            raise Conflict(f"A project can have {PROJECT_WEBHOOKS} webhooks. Delete one first.")
        (row,) = await conn.fetch(
            "INSERT INTO webhooks (id, project_id, url, events, secret) VALUES ($1, $2, $3, $4, $5) RETURNING *",
            new_id("wh"),
            caller.project_id,
            url,
            events,
            _new_secret(),
        )
        await record_event(conn, caller, "webhook.created", row["id"], host=URL(url).raw_host, events=events)
        return msgspec.convert(dict(row), WebhookWithSecret)


async def get_webhook(db: Queryable, caller: Caller, webhook_id: str) -> Webhook:
    query = "SELECT * FROM webhooks WHERE project_id = $1 AND id = $2 AND deleted_at IS NULL"
    row = await db.fetchrow(query, caller.project_id, webhook_id)
    if row is None:
        raise NotFound(f"There is no webhook {webhook_id!r} in this project.")
    return _webhook(row)


async def list_webhooks(db: Queryable, caller: Caller) -> list[Webhook]:
    query = "SELECT * FROM webhooks WHERE project_id = $1 AND deleted_at IS NULL ORDER BY id"
    return [_webhook(row) for row in await db.fetch(query, caller.project_id)]


async def rotate_secret(db: Pool, caller: Caller, webhook_id: str) -> WebhookWithSecret:
    """For a day, messages are signed with the old secret too, so that the receiver can change over at leisure."""
    async with transaction(db) as conn:
        await get_webhook(conn, caller, webhook_id)
        (row,) = await conn.fetch(
            """
            UPDATE webhooks SET secret = $2, old_secret = secret, old_secret_until = now() + interval '1 day'
            WHERE id = $1 RETURNING *
            """,
            webhook_id,
            _new_secret(),
        )
        await record_event(conn, caller, "webhook.rotated", webhook_id)
        return msgspec.convert(dict(row), WebhookWithSecret)


async def delete_webhook(db: Pool, caller: Caller, webhook_id: str) -> None:
    """What is still in its outbox is never sent."""
    async with transaction(db) as conn:
        await get_webhook(conn, caller, webhook_id)
        await conn.execute(
            "UPDATE webhooks SET deleted_at = now(), url = '', secret = '', old_secret = NULL WHERE id = $1", webhook_id
        )
        await record_event(conn, caller, "webhook.deleted", webhook_id)


def _checked_url(text: str, allowed: Sequence[Network]) -> str:
    """Refuses early what is sure to fail. A name is checked each time that the sender connects to it."""
    try:
        url = URL(text)
        host = url.host
    except ValueError as error:
        raise Invalid(f"`url` is not a valid URL: {error}") from None
    if url.scheme not in ("http", "https") or not host or not text.isprintable() or " " in text:
        raise Invalid("`url` must start with https:// or http://, name a host, and hold no spaces.")
    try:
        address = ip_address("127.0.0.1" if host == "localhost" else host)
    except ValueError:
        return text
    if not is_allowed(str(address), allowed):
        raise Invalid(f"{host} is not a public address. The operator can allow it in GROUNDSCORE_ALLOWED_NETWORKS.")
    return text


def _new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


def _webhook(row: asyncpg.Record) -> Webhook:
    return msgspec.convert(dict(row), Webhook)

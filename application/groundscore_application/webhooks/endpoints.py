"""Where a project wants to be told of its events."""

import base64
import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from ipaddress import ip_address

import asyncpg
from yarl import URL

from groundscore_application.access import Caller
from groundscore_application.audit.signing import transaction_with_key
from groundscore_application.config.settings import Settings
from groundscore_application.database import Connection, Pool, Queryable, transaction
from groundscore_application.events import record_event
from groundscore_application.ids import next_id
from groundscore_application.webhooks.encryption import (
    Credentials,
    decrypt,
    discard,
    encrypt,
    encrypt_plain_webhooks,
    save_credentials,
)
from groundscore_core.addresses import Network, is_allowed, parse_networks
from groundscore_core.audit.notes import SigningKey
from groundscore_schemas.errors import Conflict, Invalid, NotFound
from groundscore_schemas.messages import coded
from groundscore_schemas.webhooks import PROJECT_WEBHOOKS, NewWebhook, Webhook, WebhookWithSecret

_OF_PROJECT = "SELECT * FROM webhooks WHERE project_id = $1 AND deleted_at IS NULL AND destination IS NULL"


@asynccontextmanager
async def unlocked(db: Pool, settings: Settings) -> AsyncIterator[tuple[Connection, SigningKey]]:
    """A transaction in which every webhook is encrypted, and the key that opens them."""
    async with transaction_with_key(db, settings) as (conn, key):
        await encrypt_plain_webhooks(conn, key)
        yield conn, key


async def encrypt_earlier_webhooks(db: Pool, settings: Settings) -> None:
    if await db.fetchval("SELECT true FROM plain_webhooks LIMIT 1"):
        async with transaction_with_key(db, settings) as (conn, key):
            await encrypt_plain_webhooks(conn, key)


async def create_webhook(db: Pool, settings: Settings, caller: Caller, request: NewWebhook) -> WebhookWithSecret:
    url = _checked_url(request.url.strip(), parse_networks(settings.allowed_networks))
    credentials, events = Credentials(url, _new_secret()), list(dict.fromkeys(request.events))
    async with unlocked(db, settings) as (conn, key):
        if len(await conn.fetch(_OF_PROJECT, caller.project_id)) >= PROJECT_WEBHOOKS:
            message = coded(
                "too_many_webhooks", "A project can have {limit} webhooks. Delete one first.", limit=PROJECT_WEBHOOKS
            )
            raise Conflict(message)
        webhook_id = await next_id(conn, "wh")
        created_at = await conn.fetchval(
            "INSERT INTO webhooks (id, project_id, events, encrypted) VALUES ($1, $2, $3, $4) RETURNING created_at",
            webhook_id,
            caller.project_id,
            events,
            encrypt(key, webhook_id, credentials),
        )
        await record_event(conn, caller, "webhook.created", webhook_id, host=URL(url).raw_host, events=events)
    return WebhookWithSecret(webhook_id, url, events, created_at, credentials.secret)


async def require_webhook(db: Queryable, caller: Caller, webhook_id: str) -> asyncpg.Record:
    row = await db.fetchrow(f"{_OF_PROJECT} AND id = $2", caller.project_id, webhook_id)
    if row is None:
        raise NotFound(coded("no_webhook", "There is no webhook {id!r} in this project.", id=webhook_id))
    return row


async def list_webhooks(db: Pool, settings: Settings, caller: Caller) -> list[Webhook]:
    async with unlocked(db, settings) as (conn, key):
        rows = await conn.fetch(f"{_OF_PROJECT} ORDER BY id", caller.project_id)
    return [
        Webhook(row["id"], decrypt(key, row["id"], row["encrypted"]).url, row["events"], row["created_at"])
        for row in rows
    ]


async def rotate_secret(db: Pool, settings: Settings, caller: Caller, webhook_id: str) -> WebhookWithSecret:
    """Give a webhook a new secret. For a day the old one signs too, so that the receiver has time to change over."""
    async with unlocked(db, settings) as (conn, key):
        row = await require_webhook(conn, caller, webhook_id)
        old = decrypt(key, webhook_id, row["encrypted"])
        new = Credentials(old.url, _new_secret(), old.secret)
        await save_credentials(conn, key, webhook_id, new)
        await conn.execute("UPDATE webhooks SET old_secret_until = now() + interval '1 day' WHERE id = $1", webhook_id)
        await record_event(conn, caller, "webhook.rotated", webhook_id)
    return WebhookWithSecret(webhook_id, new.url, row["events"], row["created_at"], new.secret)


async def delete_webhook(db: Pool, caller: Caller, webhook_id: str) -> None:
    """Delete a webhook. What is still in its outbox is never sent."""
    async with transaction(db) as conn:
        await require_webhook(conn, caller, webhook_id)
        await discard(conn, caller, webhook_id)


def _checked_url(text: str, allowed: Sequence[Network]) -> str:
    """The URL, unless it is sure to fail. A host's name is checked later, each time that the sender connects."""
    try:
        url = URL(text)
        host = url.host
    except ValueError as error:
        raise Invalid(coded("bad_url", "`url` is not a valid URL: {cause}", cause=str(error))) from None
    if url.scheme not in ("http", "https") or not host or not text.isprintable() or " " in text:
        message = coded("not_a_web_url", "`url` must start with https:// or http://, name a host, and hold no spaces.")
        raise Invalid(message)
    try:
        address = ip_address("127.0.0.1" if host == "localhost" else host)
    except ValueError:
        return text
    if not is_allowed(str(address), allowed):
        message = coded(
            "address_not_allowed",
            "{host} is not a public address. The operator can allow it in GROUNDSCORE_ALLOWED_NETWORKS.",
            host=host,
        )
        raise Invalid(message)
    return text


def _new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()

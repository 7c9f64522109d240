"""A webhook's URL and secrets are stored encrypted, under a key derived from the audit log's signing key.

That key is already outside the database, in every API process and in every backup, so there is no other to hand round.
Whoever calls these functions holds the lock on the signing key.
"""

import os

import msgspec
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from groundscore_application.access import Caller
from groundscore_application.database import Connection
from groundscore_application.events import record_event
from groundscore_core.audit.notes import SigningKey

_NONCE_BYTES = 12


class Credentials(msgspec.Struct):
    url: str
    secret: str
    old_secret: str | None = None


def encrypt(key: SigningKey, webhook_id: str, credentials: Credentials) -> bytes:
    """Encrypt credentials for one webhook's id, so that they cannot be moved to another project's and read there."""
    nonce = os.urandom(_NONCE_BYTES)
    return nonce + _cipher(key).encrypt(nonce, msgspec.json.encode(credentials), webhook_id.encode())


def decrypt(key: SigningKey, webhook_id: str, encrypted: bytes) -> Credentials:
    plain = _cipher(key).decrypt(encrypted[:_NONCE_BYTES], encrypted[_NONCE_BYTES:], webhook_id.encode())
    return msgspec.json.decode(plain, type=Credentials)


async def save_credentials(conn: Connection, key: SigningKey, webhook_id: str, credentials: Credentials) -> None:
    query = "UPDATE webhooks SET encrypted = $2 WHERE id = $1 AND deleted_at IS NULL"
    await conn.execute(query, webhook_id, encrypt(key, webhook_id, credentials))


async def encrypt_plain_webhooks(conn: Connection, key: SigningKey) -> None:
    """Encrypt the webhooks that an earlier release stored in plain text."""
    if rows := await conn.fetch("SELECT id, url, secret, old_secret FROM plain_webhooks"):
        for webhook_id, *credentials in rows:
            await save_credentials(conn, key, webhook_id, Credentials(*credentials))
        await conn.execute("TRUNCATE plain_webhooks")


async def change_key(conn: Connection, old: SigningKey | None, new: SigningKey) -> None:
    """Encrypt every webhook under the new key. Without the old key none can be read again, so they are deleted."""
    for webhook_id, project_id, encrypted in await conn.fetch(
        "SELECT id, project_id, encrypted FROM webhooks WHERE encrypted IS NOT NULL"
    ):
        if old:
            await save_credentials(conn, new, webhook_id, decrypt(old, webhook_id, encrypted))
        else:
            await discard(conn, Caller.operator(project_id), webhook_id)


async def discard(conn: Connection, caller: Caller, webhook_id: str) -> None:
    """Delete a webhook and its credentials, and record that."""
    await conn.execute("UPDATE webhooks SET deleted_at = now(), encrypted = NULL WHERE id = $1", webhook_id)
    await record_event(conn, caller, "webhook.deleted", webhook_id)


def _cipher(key: SigningKey) -> AESGCM:
    return AESGCM(HKDF(SHA256(), 32, salt=None, info=b"groundscore webhooks").derive(key.secret().encode()))

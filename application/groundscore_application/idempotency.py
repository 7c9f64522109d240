"""Idempotency keys, by which a repeated request gets the record that the first one made."""

import hashlib
from dataclasses import dataclass

from groundscore_application.database import Connection
from groundscore_schemas.errors import Invalid
from groundscore_schemas.messages import coded


@dataclass(frozen=True)
class Idempotency:
    """A request's Idempotency-Key, and the hash that tells a repeat from another request under the same key."""

    key: str
    request_hash: bytes

    @classmethod
    def of(cls, key: str, target: str, body: bytes) -> "Idempotency":
        digest = hashlib.sha256(target.encode() + b"\n")
        digest.update(body)
        return cls(key, digest.digest())


async def earlier_subject(conn: Connection, project_id: str, request: Idempotency | None, subject: str) -> str | None:
    """Claim the key for `subject`, or return the id that it was first used for. A concurrent repeat waits here."""
    if request is None:
        return None
    claimed = await conn.fetchval(
        """
        INSERT INTO idempotency_keys (project_id, key, request_hash, subject) VALUES ($1, $2, $3, $4)
        ON CONFLICT DO NOTHING RETURNING true
        """,
        project_id,
        request.key,
        request.request_hash,
        subject,
    )
    if claimed:
        return None
    earlier: str | None = await conn.fetchval(
        "SELECT subject FROM idempotency_keys WHERE project_id = $1 AND key = $2 AND request_hash = $3",
        project_id,
        request.key,
        request.request_hash,
    )
    if earlier is None:
        raise Invalid(coded("idempotency_key_reused", "This Idempotency-Key was already used for a different request."))
    return earlier

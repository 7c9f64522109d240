"""The console's sessions, and the one-time links that begin one for the operator."""

import hashlib
import secrets
from datetime import timedelta

from groundscore_application.access import Caller
from groundscore_application.database import Connection, Pool, Queryable, transaction
from groundscore_application.events import record_event
from groundscore_application.keys import authenticate
from groundscore_schemas.errors import Unauthenticated
from groundscore_schemas.keys import Role
from groundscore_schemas.messages import coded

SESSION_LIFE = timedelta(hours=12)
LINK_LIFE = timedelta(minutes=15)


async def sign_in_path(db: Queryable, operator: Caller) -> str:
    """A path that signs whoever opens it in as the operator of this project, once."""
    secret = secrets.token_urlsafe(32)
    await db.execute("DELETE FROM sign_in_links WHERE expires_at < now()")
    insert = "INSERT INTO sign_in_links (secret_hash, project_id, expires_at) VALUES ($1, $2, now() + $3)"
    await db.execute(insert, _hash(secret), operator.project_id, LINK_LIFE)
    return f"/console/sign-in?link={secret}"


async def begin_with_key(db: Pool, key: str) -> str:
    """Begin a session with an API key, and return the session's secret."""
    async with transaction(db) as conn:
        caller = await authenticate(conn, key)
        return await _begin(conn, caller, caller.actor)


async def begin_with_link(db: Pool, link: str) -> str:
    async with transaction(db) as conn:
        spend = "DELETE FROM sign_in_links WHERE secret_hash = $1 AND expires_at > now() RETURNING project_id"
        project_id = await conn.fetchval(spend, _hash(link))
        if project_id is None:
            raise Unauthenticated(coded("sign_in_link_expired", "The sign-in link has been used or has expired."))
        return await _begin(conn, Caller.operator(project_id), None)


async def caller_of(db: Queryable, secret: str) -> Caller:
    """The caller of a session. The key is checked each time, so revoking it ends its sessions."""
    row = await db.fetchrow(
        """
        SELECT sessions.project_id, key_id, role FROM sessions LEFT JOIN api_keys ON api_keys.id = key_id
        WHERE sessions.secret_hash = $1 AND expires_at > now() AND revoked_at IS NULL
        """,
        _hash(secret),
    )
    if row is None:
        raise Unauthenticated(coded("not_signed_in", "Sign in to continue."))
    project_id, key_id, role = row
    return Caller(project_id, key_id, Role(role)) if key_id else Caller.operator(project_id)


async def end_session(db: Queryable, secret: str) -> None:
    await db.execute("DELETE FROM sessions WHERE secret_hash = $1", _hash(secret))


async def _begin(conn: Connection, caller: Caller, key_id: str | None) -> str:
    secret = secrets.token_urlsafe(32)
    await conn.execute("DELETE FROM sessions WHERE expires_at < now()")
    insert = "INSERT INTO sessions (secret_hash, project_id, key_id, expires_at) VALUES ($1, $2, $3, now() + $4)"
    await conn.execute(insert, _hash(secret), caller.project_id, key_id, SESSION_LIFE)
    await record_event(conn, caller, "session.begun", key_id or caller.project_id)
    return secret


def _hash(secret: str) -> bytes:
    return hashlib.sha256(secret.encode()).digest()

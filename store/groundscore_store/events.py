from datetime import UTC, datetime

import msgspec
import rfc8785

from groundscore_store.access import Caller
from groundscore_store.database import Connection, new_id


async def record_event(conn: Connection, caller: Caller, kind: str, subject: str, **data: object) -> str:
    """Write an audit event in the caller's transaction, and return its id. `data` must hold no user text."""
    event_id, at = new_id("evt"), datetime.now(UTC)
    event = {
        "id": event_id,
        "project": caller.project_id,
        "type": kind,
        "actor": caller.actor,
        "subject": subject,
        "at": at,
        "data": data,
    }
    await conn.execute(
        """
        WITH event AS (
            INSERT INTO events (id, project_id, type, actor, subject, at, body) VALUES ($1, $2, $3, $4, $5, $6, $7)
        )
        INSERT INTO pending_events (project_id, event_id) VALUES ($2, $1)
        """,
        event_id,
        caller.project_id,
        kind,
        caller.actor,
        subject,
        at,
        rfc8785.dumps(msgspec.to_builtins(event)),
    )
    return event_id

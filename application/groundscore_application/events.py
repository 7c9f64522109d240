"""Recording audit events, which the sealer later adds to the log."""

from datetime import UTC, datetime

import msgspec
import rfc8785

from groundscore_application.access import Caller
from groundscore_application.database import Connection


async def record_event(conn: Connection, caller: Caller, kind: str, subject: str, **data: object) -> str:
    """Write an audit event in the caller's transaction, and return its id. `data` must hold no user text."""
    at = datetime.now(UTC)
    event = {
        "id": "",
        "project": caller.project_id,
        "type": kind,
        "actor": caller.actor,
        "subject": subject,
        "at": at,
        "data": data,
    }
    # The database puts the id into the body, which saves a round trip. Keys are sorted, so `data` comes before it.
    before, _, after = rfc8785.dumps(msgspec.to_builtins(event)).rpartition(b',"id":""')
    event_id: str = await conn.fetchval(
        """
        WITH event AS (
            INSERT INTO events (id, project_id, type, actor, subject, at, body)
            SELECT id, $1, $2, $3, $4, $5, $6::bytea || convert_to(',"id":"' || id || '"', 'UTF8') || $7::bytea
            FROM next_id('evt') AS id RETURNING id
        )
        INSERT INTO pending_events (project_id, event_id) SELECT $1, id FROM event RETURNING event_id
        """,
        caller.project_id,
        kind,
        caller.actor,
        subject,
        at,
        before,
        after,
    )
    return event_id

"""Erasing traces that are still waiting. A trace's id and tags are those of the item that it would become."""

from collections import Counter
from collections.abc import Sequence

import asyncpg
import msgspec

from groundscore_application.access import Caller
from groundscore_application.database import Connection
from groundscore_application.events import record_event
from groundscore_application.traces.counts import Changes, add_counts
from groundscore_application.traces.records import close_traces
from groundscore_schemas.erasure import ErasureRequest

_OPEN = """
    SELECT t.* FROM traces t JOIN monitors ON id = monitor_id WHERE project_id = $1 AND due_at IS NOT NULL
"""


async def lock_waiting(conn: Connection, project_id: str, request: ErasureRequest) -> list[asyncpg.Record]:
    """Lock the waiting traces that a request names. Do so before looking for items, so that none becomes one unseen."""
    if request.run:
        return []
    ids, tags = set(request.item_ids or ()), (request.tags or {}).items()
    named = [
        trace
        for trace in await conn.fetch(_OPEN, project_id)
        if trace["trace_id"] in ids
        or trace["monitor_id"] == request.record
        or (tags and tags <= msgspec.json.decode(trace["tags"]).items())
    ]
    return await conn.fetch(
        f"""
        {_OPEN} AND (monitor_id, trace_id) IN (SELECT * FROM unnest($2::text[], $3::text[]))
        ORDER BY monitor_id, trace_id FOR UPDATE OF t
        """,
        project_id,
        [trace["monitor_id"] for trace in named],
        [trace["trace_id"] for trace in named],
    )


async def erase_waiting(conn: Connection, caller: Caller, traces: Sequence[asyncpg.Record]) -> None:
    changes: Changes = Counter()
    await close_traces(conn, [(trace, "erased") for trace in traces], changes)
    for monitor_id, count in Counter(trace["monitor_id"] for trace in traces).items():
        await record_event(conn, caller, "monitor.traces_erased", monitor_id, traces=count)
        await conn.execute("SELECT nextval('scrubs_wanted')")
    await add_counts(conn, changes)

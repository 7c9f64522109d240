"""Searching and exporting the trail."""

from collections.abc import AsyncIterator

import asyncpg
import msgspec

from groundscore_schemas.audit import EventFilter, TrailEvent
from groundscore_schemas.common import Page
from groundscore_store.access import Caller, Permission
from groundscore_store.database import Pool, Queryable, page_of, transaction
from groundscore_store.events import record_event

_PAGE = 1_000
_CONDITIONS = {
    "since": "at >= {0}",
    "until": "at < {0}",
    "actor": "actor = {0}",
    "type": "(type = {0} OR starts_with(type, {0} || '.'))",
    "subject": "ids_in(body) @> ARRAY[{0}::text]",
}


async def search_events(
    db: Queryable, caller: Caller, only: EventFilter, limit: int, after: str | None = None, newest_first: bool = False
) -> Page[TrailEvent]:
    """`type` is a whole type or its family, such as `run`. `subject` also finds events that only name that id."""
    caller.require(Permission.AUDIT)
    given = {_CONDITIONS[name]: value for name, value in msgspec.structs.asdict(only).items() if value}
    if after:
        given["id < {0}" if newest_first else "id > {0}"] = after
    conditions = "".join(f" AND {condition.format(f'${number}')}" for number, condition in enumerate(given, 3))
    rows = await db.fetch(
        f"""
        SELECT body, (SELECT index FROM log_entries WHERE event_id = id) FROM events
        WHERE project_id = $1 {conditions} ORDER BY id {"DESC" if newest_first else ""} LIMIT $2
        """,
        caller.project_id,
        limit + 1,
        *given.values(),
    )
    return page_of(rows, limit, _event)


async def export_events(db: Pool, caller: Caller, only: EventFilter) -> AsyncIterator[list[TrailEvent]]:
    """Records the export, and gives its pages, oldest first."""
    async with transaction(db) as conn:
        await record_event(conn, caller, "trail.exported", caller.project_id, since=only.since, until=only.until)
        # Read before the response starts, so that a filter that cannot be used is refused, and no export recorded.
        first = await search_events(conn, caller, only, _PAGE)
    return _pages(db, caller, only, first)


async def _pages(
    db: Pool, caller: Caller, only: EventFilter, page: Page[TrailEvent]
) -> AsyncIterator[list[TrailEvent]]:
    yield page.data
    while page.has_more:
        page = await search_events(db, caller, only, _PAGE, page.data[-1].id)
        yield page.data


def _event(row: asyncpg.Record) -> TrailEvent:
    return msgspec.convert(msgspec.json.decode(row["body"]) | {"index": row["index"]}, TrailEvent)

"""Searching and exporting the trail."""

import re
from collections.abc import AsyncIterator
from dataclasses import replace

import asyncpg
import msgspec

from groundscore_application.access import Caller
from groundscore_application.audit.names import ids_named, record_names
from groundscore_application.database import Pool, Queryable, transaction
from groundscore_application.events import record_event
from groundscore_application.listing import Listing, ListQuery, converted, fetch_page
from groundscore_schemas.audit import EventFilter, TrailEvent
from groundscore_schemas.common import Page

# Pieces of SQL, each with the values of its numbered fields.
Conditions = dict[str, tuple[object, ...]]

_PAGE = 1_000
# The group is what `ids_in` keeps of an id, whose kind may be two words.
_ID = re.compile(r"(?:[a-z]+_)?([a-z]+_[0-9a-f]{23})")
_WITHOUT_KEY = ("system", "operator")

EVENTS = Listing(
    "SELECT id, type, body, (SELECT index FROM log_entries WHERE event_id = id) FROM events WHERE project_id = $1",
    searched=("type",),
    default_sort="created",
)


async def search_events(db: Queryable, caller: Caller, only: EventFilter, query: ListQuery) -> Page[TrailEvent]:
    """A page of the audit events that match a filter.

    `type` is a whole type or its family, such as `run`. `actor` and `subject` are ids, or parts of names.
    """
    return await _search(db, caller, await _conditions(db, caller, only), query)


async def export_events(db: Pool, caller: Caller, only: EventFilter) -> AsyncIterator[list[TrailEvent]]:
    """Record an export of the trail, and return its pages, oldest first."""
    conditions = await _conditions(db, caller, only)
    async with transaction(db) as conn:
        await record_event(conn, caller, "trail.exported", caller.project_id, since=only.since, until=only.until)
        # Read before the response starts, so that a filter that cannot be used is refused, and no export recorded.
        first = await _search(conn, caller, conditions, ListQuery(_PAGE))
    return _pages(db, caller, conditions, first)


async def _pages(
    db: Pool, caller: Caller, conditions: Conditions, page: Page[TrailEvent]
) -> AsyncIterator[list[TrailEvent]]:
    yield page.data
    while page.has_more:
        page = await _search(db, caller, conditions, ListQuery(_PAGE, page.data[-1].id))
        yield page.data


async def _conditions(db: Queryable, caller: Caller, only: EventFilter) -> Conditions:
    plain = {
        "at >= {0}": only.since,
        "at < {0}": only.until,
        "(type = {0} OR starts_with(type, {0} || '.'))": only.type,
    }
    conditions: Conditions = {condition: (value,) for condition, value in plain.items() if value}
    if only.actor:
        conditions |= await _by(db, caller.project_id, only.actor)
    if only.subject:
        conditions["ids_in(body) && {0}::text[]"] = (await _about(db, caller.project_id, only.subject),)
    return conditions


async def _by(db: Queryable, project_id: str, actor: str) -> Conditions:
    """The condition for one actor's events. A name matches keys, and sign-offs whichever key was used for them."""
    if actor in _WITHOUT_KEY or _ID.fullmatch(actor):
        return {"actor = {0}": (actor,)}
    keys, signoffs = await ids_named(db, project_id, actor, "key"), await ids_named(db, project_id, actor, "signoff")
    return {
        "(actor = ANY({0}) OR (type = 'signoff.recorded' AND ids_in(body) && {1}::text[]))": ([actor, *keys], signoffs)
    }


async def _about(db: Queryable, project_id: str, subject: str) -> list[str]:
    """The ids that a subject stands for. A run's include its gate decisions, whose sign-offs name only those."""
    given = _ID.fullmatch(subject)
    ids = [given[1] if given else subject]
    if not given:
        ids += await ids_named(db, project_id, subject, "run", "monitor", "key", "signoff")
    gates = await db.fetch("SELECT id FROM gate_decisions WHERE project_id = $1 AND run_id = ANY($2)", project_id, ids)
    return [*ids, *(gate["id"] for gate in gates)]


async def _search(db: Queryable, caller: Caller, conditions: Conditions, query: ListQuery) -> Page[TrailEvent]:
    rows, values = EVENTS.rows, list[object]([caller.project_id])
    for condition, own in conditions.items():
        rows += " AND " + condition.format(*(f"${len(values) + number}" for number, _ in enumerate(own, 1)))
        values += own
    page = converted(await fetch_page(db, replace(EVENTS, rows=rows), query, *values), _event)
    await _add_names(db, caller.project_id, page.data)
    return page


async def _add_names(db: Queryable, project_id: str, events: list[TrailEvent]) -> None:
    named = [(event.actor, event.subject, event.data.get("signoff", "")) for event in events]
    names = await record_names(db, project_id, (each for ids in named for each in ids))
    for event, ids in zip(events, named, strict=True):
        event.actor_name, event.subject_name, event.signer = map(names.get, ids)


def _event(row: asyncpg.Record) -> TrailEvent:
    return msgspec.convert(msgspec.json.decode(row["body"]) | {"index": row["index"]}, TrailEvent)

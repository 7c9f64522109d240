"""Erasing users' text from everywhere it is kept. Labels, digests, item ids and tags stay."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

import asyncpg
import msgspec
from tenacity import retry, retry_if_exception_type, stop_after_attempt

from groundscore_application.access import Caller
from groundscore_application.audit.holds import active_holds, lock_holds
from groundscore_application.audit.rows import bind_rows, select_rows
from groundscore_application.database import Connection, Pool, lock, transaction
from groundscore_application.events import record_event
from groundscore_application.ids import next_id
from groundscore_application.runs.records import get_run
from groundscore_application.traces.erasing import erase_waiting, lock_waiting
from groundscore_core.audit.rows import holds_digest
from groundscore_core.audit.verify.records import bindings_of
from groundscore_core.intake import UNKNOWN_FIELD
from groundscore_schemas.audit import Event
from groundscore_schemas.erasure import Erasure, ErasureRequest
from groundscore_schemas.errors import Conflict, Invalid, NotFound
from groundscore_schemas.messages import coded

BATCH = 5_000

# A place is where a text came from: its origin, which is a run or another record, and its position in that.
Places = dict[str, set[int]]

# Every item, and every gold pair under the place that its text came from. A search of all runs skips copies:
# one can join two items under the tags of the first, and must not lead to the second.
_ITEMS_AND_PAIRS = """
    SELECT * FROM (
        SELECT run_id AS origin, position, item_id, tags FROM runs JOIN items ON run_id = runs.id
        WHERE project_id = $1 AND (runs.id = $2 OR $2 IS NULL AND NOT EXISTS (
            SELECT FROM text_copies WHERE target = runs.id AND target_position = position
        ))
        UNION ALL
        SELECT origin_id, origin_position, pair_id, tags FROM gold_pairs WHERE project_id = $1 AND $2 IS NULL
    ) AS named
"""
# Whether an item has each of the tags $3. Tags are stored as the bytes of compact JSON, which PostgreSQL cannot parse
# if they hold NUL, so they are searched as bytes. With a comma in place of its opening brace, {"a":"1","b":"2"} becomes
# ,"a":"1","b":"2"} and every tag stands after a comma, as in the bytes that `_tag_as_stored` gives. A quote inside a
# name or a value is escaped, so a match is a whole tag, unless the name asked for is a lone comma or colon.
_HAS_EVERY_TAG = """
    NOT EXISTS (
        SELECT FROM unnest($3::bytea[]) AS wanted (tag), overlay(tags PLACING ',' FROM 1) AS comma_before_each
        WHERE position(wanted.tag IN comma_before_each) = 0
    )
"""
# Whether a column is one of the sorted positions $2. Saying also that it lies between the first and the last keeps the
# planner from reading the whole of a run that it has no statistics on, once for each batch.
_IN_BATCH = """
    {column} = ANY($2::integer[]) AND {column} BETWEEN ($2::integer[])[1] AND ($2::integer[])[cardinality($2)]
"""
_AT_POSITIONS = _IN_BATCH.format(column="position")
# A text with several origins has a row for each, under one digest. Erasing any origin blanks them all.
_ERASE = f"""
    WITH items AS (DELETE FROM item_texts WHERE run_id = $1 AND {_AT_POSITIONS}),
        results AS (DELETE FROM result_texts WHERE run_id = $1 AND {_AT_POSITIONS}),
        cache AS (DELETE FROM verdict_cache WHERE run_id = $1 AND {_AT_POSITIONS}),
        links AS (DELETE FROM link_checks WHERE run_id = $1)
    UPDATE texts SET salt = NULL, body = NULL
    WHERE body IS NOT NULL AND digest = ANY(ARRAY(SELECT digest FROM texts WHERE origin = $1 AND {_AT_POSITIONS}))
"""
# Nothing says which item had an unknown field, so the names go with the first that is erased.
_ERASE_FIELD_NAMES = """
    UPDATE runs SET
        warnings = ARRAY(
            SELECT warning FROM unnest(warnings) AS warning
            WHERE warning NOT IN (SELECT said->>'text' FROM unnest(coded_warnings) AS said WHERE said->>'code' = $2)
        ),
        coded_warnings = ARRAY(SELECT said FROM unnest(coded_warnings) AS said WHERE said->>'code' <> $2)
    WHERE id = $1 AND EXISTS (SELECT FROM unnest(coded_warnings) AS said WHERE said->>'code' = $2)
"""

# A writer that quotes two runs can take their locks in the other order.
retrying_deadlocks = retry(
    retry=retry_if_exception_type(asyncpg.DeadlockDetectedError), stop=stop_after_attempt(5), reraise=True
)


@retrying_deadlocks
async def erase(db: Pool, caller: Caller, request: ErasureRequest) -> Erasure:
    """Erase the text that a request names, with its originals and all their copies.

    It is all or nothing: a legal hold on any item, or on any copy of one, refuses the whole request.
    """
    async with transaction(db) as conn:
        await lock_holds(conn, caller.project_id)
        traces = await lock_waiting(conn, caller.project_id, request)
        waiting = Counter(trace["monitor_id"] for trace in traces)
        matched, unknown = await _matching(conn, caller.project_id, request)
        places = await with_copies(conn, await with_originals(conn, matched))
        fresh = await not_yet_erased(conn, places)
        related = await _related_records(conn, caller.project_id, request.record) if fresh else ()
        await _refuse_if_held(conn, caller.project_id, [*fresh, *waiting, *related])
        if not request.dry_run:
            await erase_places(conn, caller, fresh, "request")
            await erase_waiting(conn, caller, traces)
    erased = {origin: len(positions) for origin, positions in fresh.items()} | waiting
    trace_ids = {trace["trace_id"] for trace in traces}
    unknown = [item_id for item_id in unknown if item_id not in trace_ids]
    already_erased = _count(places) - _count(fresh)
    return Erasure(_count(matched) + len(traces), erased, already_erased, unknown, request.dry_run)


async def erase_places(conn: Connection, caller: Caller, places: Places, cause: str) -> None:
    """Erase the text at these places, and record that. They come from `with_copies`, which has taken their locks."""
    for origin, positions in _batches(places):
        batch = await next_id(conn, "erasure")
        await conn.execute(_ERASE, origin, positions)
        await conn.execute(_ERASE_FIELD_NAMES, origin, UNKNOWN_FIELD)
        await conn.execute(
            "INSERT INTO erased_items (origin, position, project_id, batch) SELECT $1, unnest($2::integer[]), $3, $4",
            origin,
            positions,
            caller.project_id,
            batch,
        )
        rows = [await bind_rows(conn, "erased_items", batch=batch)]
        await record_event(conn, caller, "text.erased", origin, cause=cause, items=len(positions), rows=rows)


async def with_copies(conn: Connection, places: Places) -> Places:
    """These places, and all that their text was copied to.

    Each is locked before its copies are looked for, so that no copy is made or judged unseen.
    """
    return await _follow_copies(conn, places, "source", "target")


async def not_yet_erased(conn: Connection, places: Places) -> Places:
    fresh = {origin: set(positions) for origin, positions in places.items()}
    for origin, positions in _batches(places):
        query = f"SELECT position FROM erased_items WHERE origin = $1 AND {_AT_POSITIONS}"
        fresh[origin].difference_update(row[0] for row in await conn.fetch(query, origin, positions))
    return {origin: positions for origin, positions in fresh.items() if positions}


async def with_originals(conn: Connection, places: Places) -> Places:
    """These places, and all that their text was copied from."""
    return await _follow_copies(conn, places, "target", "source")


async def _refuse_if_held(conn: Connection, project_id: str, records: Iterable[str]) -> None:
    holds = await active_holds(conn, project_id)
    on_whole_project = holds.get(None)
    for record in records:
        if hold := holds.get(record) or on_whole_project:
            message = coded(
                "legal_hold", "The legal hold {hold} covers {record}, so nothing was erased.", hold=hold, record=record
            )
            raise Conflict(message)


async def _follow_copies(conn: Connection, places: Places, start: str, end: str) -> Places:
    """Follow `text_copies` from its column `start` to its column `end`, until no new place turns up."""
    reached: Places = {}
    in_batch = _IN_BATCH.format(column=f"{start}_position")
    query = f"SELECT {end}, {end}_position FROM text_copies WHERE {start} = $1 AND {in_batch}"
    while places:
        found = []
        for origin, positions in _batches(places):
            await lock(conn, f"erase {origin}")
            reached.setdefault(origin, set()).update(positions)
            found += await conn.fetch(query, origin, positions)
        places = _places((origin, position) for origin, position in found if position not in reached.get(origin, ()))
    return reached


async def _matching(conn: Connection, project_id: str, request: ErasureRequest) -> tuple[Places, list[str]]:
    """The places that a request names, and those of its item ids that match nothing."""
    if request.record:
        return await _of_record(conn, project_id, request.record), []
    if request.run:
        await get_run(conn, project_id, request.run)
    if request.item_ids:
        ids = [item_id.encode() for item_id in request.item_ids]
        rows = await conn.fetch(f"{_ITEMS_AND_PAIRS} WHERE item_id = ANY($3)", project_id, request.run, ids)
        found = {row["item_id"].decode() for row in rows}
        return _places(rows), [item_id for item_id in request.item_ids if item_id not in found]
    tags = [_tag_as_stored(name, value) for name, value in (request.tags or {}).items()]
    return _places(await conn.fetch(f"{_ITEMS_AND_PAIRS} WHERE {_HAS_EVERY_TAG}", project_id, request.run, tags)), []


def _tag_as_stored(name: str, value: str) -> bytes:
    return b"," + msgspec.json.encode(name) + b":" + msgspec.json.encode(value)


async def _of_record(conn: Connection, project_id: str, record: str) -> Places:
    """The places of a run's items, or of the texts in a record's own rows. What those quote from a run stays."""
    if record.startswith("gs_"):
        message = coded(
            "erase_gold_by_version", "A gold set's text belongs to its versions. Give the id of each version."
        )
        raise Invalid(message)
    if record.startswith("run_"):
        return {record: set(range((await get_run(conn, project_id, record)).counts.items))}
    events = await conn.fetch(
        "SELECT body FROM events WHERE project_id = $1 AND (subject = $2 OR ids_in(body) @> ARRAY[$2])",
        project_id,
        record,
    )
    if not events:
        raise NotFound(coded("no_record", "There is no record {id!r} in this project.", id=record))
    digests = []
    for (body,) in events:
        event = msgspec.json.decode(body, type=Event)
        if event.subject != record:
            continue
        for bound in bindings_of(event):
            rows = await select_rows(conn, bound.table, bound.match)
            digests += [row[column] for row in rows for column in bound.columns if holds_digest(column)]
    rows = await conn.fetch(
        "SELECT origin, position FROM texts WHERE project_id = $1 AND (origin = $2 OR digest = ANY($3))",
        project_id,
        record,
        digests,
    )
    return _places(row for row in rows if not row["origin"].startswith("run_"))


async def _related_records(conn: Connection, project_id: str, record: str | None) -> set[str]:
    """The ids in the events that name a record: a hold on a run also covers its sign-offs, samples and gates."""
    if record is None or record.startswith("run_"):
        return set()
    query = "SELECT unnest(ids_in(body)) FROM events WHERE project_id = $1 AND ids_in(body) @> ARRAY[$2]"
    return {row[0] for row in await conn.fetch(query, project_id, record)}


def _places(rows: Iterable[asyncpg.Record | tuple[str, int]]) -> Places:
    """Group rows that begin with an origin and a position."""
    places = defaultdict(set)
    for origin, position, *_ in rows:
        places[origin].add(position)
    return places


def _batches(places: Mapping[str, Collection[int]]) -> Iterator[tuple[str, list[int]]]:
    for origin in sorted(places):
        positions = sorted(places[origin])
        for start in range(0, len(positions), BATCH):
            yield origin, positions[start : start + BATCH]


def _count(places: Places) -> int:
    return sum(map(len, places.values()))

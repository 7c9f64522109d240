"""Erasing users' text from everywhere it is kept. Labels, digests, item ids and tags stay."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

import asyncpg
import msgspec
from tenacity import retry, retry_if_exception_type, stop_after_attempt

from groundscore_core.audit.rows import holds_digest
from groundscore_core.audit.verify.records import bindings_of
from groundscore_core.intake import UNKNOWN_FIELD
from groundscore_schemas.audit import Event
from groundscore_schemas.erasure import Erasure, ErasureRequest
from groundscore_schemas.errors import Conflict, Invalid, NotFound
from groundscore_schemas.messages import coded
from groundscore_store.access import Caller
from groundscore_store.audit.holds import active_holds, lock_holds
from groundscore_store.audit.rows import bind_rows, select_rows
from groundscore_store.database import Connection, Pool, lock, transaction
from groundscore_store.events import record_event
from groundscore_store.ids import next_id
from groundscore_store.runs.records import get_run
from groundscore_store.traces.erasing import erase_waiting, lock_waiting

BATCH = 5_000

# Positions by the run or record that holds them.
Places = dict[str, set[int]]

# Every item, and every gold pair under the place that its text came from. A search of all runs skips copies:
# one can join two items under the tags of the first, and must not lead to the second.
_NAMED = """
    SELECT * FROM (
        SELECT run_id AS origin, position, item_id, tags FROM runs JOIN items ON run_id = runs.id
        WHERE project_id = $1 AND (runs.id = $2 OR $2 IS NULL AND NOT EXISTS (
            SELECT FROM text_copies WHERE target = runs.id AND target_position = position
        ))
        UNION ALL
        SELECT origin_id, origin_position, pair_id, tags FROM gold_pairs WHERE project_id = $1 AND $2 IS NULL
    ) AS named
"""
# In compact JSON a comma and a quote meet only between members, so this finds a whole tag and nothing else.
_TAGGED = "NOT EXISTS (SELECT FROM unnest($3::bytea[]) tag WHERE position(tag IN overlay(tags PLACING ',' FROM 1)) = 0)"
# The bounds keep the planner from reading the whole of a run that it has no figures on, once for each batch.
_IN_BATCH = "{0} = ANY($2::integer[]) AND {0} BETWEEN ($2::integer[])[1] AND ($2::integer[])[cardinality($2)]"
_AT_POSITIONS = _IN_BATCH.format("position")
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
    """All or nothing: a legal hold on any item, or on any copy of one, refuses the whole request."""
    async with transaction(db) as conn:
        await lock_holds(conn, caller.project_id)
        traces = await lock_waiting(conn, caller.project_id, request)
        waiting = Counter(trace["monitor_id"] for trace in traces)
        matched, unknown = await _matching(conn, caller.project_id, request)
        places = await with_copies(conn, await with_originals(conn, matched))
        holds, fresh = await active_holds(conn, caller.project_id), await not_yet_erased(conn, places)
        about = await _named_with(conn, caller.project_id, request.record) if fresh else ()
        for origin in [*fresh, *waiting, *about]:
            if hold := holds.get(origin) or holds.get(None):
                message = coded(
                    "legal_hold",
                    "The legal hold {hold} covers {record}, so nothing was erased.",
                    hold=hold,
                    record=origin,
                )
                raise Conflict(message)
        if not request.dry_run:
            await erase_places(conn, caller, fresh, "request")
            await erase_waiting(conn, caller, traces)
    erased = {origin: len(positions) for origin, positions in fresh.items()} | waiting
    trace_ids = {trace["trace_id"] for trace in traces}
    unknown = [item_id for item_id in unknown if item_id not in trace_ids]
    return Erasure(_count(matched) + len(traces), erased, _count(places) - _count(fresh), unknown, request.dry_run)


async def erase_places(conn: Connection, caller: Caller, places: Places, cause: str) -> None:
    """The places come from `with_copies`, which has taken their locks."""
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
    """Locks each place before looking for its copies, so that no copy is made or judged unseen."""
    return await _reach(conn, places, "source", "target")


async def not_yet_erased(conn: Connection, places: Places) -> Places:
    fresh = {origin: set(positions) for origin, positions in places.items()}
    for origin, positions in _batches(places):
        query = f"SELECT position FROM erased_items WHERE origin = $1 AND {_AT_POSITIONS}"
        fresh[origin].difference_update(row[0] for row in await conn.fetch(query, origin, positions))
    return {origin: positions for origin, positions in fresh.items() if positions}


async def with_originals(conn: Connection, places: Places) -> Places:
    return await _reach(conn, places, "target", "source")


async def _reach(conn: Connection, places: Places, start: str, end: str) -> Places:
    reached: Places = {}
    in_batch = _IN_BATCH.format(f"{start}_position")
    query = f"SELECT {end}, {end}_position FROM text_copies WHERE {start} = $1 AND {in_batch}"
    while places:
        found = []
        for origin, positions in _batches(places):
            await lock(conn, f"erase {origin}")
            reached.setdefault(origin, set()).update(positions)
            found += await conn.fetch(query, origin, positions)
        places = _places(row for row in found if row[1] not in reached.get(row[0], ()))
    return reached


async def _matching(conn: Connection, project_id: str, request: ErasureRequest) -> tuple[Places, list[str]]:
    """The places, and the ids that matched none."""
    if request.record:
        return await _of_record(conn, project_id, request.record), []
    if request.run:
        await get_run(conn, project_id, request.run)
    if request.item_ids:
        ids = [item_id.encode() for item_id in request.item_ids]
        rows = await conn.fetch(f"{_NAMED} WHERE item_id = ANY($3)", project_id, request.run, ids)
        found = {row["item_id"].decode() for row in rows}
        return _places(rows), [item_id for item_id in request.item_ids if item_id not in found]
    members = [b"," + msgspec.json.encode(dict([tag]))[1:-1] for tag in (request.tags or {}).items()]
    return _places(await conn.fetch(f"{_NAMED} WHERE {_TAGGED}", project_id, request.run, members)), []


async def _of_record(conn: Connection, project_id: str, record: str) -> Places:
    """A run's items, or the texts of a record's own rows. What those quote from a run is the run's, and stays."""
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
    for event in (msgspec.json.decode(body, type=Event) for (body,) in events):
        for bound in bindings_of(event) if event.subject == record else ():
            rows = await select_rows(conn, bound.table, bound.match)
            digests += [row[column] for row in rows for column in bound.columns if holds_digest(column)]
    rows = await conn.fetch(
        "SELECT origin, position FROM texts WHERE project_id = $1 AND (origin = $2 OR digest = ANY($3))",
        project_id,
        record,
        digests,
    )
    return _places(row for row in rows if not row["origin"].startswith("run_"))


async def _named_with(conn: Connection, project_id: str, record: str | None) -> set[str]:
    """What a record is about, since a hold on a run also covers its sign-offs, samples and gate decisions."""
    if record is None or record.startswith("run_"):
        return set()
    query = "SELECT unnest(ids_in(body)) FROM events WHERE project_id = $1 AND ids_in(body) @> ARRAY[$2]"
    return {row[0] for row in await conn.fetch(query, project_id, record)}


def _places(rows: Iterable[asyncpg.Record]) -> Places:
    places = defaultdict(set)
    for row in rows:
        places[row[0]].add(row[1])
    return places


def _batches(places: Mapping[str, Collection[int]]) -> Iterator[tuple[str, list[int]]]:
    for origin in sorted(places):
        positions = sorted(places[origin])
        yield from ((origin, positions[start : start + BATCH]) for start in range(0, len(positions), BATCH))


def _count(places: Places) -> int:
    return sum(map(len, places.values()))

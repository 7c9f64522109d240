"""Legal holds, which prevent erasure."""

import asyncpg

from groundscore_application.access import Caller
from groundscore_application.audit.rows import bind_rows
from groundscore_application.audit.texts import ErasableText, put_texts
from groundscore_application.database import Connection, Pool, Queryable, lock, page_of, transaction
from groundscore_application.events import record_event
from groundscore_application.ids import next_id
from groundscore_application.runs.records import get_run
from groundscore_schemas.common import Page
from groundscore_schemas.erasure import Hold, HoldRequest
from groundscore_schemas.errors import NotFound
from groundscore_schemas.messages import coded

_HOLDS = """
    SELECT id, run_id, body, created_by, created_at, released_at FROM holds
    LEFT JOIN hold_releases ON hold_id = id LEFT JOIN texts ON digest = reason_digest WHERE holds.project_id = $1
"""


async def place_hold(db: Pool, caller: Caller, request: HoldRequest) -> Hold:
    hold_id = await next_id(db, "hold")
    async with transaction(db) as conn:
        if request.run:
            await get_run(conn, caller.project_id, request.run)
        await lock_holds(conn, caller.project_id)
        (reason,) = await put_texts(conn, caller.project_id, [ErasableText(request.reason.encode(), [(hold_id, 0)])])
        await conn.execute(
            "INSERT INTO holds (id, project_id, run_id, reason_digest, created_by) VALUES ($1, $2, $3, $4, $5)",
            hold_id,
            caller.project_id,
            request.run,
            reason,
            caller.actor,
        )
        rows = [await bind_rows(conn, "holds", id=hold_id)]
        await record_event(conn, caller, "hold.placed", hold_id, run=request.run, rows=rows)
        return await _get_hold(conn, caller, hold_id)


async def release_hold(db: Pool, caller: Caller, hold_id: str) -> Hold:
    async with transaction(db) as conn:
        await lock_holds(conn, caller.project_id)
        hold = await _get_hold(conn, caller, hold_id)
        if hold.released_at is None:
            await conn.execute(
                "INSERT INTO hold_releases (hold_id, project_id) VALUES ($1, $2)", hold_id, caller.project_id
            )
            rows = [await bind_rows(conn, "hold_releases", hold_id=hold_id)]
            await record_event(conn, caller, "hold.released", hold_id, run=hold.run, rows=rows)
        return await _get_hold(conn, caller, hold_id)


async def list_holds(db: Queryable, caller: Caller, limit: int, after: str | None = None) -> Page[Hold]:
    rows = await db.fetch(f"{_HOLDS} AND id > $2 ORDER BY id LIMIT $3", caller.project_id, after or "", limit + 1)
    return page_of(rows, limit, _hold)


async def lock_holds(conn: Connection, project_id: str) -> None:
    """Lock the project's legal holds. Erasures take this lock too, so none is under way once a hold is placed."""
    await lock(conn, f"holds {project_id}")


async def active_holds(conn: Queryable, project_id: str) -> dict[str | None, str]:
    """The ids of the holds in force, by the run that each covers. None stands for the whole project."""
    rows = await conn.fetch(
        "SELECT run_id, id FROM holds WHERE project_id = $1 AND id NOT IN (SELECT hold_id FROM hold_releases)",
        project_id,
    )
    return {row["run_id"]: row["id"] for row in rows}


async def _get_hold(conn: Connection, caller: Caller, hold_id: str) -> Hold:
    row = await conn.fetchrow(f"{_HOLDS} AND id = $2", caller.project_id, hold_id)
    if row is None:
        raise NotFound(coded("no_hold", "There is no hold {id!r} in this project.", id=hold_id))
    return _hold(row)


def _hold(row: asyncpg.Record) -> Hold:
    hold_id, run_id, reason, *rest = row
    return Hold(hold_id, run_id, reason and reason.decode(), *rest)

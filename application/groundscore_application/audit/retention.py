"""Erasing a run's text once it is older than its project's retention period."""

from datetime import datetime, timedelta

from groundscore_application.access import Caller
from groundscore_application.audit.erasure import (
    BATCH,
    erase_places,
    not_yet_erased,
    retrying_deadlocks,
    with_copies,
    with_originals,
)
from groundscore_application.audit.holds import active_holds, lock_holds
from groundscore_application.audit.rows import bind_rows
from groundscore_application.database import Pool, Queryable, transaction
from groundscore_application.events import record_event
from groundscore_application.ids import next_id
from groundscore_application.runs.kinds import COPIES_NO_GOLD_SET
from groundscore_schemas.erasure import Retention

# A run that never ends ages from its last part.
_EXPIRED = f"""
    SELECT id FROM runs
    WHERE project_id = $1 AND created_at < $2 AND {COPIES_NO_GOLD_SET}
        AND EXISTS (SELECT FROM item_texts WHERE run_id = runs.id)
        AND coalesce(finished_at, (
            SELECT max(at) FROM events WHERE project_id = $1 AND subject = runs.id AND type = 'run.items_added'
        )) < $2
    ORDER BY id
"""


async def get_retention(db: Queryable, project_id: str) -> Retention:
    query = "SELECT days FROM retention_periods WHERE project_id = $1 ORDER BY id DESC LIMIT 1"
    return Retention(await db.fetchval(query, project_id))


async def set_retention(db: Pool, caller: Caller, retention: Retention) -> Retention:
    async with transaction(db) as conn:
        await lock_holds(conn, caller.project_id)
        period_id = await next_id(conn, "retention")
        await conn.execute(
            "INSERT INTO retention_periods (id, project_id, days) VALUES ($1, $2, $3)",
            period_id,
            caller.project_id,
            retention.days,
        )
        rows = [await bind_rows(conn, "retention_periods", id=period_id)]
        await record_event(conn, caller, "retention.set", caller.project_id, days=retention.days, rows=rows)
    return retention


async def erase_expired(db: Pool, now: datetime) -> None:
    for (project_id,) in await db.fetch("SELECT DISTINCT project_id FROM retention_periods"):
        retention = await get_retention(db, project_id)
        if retention.days:
            for (run_id,) in await db.fetch(_EXPIRED, project_id, now - timedelta(retention.days)):
                while await _erase_some(db, project_id, run_id, retention):
                    pass


@retrying_deadlocks
async def _erase_some(db: Pool, project_id: str, run_id: str, retention: Retention) -> bool:
    """Erase one batch of a run's text, and return whether to go on.

    Each batch is a transaction, so that a new hold or a longer period stops the erasure at once.
    """
    async with transaction(db) as conn:
        await lock_holds(conn, project_id)
        holds = await active_holds(conn, project_id)
        if None in holds or run_id in holds or await get_retention(conn, project_id) != retention:
            return False
        rows = await conn.fetch("SELECT position FROM item_texts WHERE run_id = $1 ORDER BY 1 LIMIT $2", run_id, BATCH)
        places = await not_yet_erased(conn, await with_copies(conn, {run_id: {row[0] for row in rows}}))
        # A hold on a run covers the copies of its items too.
        if holds and holds.keys() & (await with_originals(conn, places)).keys():
            return False
        await erase_places(conn, Caller.system(project_id), places, "retention")
        return run_id in places

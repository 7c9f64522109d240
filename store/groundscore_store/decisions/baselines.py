"""The runs that a system's later runs are held against."""

import asyncpg
import msgspec

from groundscore_schemas.errors import Conflict, Invalid, NotFound
from groundscore_schemas.history import RUN_ID_PREFIX, Baseline, NewBaseline
from groundscore_schemas.runs import Run, RunStatus
from groundscore_store.access import Caller, Permission
from groundscore_store.audit.rows import bind_rows
from groundscore_store.database import Pool, Queryable, transaction
from groundscore_store.decisions.sides import scoring_run
from groundscore_store.events import record_event
from groundscore_store.ids import next_id


async def set_baseline(db: Pool, caller: Caller, new: NewBaseline) -> Baseline:
    caller.require(Permission.SUBMIT)
    if new.name.startswith(RUN_ID_PREFIX):
        raise Invalid(f"A baseline's name can't begin with {RUN_ID_PREFIX!r}, as a run's id does.")
    run = await scoring_run(db, caller.project_id, new.run)
    if run.system is None:
        raise Invalid("The run names no `system`, so it has no history. Give its id as a gate's baseline instead.")
    if run.status != RunStatus.COMPLETED:
        raise Conflict(f"Only a completed run can be a baseline, and this one is {run.status}.")
    async with transaction(db) as conn:
        (row,) = await conn.fetch(
            "INSERT INTO baselines VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING *",
            await next_id(conn, "baseline"),
            caller.project_id,
            run.system,
            new.name,
            run.id,
            run.version,
            caller.actor,
        )
        rows = [await bind_rows(conn, "baselines", id=row["id"])]
        await record_event(conn, caller, "baseline.set", row["id"], rows=rows, system=run.system, run=run.id)
    return _baseline(row)


async def current_baselines(db: Queryable, caller: Caller, system: str) -> list[Baseline]:
    rows = await db.fetch(
        "SELECT DISTINCT ON (name) * FROM baselines WHERE project_id = $1 AND system = $2 ORDER BY name, id DESC",
        caller.project_id,
        system,
    )
    return [_baseline(row) for row in rows]


async def find_baseline(db: Queryable, caller: Caller, system: str | None, reference: str) -> Run:
    """`reference` is a run's id, or the name of one of the system's baselines."""
    if reference.startswith(RUN_ID_PREFIX):
        return await scoring_run(db, caller.project_id, reference)
    if system is None:
        raise NotFound(f"There is no baseline {reference!r}, since no system is named. Give a baseline run's id.")
    for baseline in await current_baselines(db, caller, system):
        if baseline.name == reference:
            return await scoring_run(db, caller.project_id, baseline.run_id)
    raise NotFound(f"The system {system!r} has no baseline {reference!r}. Set one, or give a baseline run's id.")


def _baseline(row: asyncpg.Record) -> Baseline:
    return msgspec.convert(dict(row), Baseline)

"""Baselines: the runs that a system's later runs are compared with."""

import asyncpg
import msgspec

from groundscore_application.access import Caller
from groundscore_application.audit.rows import bind_rows
from groundscore_application.database import Pool, Queryable, transaction
from groundscore_application.decisions.sides import scoring_run
from groundscore_application.events import record_event
from groundscore_application.ids import next_id
from groundscore_schemas.errors import Conflict, Invalid, NotFound
from groundscore_schemas.history import RUN_ID_PREFIX, Baseline, NewBaseline
from groundscore_schemas.messages import coded
from groundscore_schemas.runs import Run, RunStatus


async def set_baseline(db: Pool, caller: Caller, new: NewBaseline) -> Baseline:
    if new.name.startswith(RUN_ID_PREFIX):
        message = coded(
            "bad_baseline_name",
            "A baseline's name can't begin with {prefix!r}, as a run's id does.",
            prefix=RUN_ID_PREFIX,
        )
        raise Invalid(message)
    run = await scoring_run(db, caller.project_id, new.run)
    if run.system is None:
        message = coded(
            "run_without_system",
            "The run names no `system`, so it has no history. Give its id as a gate's baseline instead.",
        )
        raise Invalid(message)
    if run.status != RunStatus.COMPLETED:
        message = coded(
            "baseline_not_completed",
            "Only a completed run can be a baseline, and this one is {status}.",
            status=run.status,
        )
        raise Conflict(message)
    async with transaction(db) as conn:
        (row,) = await conn.fetch(
            """
            INSERT INTO baselines (id, project_id, system, name, run_id, version, created_by)
            VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING *
            """,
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
    """The baseline run that `reference` names: by its id, or by the name of one of the system's baselines."""
    if reference.startswith(RUN_ID_PREFIX):
        return await scoring_run(db, caller.project_id, reference)
    if system is None:
        message = coded(
            "baseline_without_system",
            "There is no baseline {baseline!r}, since no system is named. Give a baseline run's id.",
            baseline=reference,
        )
        raise NotFound(message)
    for baseline in await current_baselines(db, caller, system):
        if baseline.name == reference:
            return await scoring_run(db, caller.project_id, baseline.run_id)
    message = coded(
        "no_baseline",
        "The system {system!r} has no baseline {baseline!r}. Set one, or give a baseline run's id.",
        system=system,
        baseline=reference,
    )
    raise NotFound(message)


def _baseline(row: asyncpg.Record) -> Baseline:
    return msgspec.convert(dict(row), Baseline)

"""Fitting `local` to a gold version: measure it, save a calibrated version, and measure that on the held-out pairs."""

import asyncpg
import msgspec

from groundscore_application.access import Caller
from groundscore_application.audit.rows import bind_rows
from groundscore_application.backend import Backend
from groundscore_application.database import Connection, Pool, transaction
from groundscore_application.events import record_event
from groundscore_application.finishing import finish_each
from groundscore_application.gold.evaluating import queue_evaluation
from groundscore_application.gold.sets import find_version, load_pairs, load_texts
from groundscore_application.idempotency import Idempotency, earlier_subject
from groundscore_application.ids import next_id
from groundscore_application.judges.records import add_version
from groundscore_application.judges.specs import is_outdated
from groundscore_application.judges.versions import check_name, get_judge_version
from groundscore_application.messages import stored
from groundscore_application.scheduling.queue import wake_workers
from groundscore_application.threads import off_loop
from groundscore_core.fitting.calibrate import calibrate
from groundscore_core.fitting.parameters import fitted_parameters
from groundscore_core.fitting.split import is_enough_for_a_half, pairs_to_fit
from groundscore_schemas.errors import Conflict, GroundscoreError
from groundscore_schemas.fits import FitRequest
from groundscore_schemas.judges import LocalSpec
from groundscore_schemas.keys import Role
from groundscore_schemas.messages import coded
from groundscore_schemas.meta import MetaRequest, Predictions
from groundscore_schemas.runs import RunStatus

_READY = """
    SELECT fit.*, evaluation.judge_version_id, evaluation.gold_version_id, runs.status FROM judge_fits fit
    JOIN meta_evaluations evaluation ON evaluation.id = fit.evaluation_id
    JOIN meta_results ON meta_evaluation_id = evaluation.id
    JOIN runs ON runs.id = evaluation.run_id
    WHERE NOT EXISTS (SELECT FROM judge_fit_results WHERE fit_id = fit.id)
"""


async def start_fit(
    backend: Backend, caller: Caller, request: FitRequest, idempotency: Idempotency | None = None
) -> str:
    """Start fitting `local` to a gold version, and return the fit's id.

    The pairs are split before any is judged, so a set that cannot be fitted is refused at once.
    """
    check_name(request.name)
    project_id = caller.project_id
    fit_id, evaluation_id = await next_id(backend.db, "fit"), await next_id(backend.db, "meta")
    async with transaction(backend.db) as conn:
        if earlier := await earlier_subject(conn, project_id, idempotency, fit_id):
            return earlier
        version = await find_version(conn, project_id, request.gold)
        pairs = await load_pairs(conn, version.id)
        fitted = await off_loop(len(pairs) * 100, pairs_to_fit, pairs, await load_texts(conn, project_id, pairs))
        await queue_evaluation(conn, caller, MetaRequest(version.id, "local"), evaluation_id)
        await conn.execute(
            """
            INSERT INTO judge_fits (id, project_id, name, evaluation_id, fitted, created_by)
            VALUES ($1, $2, $3, $4, $5, $6)
            """,
            fit_id,
            project_id,
            request.name,
            evaluation_id,
            fitted,
            caller.actor,
        )
        rows = [await bind_rows(conn, "judge_fits", id=fit_id)]
        about = {"gold_version": version.id, "meta_evaluation": evaluation_id}
        await record_event(conn, caller, "judge.fit_started", fit_id, rows=rows, **about)
    await wake_workers(backend.redis)
    return fit_id


async def finish_fits(db: Pool, only: str | None = None) -> None:
    """Save the judge of each fit whose measurement of `local` has ended, or record why there is none."""
    await finish_each(db, _READY, _finish, only)


async def _finish(conn: Connection, fit: asyncpg.Record) -> None:
    # The judge is saved in the name of the admin who asked for it.
    caller = Caller(fit["project_id"], fit["created_by"], Role.ADMIN)
    try:
        async with conn.transaction():
            await _save_and_measure(conn, caller, fit)
    except GroundscoreError as error:
        failure = coded("fit_failed", "No judge was saved. {cause}", cause=error.message)
        await conn.execute(
            "INSERT INTO judge_fit_results (fit_id, project_id, failure, coded_failure) VALUES ($1, $2, $3, $4)",
            fit["id"],
            caller.project_id,
            failure.text,
            stored(failure),
        )
        rows = [await bind_rows(conn, "judge_fit_results", fit_id=fit["id"])]
        await record_event(conn, Caller.system(caller.project_id), "judge.fit_failed", fit["id"], rows=rows)


async def _save_and_measure(conn: Connection, caller: Caller, fit: asyncpg.Record) -> None:
    judge = await add_version(conn, caller, fit["name"], await _fitted_spec(conn, fit))
    evaluation_id = await next_id(conn, "meta")
    # This row comes first, since it tells the meta-evaluation which pairs to leave out.
    await conn.execute(
        "INSERT INTO judge_fit_results (fit_id, project_id, judge_version_id, evaluation_id) VALUES ($1, $2, $3, $4)",
        fit["id"],
        caller.project_id,
        judge.id,
        evaluation_id,
    )
    rows = [await bind_rows(conn, "judge_fit_results", fit_id=fit["id"])]
    await record_event(conn, caller, "judge.fitted", judge.id, rows=rows, fit=fit["id"], meta_evaluation=evaluation_id)
    await queue_evaluation(conn, caller, MetaRequest(fit["gold_version_id"], judge.id), evaluation_id)


async def _fitted_spec(conn: Connection, fit: asyncpg.Record) -> LocalSpec:
    local = await get_judge_version(conn, fit["project_id"], fit["judge_version_id"])
    if not isinstance(local.spec, LocalSpec) or is_outdated(local):
        message = coded("upgraded_during_fit", "An upgrade changed `local` while it was being measured. Fit again.")
        raise Conflict(message)
    if fit["status"] == RunStatus.CANCELLED:
        raise Conflict(coded("fit_cancelled", "The measurement of `local` was cancelled."))
    query = "SELECT predictions FROM meta_results WHERE meta_evaluation_id = $1"
    predictions = msgspec.json.decode(await conn.fetchval(query, fit["evaluation_id"]), type=Predictions)
    pairs = await load_pairs(conn, fit["gold_version_id"])
    if not is_enough_for_a_half([pairs[at] for at in fit["fitted"] if predictions.labels[at]]):
        raise Conflict(coded("too_many_unjudged_pairs", "Too many pairs went unjudged. Mend the cause, and fit again."))
    found = await off_loop(len(pairs) * 1_000, calibrate, pairs, predictions.probabilities, fit["fitted"])
    return LocalSpec(fitted_parameters(local.spec.parameters, fit["gold_version_id"], found))

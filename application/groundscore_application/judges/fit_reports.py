"""Reading fits: how far one has got, and whether it helped."""

from datetime import datetime
from typing import NamedTuple

import asyncpg

from groundscore_application.access import Caller
from groundscore_application.database import Pool, Queryable
from groundscore_application.gold.reports import get_evaluation, load_result
from groundscore_application.gold.sets import find_version, load_pairs
from groundscore_application.judges.fitting import finish_fits
from groundscore_application.judges.versions import get_judge_version
from groundscore_application.messages import with_code
from groundscore_application.threads import off_loop
from groundscore_application.trust import assess_trust
from groundscore_core.fitting.compare import compare_fit
from groundscore_schemas.errors import NotFound
from groundscore_schemas.fits import FitComparison, FitStatus, JudgeFit
from groundscore_schemas.messages import coded, text_of
from groundscore_schemas.meta import MetaEvaluation
from groundscore_schemas.runs import RunStatus

_NOT_COMPARED = coded(
    "fit_not_compared",
    "The judge was saved, but too few held-out pairs were judged to tell whether fitting helped. Fit it again.",
)


class FitEntry(NamedTuple):
    id: str
    name: str
    created_at: datetime


async def get_fit(db: Pool, caller: Caller, fit_id: str) -> JudgeFit:
    project_id = caller.project_id
    query = "SELECT * FROM judge_fits WHERE project_id = $1 AND id = $2"
    fit = await db.fetchrow(query, project_id, fit_id) if fit_id.isprintable() else None
    if fit is None:
        raise NotFound(coded("no_fit", "There is no fit {id!r} in this project.", id=fit_id))
    local = await get_evaluation(db, caller, fit["evaluation_id"])
    result = await _result(db, fit_id) if local.verdict else None
    judge = evaluation = comparison = trust = None
    failure = with_code(result["failure"], result["coded_failure"]) if result else None
    if result and not failure:
        judge = await get_judge_version(db, project_id, result["judge_version_id"])
        evaluation = await get_evaluation(db, caller, result["evaluation_id"])
        trust = await assess_trust(db, project_id, judge.id, {}, {})
        if evaluation.verdict and not (comparison := await _compare(db, local, evaluation)):
            failure = _NOT_COMPARED
    latest = evaluation or local
    under_way: FitStatus = "paused" if latest.status == RunStatus.PAUSED else "running"
    gold = await find_version(db, project_id, local.gold_version_id)
    reason = latest.coded_status_reason
    if failure:
        reason = failure.followed_by(reason) if reason else failure
    return JudgeFit(
        id=fit_id,
        name=fit["name"],
        status="failed" if failure else "completed" if comparison else under_way,
        status_reason=text_of(reason),
        coded_status_reason=reason,
        fitted_pairs=len(fit["fitted"]),
        held_out_pairs=gold.contents.pairs - len(fit["fitted"]),
        local_evaluation=local,
        judge=judge,
        evaluation=evaluation,
        comparison=comparison,
        trust=trust,
        created_by=fit["created_by"],
        created_at=fit["created_at"],
    )


async def fits_on(db: Queryable, caller: Caller, gold_version_id: str, limit: int) -> list[FitEntry]:
    """The fits on a gold version, newest first."""
    rows = await db.fetch(
        """
        SELECT fit.id, name, fit.created_at FROM judge_fits fit
        JOIN meta_evaluations ON meta_evaluations.id = evaluation_id
        WHERE fit.project_id = $1 AND gold_version_id = $2 ORDER BY fit.id DESC LIMIT $3
        """,
        caller.project_id,
        gold_version_id,
        limit,
    )
    return [FitEntry(*row) for row in rows]


async def _result(db: Pool, fit_id: str) -> asyncpg.Record | None:
    await finish_fits(db, fit_id)
    return await db.fetchrow("SELECT * FROM judge_fit_results WHERE fit_id = $1", fit_id)


async def _compare(db: Queryable, local: MetaEvaluation, fitted: MetaEvaluation) -> FitComparison | None:
    pairs = await load_pairs(db, local.gold_version_id)
    (_, before), (_, after) = await load_result(db, local.id), await load_result(db, fitted.id)
    return await off_loop(len(pairs) * 100, compare_fit, pairs, before, after)

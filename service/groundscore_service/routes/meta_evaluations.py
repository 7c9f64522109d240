"""Measure judges against gold sets, rank them, and set the bars that they must reach."""

import time
from typing import Annotated

import msgspec
from litestar import get, post, put
from litestar.params import FromPath, QueryParameter

from groundscore_application import trust
from groundscore_application.access import Permission
from groundscore_application.gold import evaluating, reports
from groundscore_application.keys import refuse_if_revoked
from groundscore_application.runs.records import get_run
from groundscore_schemas.common import Page
from groundscore_schemas.meta import MetaEvaluation, MetaReport, MetaRequest, Ranking
from groundscore_schemas.trust import Bars
from groundscore_service.auth import needs
from groundscore_service.context import AnyRequest, App, Db, IdempotencyKey, Payload, Prefer, Who
from groundscore_service.listing import Listed, list_parameters
from groundscore_service.submission import idempotency_of, wait_seconds


@post(
    "/v1/meta-evaluations",
    status_code=202,
    opt=needs(Permission.SUBMIT, example={"gold": "support", "judge": "rule", "probes": True}),
)
async def start_meta_evaluation(
    request: AnyRequest,
    services: App,
    caller: Who,
    payload: Payload[MetaRequest],
    idempotency_key: IdempotencyKey = None,
) -> MetaEvaluation:
    """Measure a judge against a gold version, through the ordinary queue.

    If it pauses, resume its `run_id` or `probe_run_id`. Once it has ended it never changes, so if pairs went unjudged,
    measure again and let the cache answer the others. Hard cases count in its figures. Intervals use the delta method,
    clustered by group.

    With `probes`, `evidence_position` puts the evidence before and after neutral padding, `source_order` reverses the
    sources among three neutral ones, and `length` pads a pair with 2,000 to 8,000 characters. A bias is found if labels
    drift one way or away from the gold, by an exact sign test at p < 0.01. `stability` asks twice, and is found if over
    5% of pairs change sides. `self_preference` compares false support for pairs from the judge's own model family and
    from others. It needs 10 unsupported pairs on each side, tagged with their `model` or `model_family`.

    A probe is `not_tested` on under 20 pairs. It takes at least 9 pairs moving one way to find a bias, so `not_found`
    does not prove that there is none. Probes do not change trust.
    """
    idempotency = idempotency_of(request, idempotency_key, msgspec.json.encode(payload))
    evaluation_id = await evaluating.start_evaluation(services, caller, payload, idempotency)
    return await reports.get_evaluation(services.db, caller, evaluation_id)


@get(
    "/v1/meta-evaluations",
    opt=needs(Permission.VIEW),
    dependencies=list_parameters(reports.EVALUATIONS.orders, "the id, judge or gold set"),
)
async def list_meta_evaluations(
    db: Db,
    caller: Who,
    wanted: Listed,
    judge_version_id: Annotated[str | None, QueryParameter(description="Only this judge version's.")] = None,
    gold_set: Annotated[str | None, QueryParameter(description="Only those on the set of this name.")] = None,
) -> Page[MetaEvaluation]:
    """List meta-evaluations, newest first."""
    return await reports.list_evaluations(db, caller, wanted, judge_version_id, gold_set)


@get("/v1/meta-evaluations/{evaluation_id:str}", opt=needs(Permission.VIEW))
async def get_meta_evaluation(
    services: App, caller: Who, evaluation_id: FromPath[str], prefer: Prefer = None
) -> MetaEvaluation:
    """Get a meta-evaluation's progress and verdict.

    With `Prefer: wait=N`, waits for it to end or pause.
    """
    evaluation = await reports.get_evaluation(services.db, caller, evaluation_id)
    if evaluation.at_rest or not (seconds := wait_seconds(prefer)):
        return evaluation
    deadline = time.monotonic() + seconds
    for run_id in filter(None, (evaluation.run_id, evaluation.probe_run_id)):
        run = await get_run(services.db, caller.project_id, run_id)
        await services.watcher.wait(caller.project_id, run, deadline - time.monotonic())
    await refuse_if_revoked(services.db, caller)
    return await reports.get_evaluation(services.db, caller, evaluation_id)


@get("/v1/meta-evaluations/{evaluation_id:str}/report", opt=needs(Permission.INSPECT))
async def get_meta_report(db: Db, caller: Who, evaluation_id: FromPath[str]) -> MetaReport:
    """Get a finished meta-evaluation's metrics, probes, worst misses and predictions."""
    return await reports.get_report(db, caller, evaluation_id)


@get("/v1/gold-versions/{gold:str}/ranking", opt=needs(Permission.VIEW))
async def rank_judges(db: Db, caller: Who, gold: FromPath[str]) -> Ranking:
    """Rank the judges measured on a gold version, with paired differences from the first."""
    return await reports.rank_judges(db, caller, gold)


@get("/v1/trust-bars", opt=needs(Permission.VIEW))
async def get_trust_bars(db: Db, caller: Who) -> Bars:
    """Get what a judge must reach to be validated in this project."""
    return await trust.get_bars(db, caller.project_id)


@put("/v1/trust-bars", opt=needs(Permission.ADMINISTER, example={"pairs": 100, "f1": 0.85, "kappa": 0.6}))
async def set_trust_bars(db: Db, caller: Who, payload: Payload[Bars]) -> Bars:
    """Set what a judge must reach to be validated. It applies to past meta-evaluations too."""
    return await trust.set_bars(db, caller, payload)

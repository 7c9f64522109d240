"""A system's runs over time, its baselines, and frozen sets of questions."""

from typing import Annotated

import msgspec
from litestar import get, post
from litestar.params import FromPath, QueryParameter

from groundscore_application.access import Permission
from groundscore_application.decisions import baselines, history, regression_sets
from groundscore_application.decisions.rejudging import rejudge
from groundscore_application.scheduling.queue import wake_workers
from groundscore_schemas.common import Page
from groundscore_schemas.history import (
    Baseline,
    History,
    NewBaseline,
    NewRegressionSet,
    Question,
    RegressionSet,
    RejudgeRequest,
    System,
)
from groundscore_schemas.runs import Run
from groundscore_service.auth import needs
from groundscore_service.context import After, AnyRequest, App, Db, IdempotencyKey, Limit, Payload, Who
from groundscore_service.listing import Listed, list_parameters
from groundscore_service.submission import idempotency_of

_RUN = "run_6597a1c0de4219f3b7c20d1"


@get(
    "/v1/systems",
    opt=needs(Permission.VIEW),
    dependencies=list_parameters(history.SYSTEMS.orders, "the name or last version"),
)
async def list_systems(db: Db, caller: Who, wanted: Listed) -> Page[System]:
    """List the systems that runs have named."""
    return await history.list_systems(db, caller, wanted)


@get(
    "/v1/history",
    opt=needs(Permission.VIEW),
    dependencies=list_parameters(history.HISTORY.orders, "the run's id, version or judge"),
)
async def get_history(
    db: Db,
    caller: Who,
    wanted: Listed,
    system: Annotated[str, QueryParameter(description="The system's name.")],
) -> History:
    """Get a system's history.

    Its ended runs, newest first, with its baselines, each metric's trend, and a mark at each change of judge.
    """
    return await history.get_history(db, caller, system, wanted)


@post("/v1/baselines", opt=needs(Permission.SUBMIT, example={"run": _RUN, "name": "production"}))
async def set_baseline(db: Db, caller: Who, payload: Payload[NewBaseline]) -> Baseline:
    """Make a run a baseline of its system."""
    return await baselines.set_baseline(db, caller, payload)


@post("/v1/runs/{run_id:str}/rejudge", status_code=202, opt=needs(Permission.SUBMIT, example={"judge": "rule"}))
async def rejudge_run(
    request: AnyRequest,
    services: App,
    caller: Who,
    run_id: FromPath[str],
    payload: Payload[RejudgeRequest],
    idempotency_key: IdempotencyKey = None,
) -> Run:
    """Judge a stored run again.

    Makes a new run of the same items, system and version, for another judge. The first run is left as it is.
    """
    idempotency = idempotency_of(request, idempotency_key, msgspec.json.encode(payload))
    run = await rejudge(services.db, caller, run_id, payload, idempotency)
    await wake_workers(services.redis)
    return run


@post("/v1/regression-sets", opt=needs(Permission.SUBMIT, example={"name": "core", "run": _RUN}))
async def freeze_regression_set(db: Db, caller: Who, payload: Payload[NewRegressionSet]) -> RegressionSet:
    """Freeze a run's questions as a regression set."""
    return await regression_sets.freeze_questions(db, caller, payload)


@get("/v1/regression-sets", opt=needs(Permission.VIEW))
async def list_regression_sets(db: Db, caller: Who, limit: Limit = 100, after: After = None) -> Page[RegressionSet]:
    """List regression sets."""
    return await regression_sets.list_regression_sets(db, caller, limit, after)


@get("/v1/regression-sets/{name:str}", opt=needs(Permission.VIEW))
async def get_regression_set(db: Db, caller: Who, name: FromPath[str]) -> RegressionSet:
    """Get a regression set, by its name or id."""
    return await regression_sets.get_regression_set(db, caller, name)


@get("/v1/regression-sets/{name:str}/questions", opt=needs(Permission.INSPECT))
async def list_regression_questions(
    db: Db, caller: Who, name: FromPath[str], limit: Limit = 100, after: After = None
) -> Page[Question]:
    """List a regression set's questions, in order, without any that were erased."""
    return await regression_sets.list_questions(db, caller, name, limit, after)

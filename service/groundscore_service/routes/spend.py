"""Estimates, budgets and the cost report."""

from datetime import date
from typing import Annotated, TypeAlias

from litestar import get, post, put
from litestar.params import FromPath, QueryParameter
from litestar.response import Stream

from groundscore_core.files.cost_table import cost_csv
from groundscore_core.files.sheets import CSV_MEDIA_TYPE
from groundscore_schemas.common import Page
from groundscore_schemas.items import PostedItem
from groundscore_schemas.runs import RunRequest
from groundscore_schemas.spend import Budget, CallRecord, CostReport, Estimate, Grouping, NewBudget
from groundscore_service.auth import needs
from groundscore_service.bodies import read_body
from groundscore_service.context import After, AnyRequest, Db, Limit, Payload, Who
from groundscore_service.downloads import download, made_in_thread
from groundscore_service.submission import read_run_request
from groundscore_store.access import Permission
from groundscore_store.database import transaction
from groundscore_store.judges.versions import preview_judge
from groundscore_store.runs.records import get_run
from groundscore_store.spend import budgets, calls
from groundscore_store.spend.estimate import estimate_run
from groundscore_store.threads import off_loop

_EXAMPLE = {"judge": "rule", "items": [{"answer": "Dogs travel free [1].", "sources": ["Dogs travel free."]}]}

By: TypeAlias = Annotated[Grouping, QueryParameter(description="What each line sums.")]
FirstDay: TypeAlias = Annotated[
    date | None, QueryParameter(description="The first day. By default, the month's first.")
]
LastDay: TypeAlias = Annotated[date | None, QueryParameter(description="The last day. By default today, in UTC.")]


@post("/v1/estimates", status_code=200, opt=needs(Permission.SUBMIT, body=RunRequest[PostedItem], example=_EXAMPLE))
async def estimate_cost(request: AnyRequest, db: Db, caller: Who) -> Estimate:
    """Estimate what a run would cost.

    Takes the body of `POST /v1/runs`. It calls no provider and stores nothing.
    """
    body = await read_body(request)
    posted, batch = await off_loop(len(body), read_run_request, body)
    judge = await preview_judge(db, caller, posted.judge)
    return await estimate_run(db, caller.project_id, judge, batch.items, posted)


@get("/v1/spend", opt=needs(Permission.VIEW))
async def report_spend(
    db: Db, caller: Who, by: By = "day", since: FirstDay = None, until: LastDay = None
) -> CostReport:
    """Report the project's calls, tokens and cost."""
    return await calls.cost_report(db, caller.project_id, by, since, until)


@get("/v1/spend/export", opt=needs(Permission.VIEW, responses={200: "text/csv"}))
async def export_spend(db: Db, caller: Who, by: By = "day", since: FirstDay = None, until: LastDay = None) -> Stream:
    """Export that report's lines as CSV, which is safe to open in a spreadsheet."""
    report = await calls.cost_report(db, caller.project_id, by, since, until)
    name = f"spend-by-{by}-{report.since}-to-{report.until}.csv"
    return download(db, caller, made_in_thread(cost_csv(report)), name, CSV_MEDIA_TYPE)


@get("/v1/runs/{run_id:str}/calls", opt=needs(Permission.INSPECT))
async def list_calls(
    db: Db, caller: Who, run_id: FromPath[str], limit: Limit = 100, after: After = None
) -> Page[CallRecord]:
    """List every attempt that a run made at a provider, with its raw reply, in the order saved."""
    run = await get_run(db, caller.project_id, run_id)
    return await calls.list_calls(db, caller.project_id, run.id, limit, after)


@get("/v1/budget", opt=needs(Permission.VIEW))
async def get_budget(db: Db, caller: Who) -> Budget:
    """Get the project's monthly budget, and how much of it is used."""
    return await budgets.get_budget(db, caller.project_id)


@put("/v1/budget", opt=needs(Permission.ADMINISTER, example={"monthly_usd": "200.00"}))
async def set_budget(db: Db, caller: Who, payload: Payload[NewBudget]) -> Budget:
    """Set or lift the project's monthly budget.

    A run that reaches it pauses, and can be resumed once there is room.
    """
    async with transaction(db) as conn:
        return await budgets.set_budget(conn, caller, payload.monthly_usd)

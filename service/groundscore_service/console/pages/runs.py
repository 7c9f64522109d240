"""The list of runs, and what can be done with one."""

import msgspec
from litestar.params import FromPath
from litestar.response import Stream

from groundscore_application.access import Permission
from groundscore_application.runs import lifecycle
from groundscore_application.runs.records import RUNS, list_runs
from groundscore_application.runs.scorecards import current_scorecard
from groundscore_application.scheduling.queue import wake_workers
from groundscore_schemas.runs import ResumeRequest, RunStatus
from groundscore_service.console import reports
from groundscore_service.console.listing import list_view
from groundscore_service.console.rendering import Html, go_to, render
from groundscore_service.console.routing import action, form_of, page, query_of
from groundscore_service.console.visitors import language_of
from groundscore_service.context import AnyRequest, App, Db, Who
from groundscore_service.routes import items


class _RunFilter(msgspec.Struct):
    system: str | None = None
    status: RunStatus | None = None


@page("/console/runs", Permission.VIEW)
async def console_runs(request: AnyRequest, db: Db, caller: Who) -> Html:
    view, only = list_view(request, RUNS.orders, filters=_RunFilter.__struct_fields__), query_of(request).to(_RunFilter)
    runs = await list_runs(db, caller.project_id, view.query, only.system, only.status)
    cards = {run.id: await current_scorecard(db, caller.project_id, run) for run in runs.data if run.finished_at}
    return render(request, "runs.html", view=view, runs=runs, cards=cards, statuses=list(RunStatus))


@page("/console/runs/{run_id:str}/report", Permission.INSPECT)
async def console_run_report(request: AnyRequest, db: Db, caller: Who, run_id: FromPath[str]) -> Stream:
    return await reports.run_report(db, caller, run_id, language_of(request))


@page("/console/runs/{run_id:str}/export", Permission.INSPECT)
async def console_run_export(db: Db, caller: Who, run_id: FromPath[str]) -> Stream:
    exported: Stream = await items.export_items.fn(db, caller, run_id, "csv")
    return exported


@action("/console/runs/{run_id:str}/cancel", Permission.SUBMIT)
async def console_cancel_run(db: Db, caller: Who, run_id: FromPath[str]) -> Html:
    run = await lifecycle.cancel_run(db, caller, run_id)
    return go_to(f"/console/runs/{run.id}")


@action("/console/runs/{run_id:str}/resume", Permission.SUBMIT)
async def console_resume_run(request: AnyRequest, services: App, caller: Who, run_id: FromPath[str]) -> Html:
    run = await lifecycle.resume_run(services.db, caller, run_id, form_of(request).to(ResumeRequest).budget_usd)
    await wake_workers(services.redis)
    return go_to(f"/console/runs/{run.id}")


@action("/console/runs/{run_id:str}/retry", Permission.SUBMIT)
async def console_retry_run(services: App, caller: Who, run_id: FromPath[str]) -> Html:
    run = await lifecycle.retry_unjudged(services.db, caller, run_id)
    await wake_workers(services.redis)
    return go_to(f"/console/runs/{run.id}")

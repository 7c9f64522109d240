"""A run's own page: its progress, and then its scorecard."""

from litestar.params import FromPath

from groundscore_application.access import Permission
from groundscore_application.runs.records import get_run
from groundscore_service.console import reports
from groundscore_service.console.rendering import Html, render
from groundscore_service.console.routing import page
from groundscore_service.context import AnyRequest, App, Db, Who


@page("/console/runs/{run_id:str}", Permission.VIEW)
async def console_run(request: AnyRequest, services: App, db: Db, caller: Who, run_id: FromPath[str]) -> Html:
    run = await get_run(db, caller.project_id, run_id)
    if run.finished_at is None:
        return render(request, "progress.html", run=await services.readiness.with_stall_reason(run))
    return render(request, "scorecard.html", **await reports.scorecard_facts(db, caller, run))

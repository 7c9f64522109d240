"""Vendors side by side."""

from litestar.params import FromPath
from litestar.response import Stream

from groundscore_application.access import Permission
from groundscore_application.database import Pool
from groundscore_application.decisions import comparisons
from groundscore_application.listing import ListQuery
from groundscore_application.names import names_of
from groundscore_application.runs.records import get_run, list_runs
from groundscore_application.runs.scorecards import stored_scorecard
from groundscore_core.strict_json import decode
from groundscore_schemas.comparisons import MAX_COMPARED_RUNS, VendorReport, VendorReportRequest
from groundscore_schemas.errors import Invalid
from groundscore_schemas.messages import coded
from groundscore_schemas.runs import Run
from groundscore_service.console import reports
from groundscore_service.console.listing import list_view
from groundscore_service.console.rendering import Html, go_to, render
from groundscore_service.console.routing import RUNS_OFFERED, action, form_of, page, query_of
from groundscore_service.console.visitors import language_of
from groundscore_service.context import AnyRequest, Db, Who

_REPORTS_SHOWN = 20


@page("/console/vendors", Permission.INSPECT)
async def console_vendors(request: AnyRequest, db: Db, caller: Who) -> Html:
    view = list_view(request, comparisons.KEPT.orders, _REPORTS_SHOWN)
    kept = await comparisons.list_kept(db, caller, VendorReport, view.query)
    names = await names_of(db, caller.project_id, [run_id for entry in kept.data for run_id in entry.run_ids])
    ended = [run for run in (await list_runs(db, caller.project_id, ListQuery(RUNS_OFFERED))).data if run.finished_at]
    # The run that the visitor came from is offered however old it is.
    chosen = query_of(request).get("run")
    if chosen and all(run.id != chosen for run in ended):
        ended.insert(0, await get_run(db, caller.project_id, chosen))
    tags = await _tags_of(db, sorted(ended, key=lambda run: run.id != chosen)[:MAX_COMPARED_RUNS])
    return render(request, "vendors.html", view=view, reports=kept, names=names, ended=ended, chosen=chosen, tags=tags)


@action("/console/vendors", Permission.SUBMIT)
async def console_compare(request: AnyRequest, db: Db, caller: Who) -> Html:
    form = form_of(request)
    runs = sorted(form.all("runs"))
    if not 2 <= len(runs) <= MAX_COMPARED_RUNS:
        raise Invalid(coded("wrong_run_count", "Choose from 2 to {limit} runs.", limit=MAX_COMPARED_RUNS))
    hard_tags = decode(form.get("hard").encode(), object) if form.get("hard") else None
    wanted = form.to(VendorReportRequest, runs=runs, hard_tags=hard_tags)
    return go_to(f"/console/vendors/{(await comparisons.make_vendor_report(db, caller, wanted)).id}")


@page("/console/vendors/{report_id:str}", Permission.INSPECT)
async def console_vendor_report(request: AnyRequest, db: Db, caller: Who, report_id: FromPath[str]) -> Html:
    report = await comparisons.get_kept(db, caller, VendorReport, report_id)
    return render(request, "vendor_report.html", paper=await reports.vendor_paper(db, caller, report))


@page("/console/vendors/{report_id:str}/report", Permission.INSPECT)
async def console_vendor_file(request: AnyRequest, db: Db, caller: Who, report_id: FromPath[str]) -> Stream:
    return await reports.vendor_report(db, caller, report_id, language_of(request))


async def _tags_of(db: Pool, runs: list[Run]) -> dict[str, dict[str, None]]:
    """Each tag's values. For older runs than these, the hard tag is chosen on the report's own page."""
    tags: dict[str, dict[str, None]] = {}
    for run in runs:
        for part in (await stored_scorecard(db, run.id)).slices if run.finished_at else ():
            tags.setdefault(part.tag, {})[part.value] = None
    return tags

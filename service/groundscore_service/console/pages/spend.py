"""What the project's judges have cost."""

from datetime import date

import msgspec
from litestar.response import Stream

from groundscore_application.access import Permission
from groundscore_application.database import transaction
from groundscore_application.spend import budgets, calls, lines
from groundscore_schemas.spend import Grouping, NewBudget
from groundscore_service.console.listing import list_view
from groundscore_service.console.rendering import Html, go_to, render
from groundscore_service.console.routing import action, form_of, page, query_of
from groundscore_service.context import AnyRequest, Db, Who
from groundscore_service.routes import spend

# A month of days fits on one page.
_LINES_SHOWN = 31


class _Period(msgspec.Struct):
    by: Grouping = "day"
    since: date | None = None
    until: date | None = None


@page("/console/spend", Permission.VIEW)
async def console_spend(request: AnyRequest, db: Db, caller: Who) -> Html:
    period = query_of(request).to(_Period)
    report = await calls.cost_report(db, caller.project_id, period.by, period.since, period.until)
    view = list_view(request, lines.ORDERS, _LINES_SHOWN)
    return render(
        request,
        "spend.html",
        view=view,
        lines=lines.browse_lines(report, view.query),
        report=report,
        budget=await budgets.get_budget(db, caller.project_id),
    )


@page("/console/spend/export", Permission.VIEW)
async def console_spend_export(request: AnyRequest, db: Db, caller: Who) -> Stream:
    period = query_of(request).to(_Period)
    exported: Stream = await spend.export_spend.fn(db, caller, period.by, period.since, period.until)
    return exported


@action("/console/spend/budget", Permission.ADMINISTER)
async def console_set_budget(request: AnyRequest, db: Db, caller: Who) -> Html:
    form = form_of(request)
    budget = form.to(NewBudget, monthly_usd=form.get("monthly_usd") or None)
    async with transaction(db) as conn:
        await budgets.set_budget(conn, caller, budget.monthly_usd)
    return go_to("/console/spend")

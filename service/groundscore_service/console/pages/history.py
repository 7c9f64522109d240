"""Systems and monitors over time, and the answers behind a monitor's alerts."""

from itertools import groupby
from typing import Annotated

from litestar.params import FromPath, QueryParameter

from groundscore_application.access import Permission
from groundscore_application.decisions import gates, history
from groundscore_application.listing import ListQuery, with_data
from groundscore_application.monitors import failures, records, windows
from groundscore_application.names import names_of
from groundscore_core.decisions.trends import metrics_in
from groundscore_core.scoring.metric_table import MAIN_METRICS, METRICS
from groundscore_schemas.history import HistoryEntry
from groundscore_schemas.monitors import Alert, FailureFilter, Period, Window
from groundscore_service.console.charts import Point
from groundscore_service.console.formats import with_query
from groundscore_service.console.listing import list_view
from groundscore_service.console.rendering import Html, render
from groundscore_service.console.routing import PAGE_SIZE, page, query_of
from groundscore_service.context import AnyRequest, Db, Who
from groundscore_service.moments import in_utc

_POINTS = 24
_MONITORS_SHOWN = 10


@page("/console/history", Permission.VIEW)
async def console_history(request: AnyRequest, db: Db, caller: Who) -> Html:
    view = list_view(request, history.SYSTEMS.orders)
    monitors_view = list_view(request, records.MONITORS.orders, _MONITORS_SHOWN, name="monitors")
    monitors = await records.list_monitors(db, caller, monitors_view.query)
    return render(
        request,
        "history.html",
        view=view,
        systems=await history.list_systems(db, caller, view.query),
        monitors_view=monitors_view,
        monitors=with_data(monitors, [await records.monitor_state(db, caller, each.id) for each in monitors.data]),
    )


@page("/console/history/system", Permission.VIEW)
async def console_system(request: AnyRequest, db: Db, caller: Who, name: Annotated[str, QueryParameter()]) -> Html:
    view = list_view(request, history.HISTORY.orders, _POINTS)
    gates_view = list_view(request, gates.DECISIONS.orders, name="gates")
    found = await history.get_history(db, caller, name, view.query)
    oldest_first = sorted(found.data, key=lambda entry: entry.id)
    decisions = await gates.list_decisions(db, caller, gates_view.query, name)
    return render(
        request,
        "system.html",
        view=view,
        history=found,
        series={metric: [_run_point(entry, metric) for entry in oldest_first] for metric in MAIN_METRICS},
        gates_view=gates_view,
        decisions=decisions,
        names=await names_of(db, caller.project_id, [each.run_id for each in decisions.data]),
    )


@page("/console/monitors/{monitor_id:str}", Permission.VIEW)
async def console_monitor(
    request: AnyRequest,
    db: Db,
    caller: Who,
    monitor_id: FromPath[str],
    period: Annotated[Period, QueryParameter()] = "hour",
) -> Html:
    monitor = await records.get_monitor(db, caller, monitor_id)
    state = await records.monitor_state(db, caller, monitor.id)
    found = (await windows.list_windows(db, caller, state.id, period, _POINTS)).data[::-1]
    alerts = (await records.list_alerts(db, caller, state.id, ListQuery(PAGE_SIZE))).data
    view = list_view(request, records.ALERTS.orders, name="alerts")
    answers = f"/console/monitors/{state.id}/answers" if caller.may(Permission.INSPECT) else None
    series = {name: [_window_point(each, name, period, alerts, answers) for each in found] for name in state.metrics}
    return render(
        request,
        "monitor.html",
        state=state,
        judge=monitor.judge,
        windows=found,
        view=view,
        alerts=await records.list_alerts(db, caller, state.id, view.query),
        series=series,
        period=period,
    )


@page("/console/monitors/{monitor_id:str}/answers", Permission.INSPECT)
async def console_failing_answers(request: AnyRequest, db: Db, caller: Who, monitor_id: FromPath[str]) -> Html:
    monitor, asked = await records.get_monitor(db, caller, monitor_id), query_of(request).to(FailureFilter)
    only = FailureFilter(asked.alert, asked.metric, in_utc(asked.since), in_utc(asked.until))
    view = list_view(request, failures.ORDERS)
    found = await failures.list_failures(db, caller, monitor.id, only, view.query)
    by_minute = groupby(found.data, lambda answer: answer.posted_at.replace(second=0, microsecond=0))
    return render(
        request,
        "failing.html",
        view=view,
        monitor=monitor,
        found=found,
        by_minute=by_minute,
        findings={name: metric.finding for name, metric in METRICS.items()},
        most_searched=failures.MOST_READ,
    )


def _run_point(entry: HistoryEntry, metric: str) -> Point:
    label = entry.version or f"{entry.created_at:%m-%d}"
    return Point(label, entry.metrics.get(metric), entry.gate, not entry.judge_changed, f"/console/runs/{entry.id}")


def _window_point(window: Window, metric: str, period: Period, alerts: list[Alert], answers: str | None) -> Point:
    """A point of a monitor's chart.

    `answers` is the path of the monitor's failing answers, for whoever may read them.
    """
    raised = (
        alert.kind for alert in alerts if alert.metric == metric and window.start <= alert.created_at < window.end
    )
    label = window.start.strftime("%m-%d %H:00" if period == "hour" else "%m-%d")
    link = answers and with_query(answers, metric=metric, since=window.start.isoformat(), until=window.end.isoformat())
    return Point(label, metrics_in(window.scores).get(metric), next(raised, None), link=link)

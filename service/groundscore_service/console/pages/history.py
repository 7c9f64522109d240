"""Systems and monitors over time, with their gate decisions and alerts."""

from typing import Annotated

from litestar.params import FromPath, QueryParameter

from groundscore_core.decisions.trends import headline
from groundscore_schemas.history import HistoryEntry
from groundscore_schemas.monitors import Alert, Period, Window
from groundscore_service.console.charts import Point
from groundscore_service.console.rendering import Html, render
from groundscore_service.console.reports import signoffs_of
from groundscore_service.console.routing import PAGE_SIZE, page
from groundscore_service.context import After, AnyRequest, Db, Who
from groundscore_store.access import Permission
from groundscore_store.decisions import gates, history
from groundscore_store.monitors import records, windows

_CHARTED = ("faithfulness", "citation_precision", "citation_recall", "citation_hallucination")
_POINTS = 24


@page("/console/history", Permission.VIEW)
async def console_history(request: AnyRequest, db: Db, caller: Who, after: After = None) -> Html:
    monitors = await records.list_monitors(db, caller, PAGE_SIZE, None)
    return render(
        request,
        "history.html",
        systems=await history.list_systems(db, caller, PAGE_SIZE, after),
        monitors=[await records.monitor_state(db, caller, monitor.id) for monitor in monitors.data],
    )


@page("/console/history/system", Permission.VIEW)
async def console_system(
    request: AnyRequest, db: Db, caller: Who, name: Annotated[str, QueryParameter()], after: After = None
) -> Html:
    found = await history.get_history(db, caller, name, _POINTS, after)
    series = {metric: [_run_point(entry, metric) for entry in reversed(found.data)] for metric in _CHARTED}
    decisions = await gates.list_decisions(db, caller, PAGE_SIZE, None, name, None)
    return render(request, "system.html", history=found, series=series, decisions=decisions.data)


@page("/console/gates/{gate_id:str}", Permission.INSPECT)
async def console_gate(request: AnyRequest, db: Db, caller: Who, gate_id: FromPath[str]) -> Html:
    gate = await gates.get_decision(db, caller, gate_id)
    return render(request, "gate.html", gate=gate, signoffs=await signoffs_of(db, caller, gate.id))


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
    alerts = (await records.list_alerts(db, caller, state.id, PAGE_SIZE, None)).data
    series = {metric: [_window_point(each, metric, period, alerts) for each in found] for metric in state.metrics}
    return render(
        request,
        "monitor.html",
        state=state,
        judge=monitor.judge,
        windows=found,
        alerts=alerts,
        series=series,
        period=period,
    )


def _run_point(entry: HistoryEntry, metric: str) -> Point:
    label = entry.version or f"{entry.created_at:%m-%d}"
    return Point(label, entry.metrics.get(metric), entry.gate, joined=not entry.judge_changed)


def _window_point(window: Window, metric: str, period: Period, alerts: list[Alert]) -> Point:
    raised = (
        alert.kind for alert in alerts if alert.metric == metric and window.start <= alert.created_at < window.end
    )
    label = window.start.strftime("%m-%d %H:00" if period == "hour" else "%m-%d")
    return Point(label, headline(window.scores).get(metric), next(raised, None))

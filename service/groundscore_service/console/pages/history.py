"""Systems and monitors over time, and the answers behind a monitor's alerts."""

from itertools import groupby
from typing import Annotated

from litestar.params import FromPath, QueryParameter
from msgspec import structs

from groundscore_core.decisions.trends import headline
from groundscore_schemas.common import Metric
from groundscore_schemas.history import HistoryEntry
from groundscore_schemas.monitors import Alert, FailureFilter, Period, Window
from groundscore_schemas.results import Finding
from groundscore_schemas.scorecards import Scores
from groundscore_service.console.charts import Point
from groundscore_service.console.formats import with_query
from groundscore_service.console.rendering import Html, render
from groundscore_service.console.routing import PAGE_SIZE, page, query_of
from groundscore_service.context import After, AnyRequest, Db, Who
from groundscore_service.moments import in_utc
from groundscore_store.access import Permission
from groundscore_store.decisions import gates, history
from groundscore_store.monitors import failures, records, windows

_CHARTED = ("faithfulness", "citation_precision", "citation_recall", "citation_hallucination")
_POINTS = 24
_FAILING_SHOWN = 25
# Which statements of a failing answer to quote for a metric. For the others, any that failed.
_FINDINGS = {
    "faithfulness": Finding.IN_NO_SOURCE,
    "unchecked_citations": Finding.UNCHECKED_CITATION,
    **dict.fromkeys(("citation_precision", "strict_precision"), Finding.UNSUPPORTED_CITATION),
    **dict.fromkeys(("citation_hallucination", "unknown_source", "dead_url"), Finding.HALLUCINATED_CITATION),
}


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
    answers = f"/console/monitors/{state.id}/answers" if caller.may(Permission.INSPECT) else None
    series = {name: [_window_point(each, name, period, alerts, answers) for each in found] for name in state.metrics}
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


@page("/console/monitors/{monitor_id:str}/answers", Permission.INSPECT)
async def console_failing_answers(
    request: AnyRequest, db: Db, caller: Who, monitor_id: FromPath[str], after: After = None
) -> Html:
    monitor, asked = await records.get_monitor(db, caller, monitor_id), query_of(request).to(FailureFilter)
    only = FailureFilter(asked.alert, asked.metric, in_utc(asked.since), in_utc(asked.until))
    found = await failures.list_failures(db, caller, monitor.id, only, _FAILING_SHOWN, after)
    by_minute = groupby(found.data, lambda answer: answer.posted_at.replace(second=0, microsecond=0))
    return render(request, "failing.html", monitor=monitor, found=found, by_minute=by_minute, findings=_FINDINGS)


def _run_point(entry: HistoryEntry, metric: str) -> Point:
    label = entry.version or f"{entry.created_at:%m-%d}"
    return Point(label, entry.metrics.get(metric), entry.gate, not entry.judge_changed, f"/console/runs/{entry.id}")


def _window_point(window: Window, metric: str, period: Period, alerts: list[Alert], answers: str | None) -> Point:
    """`answers` is the path of the monitor's failing answers, for whoever may read them."""
    raised = (
        alert.kind for alert in alerts if alert.metric == metric and window.start <= alert.created_at < window.end
    )
    label = window.start.strftime("%m-%d %H:00" if period == "hour" else "%m-%d")
    link = answers and with_query(answers, metric=metric, since=window.start.isoformat(), until=window.end.isoformat())
    return Point(label, _watched(window.scores, metric), next(raised, None), link=link)


def _watched(scores: Scores, name: str) -> Metric | None:
    """A monitor can also watch the parts of a metric, which are no headlines."""
    parts = structs.asdict(scores.hallucination_parts) | structs.asdict(scores.abstention)
    metric = (parts | headline(scores)).get(name)
    return metric if metric and metric.value is not None else None

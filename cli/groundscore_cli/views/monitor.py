"""Monitors: their settings, state, scores over time, alerts and failing answers."""

from collections.abc import Iterable

from groundscore_cli.output import ERASED, interval, note, percent, print_table, say
from groundscore_cli.views.scorecard import MAIN_SCORE_HEADINGS, main_scores
from groundscore_core.display import clip
from groundscore_schemas.common import Page
from groundscore_schemas.monitors import Alert, FailingAnswers, Monitor, MonitorState, Status, Window
from groundscore_schemas.traces import WHY_UNUSABLE, TraceCounts

_STATUS_MEANINGS: dict[Status, str] = {
    "ok": "Every metric has fresh answers, and none is alerting.",
    "alerting": "A metric is worse than its threshold. `groundscore monitors failures` shows the answers at fault.",
    "warming_up": "It needs more answers before it can tell whether every metric meets its threshold.",
    "no_data": "It cannot tell how the system is doing: it has no recent scores, or a warning says why.",
}


def print_monitor(monitor: Monitor) -> None:
    print_monitors([monitor])


def print_monitors(monitors: Iterable[Monitor]) -> None:
    rows = (
        (
            each.name,
            each.judge,
            ", ".join(f"{metric}={rate:g}" for metric, rate in each.thresholds.items()),
            f"{each.sample_rate:g}",
            f"{each.daily_answers:,}",
            "no limit" if each.daily_budget_usd is None else each.daily_budget_usd,
        )
        for each in monitors
    )
    headings = ("Monitor", "Judge", "Thresholds", "Sample rate", "Most answers a day", "Most USD a day")
    print_table(None, headings, rows, if_empty="No monitors. Make one with `groundscore monitors create`.")


def print_state(state: MonitorState) -> None:
    say(f"{state.name}: {state.status}", style="bold")
    say(_STATUS_MEANINGS[state.status])
    say()
    rows = (
        (
            name,
            metric.status,
            f"{'at least' if metric.higher_is_better else 'at most'} {percent(metric.threshold)}",
            percent(metric.recent.value),
            interval(metric.recent),
            f"{metric.answers:,}",
        )
        for name, metric in state.metrics.items()
    )
    print_table(None, ("Metric", "Status", "Threshold", "Last 100 answers", "95% interval", "Answers so far"), rows)
    today = state.today
    say(
        f"Answers today (UTC): {today.received:,} received, {today.sampled:,} sampled, {today.scored:,} scored, "
        f"{today.unjudged:,} could not be judged, {today.over_budget:,} over the day's limit. Spent: ${today.usd:.4f}."
    )
    if state.traces.spans:
        _print_traces(state.traces)


def print_windows(page: Page[Window]) -> None:
    rows = (
        (
            f"{window.start:%Y-%m-%d %H:%M}",
            f"{window.scores.counts.scored:,} of {window.scores.counts.items:,}",
            *main_scores(window.scores),
            window.trust.status,
        )
        for window in page.data
    )
    headings = ("From (UTC)", "Scored", *MAIN_SCORE_HEADINGS, "Judge")
    print_table(None, headings, rows, if_empty="The monitor has no answers yet.")


def print_alerts(page: Page[Alert]) -> None:
    rows = (
        (
            f"{each.created_at:%Y-%m-%d %H:%M}",
            each.metric,
            each.kind,
            percent(each.threshold),
            percent(each.recent.value),
            each.run_id,
            each.id,
        )
        for each in page.data
    )
    headings = ("At (UTC)", "Metric", "Event", "Threshold", "Score", "Run", "Alert")
    print_table(None, headings, rows, if_empty="The monitor has raised no alert.")


def print_failing_answers(page: FailingAnswers) -> None:
    rows = (
        (
            f"{each.posted_at:%Y-%m-%d %H:%M}",
            each.run_id,
            each.result.id,
            clip(each.item.answer) if each.item else ERASED,
        )
        for each in page.data
    )
    print_table(None, ("At (UTC)", "Run", "Item", "Answer"), rows, if_empty="No answer failed.")
    if page.data:
        note("To see an answer in full: groundscore runs item RUN ITEM")
    if page.has_more:
        note(f"For the next page, add --after {page.data[-1].id}")


def _print_traces(traces: TraceCounts) -> None:
    say(
        f"Traces today: {traces.used:,} used, {traces.waiting:,} waiting, {sum(traces.unusable.values()):,} unusable, "
        f"from {traces.spans:,} spans."
    )
    rows = ((reason, f"{count:,}", WHY_UNUSABLE[reason].text) for reason, count in traces.unusable.items())
    print_table(None, ("Unusable", "Traces", "Why"), rows)

"""Watch live answers: create monitors, send them answers, and read their state."""

import time
from typing import Any, get_args

import click

from groundscore_cli.client import Api, connect, segment
from groundscore_cli.exits import CHECK_FAILED, INCOMPLETE
from groundscore_cli.options import reading_options, table_options, together
from groundscore_cli.output import err, interval, json_option, out, percent, print_json, print_table, warn
from groundscore_cli.periods import period_options
from groundscore_core.display import clip
from groundscore_schemas import limits
from groundscore_schemas.common import Page
from groundscore_schemas.monitors import (
    Alert,
    FailingAnswer,
    FailingAnswers,
    Monitor,
    MonitorState,
    Period,
    Receipt,
    Window,
)
from groundscore_schemas.responses import ResponseFormat
from groundscore_schemas.traces import WHY_UNUSABLE, TraceCounts

_EXIT_CODES = {"ok": 0, "alerting": CHECK_FAILED, "no_data": INCOMPLETE, "warming_up": INCOMPLETE}

_limit_option = click.option("--limit", type=click.IntRange(1, limits.PAGE_SIZE), default=24, show_default=True)
_changeable_options = together(
    click.option("--sample-rate", type=float, help="Each answer's chance of being scored. At first, 1."),
    click.option("--daily-answers", type=int, help="The most answers scored in a day. At first, 10,000."),
    click.option("--daily-budget", "daily_budget_usd", metavar="USD", help="The most spent in a day, or `none`."),
    click.option("--stale-after", "stale_after_seconds", type=int, metavar="SECONDS", help="At first, an hour."),
    click.option(
        "--scores-to",
        multiple=True,
        metavar="DESTINATION",
        help="Send the scores of traces to otel, phoenix, langfuse or another configured name, or `none`. Repeatable.",
    ),
)


def _thresholds(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, float]:
    try:
        return {metric.strip(): float(value) for metric, value in (each.split("=") for each in given)}
    except ValueError:
        raise click.BadParameter("Expected METRIC=RATE, such as faithfulness=0.8.") from None


def _path(monitor: str, rest: str = "") -> str:
    return f"/v1/monitors/{segment(monitor)}{rest}"


@click.group(help=__doc__)
def monitors() -> None:
    pass


@monitors.command()
@click.argument("name")
@click.option(
    "--threshold",
    "thresholds",
    multiple=True,
    required=True,
    metavar="METRIC=RATE",
    callback=_thresholds,
    help="A floor, or a ceiling where lower is better. Repeatable.",
)
@click.option("--judge", help="local (the default), rule, openai:MODEL, anthropic:MODEL or a saved judge.")
@click.option("--check-urls", is_flag=True, help="Request each cited URL, to find dead links.")
@reading_options
@_changeable_options
@json_option
def create(markers: str, index_base: int | None, scope: str, as_json: bool, **settings: Any) -> None:
    """Create a monitor."""
    settings["reading"] = {"markers": markers, "index_base": index_base, "scope": scope}
    with connect() as api:
        made = api.post("/v1/monitors", _given(settings), Monitor)
    _print_monitors(made, [made], as_json)


@monitors.command()
@click.argument("monitor")
@_changeable_options
@json_option
def change(monitor: str, as_json: bool, **settings: Any) -> None:
    """Change a monitor's sampling, budget or destinations."""
    with connect() as api:
        changed = api.send("PATCH", _path(monitor), _given(settings), Monitor)
    _print_monitors(changed, [changed], as_json)


@monitors.command("list")
@json_option
def list_monitors(as_json: bool) -> None:
    """List monitors."""
    with connect() as api:
        found = list(api.each("/v1/monitors", Monitor))
    _print_monitors(Page(found, False), found, as_json)


@monitors.command()
@click.argument("monitor")
def archive(monitor: str) -> None:
    """Stop a monitor for good. Its scorecards and alerts stay, under its id."""
    with connect() as api:
        click.echo(f"Archived {api.send('DELETE', _path(monitor), None, Monitor).id}.")


@monitors.command()
@click.argument("monitor")
@click.argument("file", type=click.File("rb"))
@table_options
@click.option("--format", type=click.Choice(get_args(ResponseFormat)), help="Items hold this vendor's responses.")
@json_option
def send(monitor: str, as_json: bool, **file_options: Any) -> None:
    """Send a file of answers to a monitor, and wait until its state reflects them."""
    from groundscore_cli.scoring import fetch_models, prepare_file

    with prepare_file(markers="auto", index_base=None, scope="sentence", **file_options) as prepared, connect() as api:
        fetch_models(api, api.get(_path(monitor), Monitor).judge)
        receipts = [
            api.submit(_path(monitor, "/answers"), {"items": part["items"], "format": part["format"]}, Receipt)
            for part in prepared.bodies()
        ]
        _wait_until_scored(api, monitor)
    for warning in dict.fromkeys(warning for receipt in receipts for warning in receipt.warnings):
        warn(warning)
    totals = {name: sum(getattr(each, name) for each in receipts) for name in ("received", "sampled", "over_budget")}
    if as_json:
        print_json(totals)
    else:
        click.echo("Sent {received:,}: {sampled:,} sampled, {over_budget:,} over the day's budget.".format(**totals))


@monitors.command()
@click.argument("monitor")
@json_option
def state(monitor: str, as_json: bool) -> None:
    """Show a monitor's state. Exits with 0 if it is healthy, 1 if it is alerting, and 3 if it lacks data."""
    with connect() as api:
        now = api.get(_path(monitor, "/state"), MonitorState)
    if as_json:
        print_json(now)
    else:
        _print_state(now)
    if now.problem:
        warn(now.problem)
    for name, destination in now.destinations.items():
        if destination.error:
            warn(f"Scores are not reaching {name}, and {destination.pending:,} are waiting. {destination.error}")
    raise click.exceptions.Exit(_EXIT_CODES[now.status])


@monitors.command()
@click.argument("monitor")
@click.option("--period", type=click.Choice(get_args(Period)), default="hour", show_default=True)
@_limit_option
@json_option
def windows(monitor: str, period: str, limit: int, as_json: bool) -> None:
    """Show a monitor's scores by time window, newest first."""
    with connect() as api:
        page = api.get(_path(monitor, "/windows"), Page[Window], period=period, limit=limit)
    if as_json:
        print_json(page)
        return
    columns = ("From (UTC)", "Scored", "Faithfulness", "Precision", "Recall", "Hallucination", "Judge")
    print_table(None, columns, map(_window_cells, page.data))


@monitors.command()
@click.argument("monitor")
@_limit_option
@json_option
def alerts(monitor: str, limit: int, as_json: bool) -> None:
    """Show a monitor's alerts and recoveries, newest first."""
    with connect() as api:
        page = api.get(_path(monitor, "/alerts"), Page[Alert], limit=limit)
    if as_json:
        print_json(page)
        return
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
    print_table(None, ("At (UTC)", "Metric", "Event", "Threshold", "Recent", "Run", "Alert"), rows)


@monitors.command()
@click.argument("monitor")
@click.option("--alert", metavar="ID", help="This alert's metric and period.")
@click.option("--metric", help="By default, any that the monitor watches.")
@period_options
@_limit_option
@click.option("--after", metavar="ID", help="The last answer of the page before.")
@json_option
def failures(monitor: str, as_json: bool, **only: Any) -> None:
    """Show the answers that count against a monitor's metrics, newest first."""
    with connect() as api:
        page = api.get(_path(monitor, "/failures"), FailingAnswers, **only)
    if as_json:
        print_json(page)
        return
    print_table(None, ("At (UTC)", "Run", "Item", "Answer"), map(_failure_cells, page.data))
    err.print("To see an answer in full: groundscore runs item RUN ITEM" if page.data else "No answer failed.")
    if page.has_more:
        err.print(f"For the next page, add --after {page.data[-1].id}")


def _wait_until_scored(api: Api, monitor: str) -> None:
    sent = today = api.get(_path(monitor, "/state"), MonitorState).today
    while today.day == sent.day and today.scored + today.unjudged < sent.sampled:
        time.sleep(0.2)
        today = api.get(_path(monitor, "/state"), MonitorState).today


def _given(settings: dict[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in settings.items() if value is not None}
    if destinations := given.pop("scores_to"):
        given["scores_to"] = [name for name in destinations if name != "none"]
    return given | {"daily_budget_usd": None} if given.get("daily_budget_usd") == "none" else given


def _print_monitors(whole: object, found: list[Monitor], as_json: bool) -> None:
    if as_json:
        print_json(whole)
        return
    rows = (
        (
            each.name,
            each.judge,
            ", ".join(f"{metric}={rate:g}" for metric, rate in each.thresholds.items()),
            f"{each.sample_rate:g}",
            f"{each.daily_answers:,}",
            each.daily_budget_usd,
        )
        for each in found
    )
    print_table(None, ("Monitor", "Judge", "Thresholds", "Sample rate", "Answers a day", "USD a day"), rows)


def _print_state(now: MonitorState) -> None:
    out.print(f"{now.name}: {now.status}", style="bold")
    rows = (
        (
            name,
            metric.status,
            f"{'at least' if metric.higher_is_better else 'at most'} {percent(metric.threshold)}",
            percent(metric.recent.value),
            interval(metric.recent),
            f"{metric.answers:,}",
        )
        for name, metric in now.metrics.items()
    )
    print_table(None, ("Metric", "Status", "Threshold", "Recent", "95% interval", "Answers"), rows)
    today = now.today
    out.print(
        f"Today: {today.received:,} received, {today.sampled:,} sampled, {today.scored:,} scored, "
        f"{today.unjudged:,} unjudged, {today.over_budget:,} over budget, ${today.usd:.4f} spent."
    )
    if now.traces.spans:
        _print_traces(now.traces)


def _print_traces(traces: TraceCounts) -> None:
    out.print(
        f"Traces today: {traces.used:,} used, {traces.waiting:,} waiting, {sum(traces.unusable.values()):,} unusable, "
        f"from {traces.spans:,} spans."
    )
    if traces.unusable:
        rows = ((reason, f"{count:,}", WHY_UNUSABLE[reason].text) for reason, count in traces.unusable.items())
        print_table(None, ("Unusable", "Traces", "Why"), rows)


def _failure_cells(failing: FailingAnswer) -> tuple[str, ...]:
    answer = clip(failing.item.answer) if failing.item else "(erased)"
    return f"{failing.posted_at:%Y-%m-%d %H:%M}", failing.run_id, failing.result.id, answer


def _window_cells(window: Window) -> tuple[str, ...]:
    scores, support = window.scores, window.scores.citation_support
    metrics = (scores.faithfulness, support.precision, support.recall, scores.citation_hallucination)
    scored = f"{scores.counts.scored:,} of {scores.counts.items:,}"
    return f"{window.start:%Y-%m-%d %H:%M}", scored, *(percent(each.value) for each in metrics), window.trust.status

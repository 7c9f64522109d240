"""Score live answers, and alert when quality drops."""

import sys
import time
from typing import Any, get_args

import click

from groundscore_cli.answer_files import answer_file_options, prepare_file
from groundscore_cli.client import Api, connect, segment
from groundscore_cli.exits import CHECK_FAILED, INCOMPLETE
from groundscore_cli.groups import OrderedGroup
from groundscore_cli.options import (
    check_urls_option,
    json_option,
    judge_option,
    limit_option,
    period_options,
    reading_options,
    together,
)
from groundscore_cli.output import print_outcome, print_result, warn
from groundscore_cli.scoring import fetch_models
from groundscore_cli.views.monitor import (
    print_alerts,
    print_failing_answers,
    print_monitor,
    print_monitors,
    print_state,
    print_windows,
)
from groundscore_schemas.common import Page
from groundscore_schemas.monitors import Alert, FailingAnswers, Monitor, Period, Receipt, Window

_EXIT_CODES = {"ok": 0, "alerting": CHECK_FAILED, "no_data": INCOMPLETE, "warming_up": INCOMPLETE}
_ROWS_SHOWN = 24

_changeable_options = together(
    click.option("--sample-rate", type=float, help="The share of answers to score, such as 0.1. At first 1, for all."),
    click.option("--daily-answers", type=int, help="The most answers to score in a day, in UTC. At first 10,000."),
    click.option(
        "--daily-budget",
        "daily_budget_usd",
        metavar="USD",
        help="The most US dollars to spend on an LLM in a day. At first `none`, for no limit.",
    ),
    click.option(
        "--stale-after",
        "stale_after_seconds",
        type=int,
        metavar="SECONDS",
        help="After this long without a scored answer, the state is no_data. At first 3,600.",
    ),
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


@click.group(cls=OrderedGroup)
def monitors() -> None:
    """Score a sample of live answers, and alert when a metric is worse than its threshold.

    MONITOR is a monitor's name or id. To be told of alerts, see `groundscore webhooks`.
    """


@monitors.command()
@click.argument("name")
@click.option(
    "--threshold",
    "thresholds",
    multiple=True,
    required=True,
    metavar="METRIC=RATE",
    callback=_thresholds,
    help="Alert when the metric is worse than this rate, such as faithfulness=0.8 (at least 80%) or "
    "citation_hallucination=0.05 (at most 5%). Repeatable.",
)
@judge_option()
@check_urls_option
@reading_options
@_changeable_options
@json_option
def create(markers: str, index_base: int | None, scope: str, as_json: bool, **settings: Any) -> None:
    """Create a monitor, with an admin's key. Its thresholds and its judge cannot be changed later."""
    settings["reading"] = {"markers": markers, "index_base": index_base, "scope": scope}
    with connect() as api:
        print_result(api.post("/v1/monitors", _request_of(settings), Monitor), as_json, print_monitor)


@monitors.command()
@click.argument("monitor")
@answer_file_options
@json_option
def send(monitor: str, as_json: bool, **file_options: Any) -> None:
    """Send a file of answers to a monitor, and wait until they are scored. FILE is as for `score`."""
    with prepare_file(markers="auto", index_base=None, scope="sentence", **file_options) as prepared, connect() as api:
        fetch_models(api, api.get(_path(monitor), Monitor).judge)
        receipts = [
            api.submit(_path(monitor, "/answers"), {"items": part["items"], "format": part["format"]}, Receipt)
            for part in prepared.bodies()
        ]
        _wait_until_scored(api, monitor)
    for receipt in receipts:
        for warning in receipt.warnings:
            warn(warning)
    totals = {name: sum(getattr(each, name) for each in receipts) for name in ("received", "sampled", "over_budget")}
    sentence = "Sent {received:,}: {sampled:,} sampled for scoring, {over_budget:,} over the day's limit."
    print_outcome(totals, as_json, sentence.format(**totals))


@monitors.command()
@click.argument("monitor")
@json_option
def state(monitor: str, as_json: bool) -> None:
    """Show whether a monitor is alerting, with its recent scores.

    Exits with 0 if it is healthy, 1 if it is alerting, and 3 if it has too few recent answers to tell.
    """
    with connect() as api:
        current = api.monitor_state(monitor)
    print_result(current, as_json, print_state)
    if current.problem:
        warn(current.problem)
    for name, destination in current.destinations.items():
        if destination.error:
            warn(f"Scores are not reaching {name}, and {destination.pending:,} are waiting. {destination.error}")
    sys.exit(_EXIT_CODES[current.status])


@monitors.command()
@click.argument("monitor")
@click.option(
    "--period", type=click.Choice(get_args(Period)), default="hour", show_default=True, help="The time in each row."
)
@limit_option("periods", default=_ROWS_SHOWN)
@json_option
def windows(monitor: str, period: str, limit: int, as_json: bool) -> None:
    """Show a monitor's scores by hour, day or week, newest first."""
    with connect() as api:
        page = api.get(_path(monitor, "/windows"), Page[Window], period=period, limit=limit)
    print_result(page, as_json, print_windows)


@monitors.command()
@click.argument("monitor")
@limit_option("alerts", default=_ROWS_SHOWN)
@json_option
def alerts(monitor: str, limit: int, as_json: bool) -> None:
    """Show a monitor's alerts and recoveries, newest first."""
    with connect() as api:
        print_result(api.get(_path(monitor, "/alerts"), Page[Alert], limit=limit), as_json, print_alerts)


@monitors.command()
@click.argument("monitor")
@click.option("--alert", metavar="ID", help="Only the answers behind this alert, from `monitors alerts`.")
@click.option(
    "--metric", metavar="METRIC", help="Only those that fail on this metric. By default, on any that it watches."
)
@period_options
@limit_option("answers", default=_ROWS_SHOWN)
@click.option("--after", metavar="ID", help="For the next page: the id that the page before ends with.")
@json_option
def failures(monitor: str, as_json: bool, **filters: Any) -> None:
    """Show the answers that made a monitor's scores worse, newest first."""
    with connect() as api:
        print_result(api.get(_path(monitor, "/failures"), FailingAnswers, **filters), as_json, print_failing_answers)


@monitors.command("list")
@json_option
def list_monitors(as_json: bool) -> None:
    """List the monitors, with their settings."""
    with connect() as api:
        print_result(Page(api.list_monitors(), has_more=False), as_json, lambda page: print_monitors(page.data))


@monitors.command()
@click.argument("monitor")
@_changeable_options
@json_option
def change(monitor: str, as_json: bool, **settings: Any) -> None:
    """Change a monitor's sampling, limits or destinations."""
    with connect() as api:
        print_result(api.send("PATCH", _path(monitor), _request_of(settings), Monitor), as_json, print_monitor)


@monitors.command()
@click.argument("monitor")
def archive(monitor: str) -> None:
    """Stop a monitor for good. Its scorecards and alerts stay, under its id."""
    with connect() as api:
        click.echo(f"Archived {api.archive_monitor(monitor).id}.")


def _path(monitor: str, rest: str = "") -> str:
    return f"/v1/monitors/{segment(monitor)}{rest}"


def _wait_until_scored(api: Api, monitor: str) -> None:
    """Wait until as many answers are done as the monitor had sampled today, or until the day's counts start again."""
    at_first = today = api.monitor_state(monitor).today
    while today.day == at_first.day and today.scored + today.unjudged < at_first.sampled:
        time.sleep(0.2)
        today = api.monitor_state(monitor).today


def _request_of(options: dict[str, Any]) -> dict[str, Any]:
    """The settings that the user gave. The word `none` clears one."""
    request = {name: value for name, value in options.items() if value is not None}
    if destinations := request.pop("scores_to"):
        request["scores_to"] = [name for name in destinations if name != "none"]
    if request.get("daily_budget_usd") == "none":
        request["daily_budget_usd"] = None
    return request

"""Sending live answers to a monitor, and reading what it found."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any, TypedDict, Unpack

from groundscore import calls
from groundscore.base import BaseClient
from groundscore.parts import parts_of
from groundscore.steps import Steps
from groundscore_schemas.common import Page
from groundscore_schemas.monitors import Alert, Monitor, MonitorState, Period, Receipt, Window
from groundscore_schemas.reading import ReadingOptions
from groundscore_schemas.responses import ResponseFormat


class MonitorLimits(TypedDict, total=False):
    """What can be changed during a monitor's life."""

    sample_rate: float
    daily_answers: int
    daily_budget_usd: Decimal | str | float | None
    stale_after_seconds: int


class MonitorSettings(MonitorLimits, total=False):
    """What can be set when a monitor is created."""

    judge: str | None
    check_urls: bool
    reading: ReadingOptions | Mapping[str, Any]


def create_monitor(
    client: BaseClient[Any], name: str, thresholds: Mapping[str, float], **settings: Unpack[MonitorSettings]
) -> Steps[Monitor]:
    """Create a monitor, with an admin's key. A threshold is a floor, or a ceiling where lower is better."""
    body = {"name": name, "thresholds": thresholds, **settings}
    return (yield from calls.post(client, "/v1/monitors", body, Monitor))


def change_monitor(client: BaseClient[Any], monitor: str, **changes: Unpack[MonitorLimits]) -> Steps[Monitor]:
    """Change a monitor's sampling or budget."""
    return (yield from calls.send(client, "PATCH", _path(monitor), changes, Monitor))


def archive_monitor(client: BaseClient[Any], monitor: str) -> Steps[Monitor]:
    """Stop a monitor for good. Its scorecards and alerts stay, under its id."""
    return (yield from calls.send(client, "DELETE", _path(monitor), None, Monitor))


def list_monitors(client: BaseClient[Any]) -> Steps[list[Monitor]]:
    """The monitors that are not archived."""
    return (yield from calls.Pages(client, "/v1/monitors", Monitor, {}).rest())


def send_to_monitor(
    client: BaseClient[Any], monitor: str, items: Iterable[object], *, format: ResponseFormat | None = None
) -> Steps[Receipt]:
    """Send any number of live answers, without waiting for their scores. The monitor draws its own sample.

    The receipt adds up all the parts, and names the last run that they made.
    """
    total = Receipt(0, 0, 0, None)
    for part in parts_of(items):
        with part.renumbering_faults():
            body = {"items": part.items, "format": format}
            receipt = yield from calls.submit(client, f"{_path(monitor)}/answers", body, Receipt)
        total.received += receipt.received
        total.sampled += receipt.sampled
        total.over_budget += receipt.over_budget
        total.run_id = receipt.run_id or total.run_id
        total.warnings = list(dict.fromkeys(total.warnings + receipt.warnings))
        total.coded_warnings = list(dict.fromkeys(total.coded_warnings + receipt.coded_warnings))
    return total


def monitor_state(client: BaseClient[Any], monitor: str) -> Steps[MonitorState]:
    """A monitor's state. It is `healthy` only if every metric has fresh data and none is alerting."""
    return (yield from calls.get(client, f"{_path(monitor)}/state", MonitorState))


def monitor_windows(
    client: BaseClient[Any], monitor: str, *, period: Period = "hour", limit: int = 24
) -> Steps[list[Window]]:
    """A monitor's scores by time window, newest first."""
    return (yield from calls.get(client, f"{_path(monitor)}/windows", Page[Window], period=period, limit=limit)).data


def monitor_alerts(client: BaseClient[Any], monitor: str, *, limit: int = 100) -> Steps[list[Alert]]:
    """A monitor's alerts and recoveries, newest first."""
    return (yield from calls.get(client, f"{_path(monitor)}/alerts", Page[Alert], limit=limit)).data


def _path(monitor: str) -> str:
    return f"/v1/monitors/{calls.segment(monitor)}"

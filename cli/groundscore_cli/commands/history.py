"""Show a system's runs, baselines and trends."""

import click

from groundscore_cli.client import connect
from groundscore_cli.output import json_option, percent, print_json, print_table
from groundscore_core.decisions.units import shown
from groundscore_schemas import limits
from groundscore_schemas.history import History, HistoryEntry, System, Trend

_COLUMNS = {
    "Faithful": "faithfulness",
    "Precision": "citation_precision",
    "Recall": "citation_recall",
    "Halluc.": "citation_hallucination",
}
_BARS = "▁▂▃▄▅▆▇█"


@click.command()
@click.argument("system", required=False)
@click.option("--limit", type=click.IntRange(1, limits.PAGE_SIZE), default=20, show_default=True, help="Runs to show.")
@json_option
def history(system: str | None, limit: int, as_json: bool) -> None:
    """Show a system's runs, newest first, and each metric's trend. Without SYSTEM, list the systems."""
    if system is None:
        _list_systems(as_json)
        return
    with connect() as api:
        found = api.get("/v1/history", History, system=system, limit=limit)
    if as_json:
        print_json(found)
        return
    print_table(found.system, ("Run", "Version", *_COLUMNS, "Notes"), map(_row, found.data))
    trends = (_trend_row(name, trend) for name, trend in found.trends.items() if len(trend.values) > 1)
    print_table("Trends under the latest judge", ("Metric", "First", "", "Last", "Change"), trends)


def _list_systems(as_json: bool) -> None:
    with connect() as api:
        found = list(api.each("/v1/systems", System))
    if as_json:
        print_json({"data": found})
        return
    rows = ((each.id, each.runs, each.last_version, each.last_run_at.date()) for each in found)
    print_table(None, ("System", "Runs", "Last version", "Last run"), rows)


def _trend_row(name: str, trend: Trend) -> list[str]:
    first, last = shown(name, trend.values[0]), shown(name, trend.values[-1])
    return [name, first, _bars(trend.values), last, shown(name, trend.change, signed=True)]


def _row(entry: HistoryEntry) -> list[str | None]:
    figures = (percent(entry.metrics[name].value if name in entry.metrics else None) for name in _COLUMNS.values())
    notes = [
        *(f"baseline {name}" for name in entry.baselines),
        entry.judge_changed and f"judge changed to {entry.judge}",
        entry.judged_again_from and "judged again",
        not entry.complete and "incomplete",
        entry.gate and f"gate: {entry.gate}",
    ]
    return [entry.id, entry.version, *figures, ", ".join(note for note in notes if note)]


def _bars(values: list[float]) -> str:
    low, span = min(values), max(values) - min(values) or 1
    return "".join(_BARS[round((value - low) / span * (len(_BARS) - 1))] for value in values)

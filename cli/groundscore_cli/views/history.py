"""Systems: their runs and trends, baselines and regression sets."""

from collections.abc import Iterable

from groundscore_cli.output import percent, print_table
from groundscore_core.decisions.units import shown
from groundscore_core.scoring.metric_table import MAIN_METRICS
from groundscore_schemas.history import Baseline, History, HistoryEntry, RegressionSet, System, Trend

# The last word of each title, so that the table fits a terminal.
_COLUMNS = {metric.english.title.split()[-1].capitalize(): name for name, metric in MAIN_METRICS.items()}
_BARS = "▁▂▃▄▅▆▇█"


def print_systems(systems: Iterable[System]) -> None:
    rows = ((each.id, each.runs, each.last_version, each.last_run_at.date()) for each in systems)
    hint = "No systems yet. Name one when you score: `groundscore score FILE --system NAME`."
    print_table(None, ("System", "Runs", "Last version", "Last run"), rows, if_empty=hint)


def print_baselines(baselines: Iterable[Baseline]) -> None:
    rows = ((each.name, each.run_id, each.version, each.created_by, each.created_at.date()) for each in baselines)
    hint = "The system has no baseline. Set one with `groundscore baselines set RUN`."
    print_table(None, ("Baseline", "Run", "Version", "Set by", "Date"), rows, if_empty=hint)


def print_regression_sets(sets: Iterable[RegressionSet]) -> None:
    rows = ((each.name, each.questions, each.run_id, each.created_at.date()) for each in sets)
    hint = "No regression sets. Make one with `groundscore regression-sets freeze NAME RUN`."
    print_table(None, ("Set", "Questions", "From the run", "Date"), rows, if_empty=hint)


def print_history(history: History) -> None:
    print_table(history.system, ("Run", "Version", *_COLUMNS, "Notes"), map(_run_cells, history.data))
    trends = (_trend_cells(name, trend) for name, trend in history.trends.items() if len(trend.values) > 1)
    print_table("Trends over the runs that the latest judge scored", ("Metric", "First", "", "Last", "Change"), trends)


def _run_cells(entry: HistoryEntry) -> list[str | None]:
    scores = (percent(entry.metrics[name].value if name in entry.metrics else None) for name in _COLUMNS.values())
    notes = [
        *(f"baseline {name!r}" for name in entry.baselines),
        entry.judge_changed and f"judge changed to {entry.judge}",
        entry.judged_again_from and "judged again",
        not entry.complete and "incomplete",
        entry.gate and f"gate: {entry.gate}",
    ]
    return [entry.id, entry.version, *scores, ", ".join(note for note in notes if note)]


def _trend_cells(name: str, trend: Trend) -> list[str]:
    first, last = shown(name, trend.values[0]), shown(name, trend.values[-1])
    return [name, first, _sparkline(trend.values), last, shown(name, trend.change, signed=True)]


def _sparkline(values: list[float]) -> str:
    lowest = min(values)
    span = (max(values) - lowest) or 1
    tallest = len(_BARS) - 1
    return "".join(_BARS[round((value - lowest) / span * tallest)] for value in values)

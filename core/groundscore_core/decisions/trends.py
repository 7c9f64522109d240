"""A system's metrics from run to run."""

from collections.abc import Sequence

from msgspec.structs import asdict

from groundscore_core.scoring.metric_definition import MetricDefinition
from groundscore_core.scoring.metric_table import METRICS, is_rate, metrics_for
from groundscore_core.stats.intervals import DIGITS, rate_interval
from groundscore_schemas.common import Metric
from groundscore_schemas.history import HistoryEntry, Trend
from groundscore_schemas.scorecards import Metrics


def metrics_in(scores: Metrics) -> dict[str, Metric]:
    """Every metric that has a value in a scorecard or follows from its counts, by name."""
    totals = _totals(scores)
    found = {}
    for name, metric in METRICS.items():
        figure = metric.read(scores)
        if "scorecard" in metric.omitted_from and metric.counts <= totals.keys():
            figure = _from_totals(metric, totals)
        if figure and figure.value is not None:
            found[name] = figure
    return found


def headline(scores: Metrics) -> dict[str, Metric]:
    """The metrics of a scorecard that a system's history shows, by name."""
    compared = metrics_for("comparison")
    return {name: figure for name, figure in metrics_in(scores).items() if name in compared}


def trends(newest_first: Sequence[HistoryEntry]) -> dict[str, Trend]:
    """Each metric's trend over the complete runs of the latest judge version.

    A run that was judged again stands where its answers first did.
    """
    complete = [entry for entry in newest_first if entry.complete]
    alike = {
        entry.judged_again_from or entry.id: entry
        for entry in reversed(complete)
        if entry.judge_version_id == complete[0].judge_version_id
    }
    series: dict[str, list[float]] = {}
    for _, entry in sorted(alike.items()):
        for name, metric in entry.metrics.items():
            series.setdefault(name, []).append(metric.value or 0.0)
    return {name: Trend(values, round(values[-1] - values[0], DIGITS)) for name, values in series.items()}


def _totals(scores: Metrics) -> dict[str, int]:
    """The totals of the Tally fields that can be read from a scorecard."""
    missed = scores.abstention.missed_refusals
    return asdict(scores.counts) | {"right_refusals": int(missed.denominator - missed.numerator)}


def _from_totals(metric: MetricDefinition, totals: dict[str, int]) -> Metric | None:
    """A metric's figure from totals alone. Its interval takes each unit of the denominator to be one answer."""
    numerator, denominator = (each.evaluate(totals.__getitem__) for each in (metric.numerator, metric.denominator))
    if denominator <= 0:
        return None
    value = numerator / denominator
    low, high = rate_interval(value, 0, denominator) if is_rate(metric.name) and denominator > 1 else (None, None)
    return Metric(round(value, DIGITS), low, high, numerator, denominator)

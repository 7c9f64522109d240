"""Who is ahead in a comparison of vendors."""

from collections import Counter
from typing import NamedTuple

from groundscore_schemas.comparisons import MetricComparison


class Contest(NamedTuple):
    """Two runs on one metric, the better first if either is. The figures are the first minus the second."""

    first: str
    second: str
    is_clear: bool
    has_verdict: bool
    difference: float
    low: float | None
    high: float | None


def contests(compared: MetricComparison) -> list[Contest]:
    found = []
    for each in compared.differences:
        if each.verdict == "better":
            found.append(Contest(each.run, each.against, True, True, each.difference, each.low, each.high))
        else:
            low, high = (None if bound is None else -bound for bound in (each.high, each.low))
            is_clear, has_verdict = each.verdict == "worse", each.verdict != "no verdict"
            found.append(Contest(each.against, each.run, is_clear, has_verdict, -each.difference, low, high))
    return found


def wins(compared: MetricComparison) -> Counter[str]:
    """How many of the others each run is clearly better than."""
    return Counter(each.first for each in contests(compared) if each.is_clear)


def field(compared: MetricComparison) -> set[str]:
    """The runs that have the metric and could be compared with another on it."""
    return {run for each in contests(compared) if each.has_verdict for run in (each.first, each.second)}


def leads(metrics: dict[str, MetricComparison], names: list[str]) -> dict[str | None, list[str]]:
    """Those metrics by the run that is clearly better than the rest of the field, or by None where no run is."""
    found: dict[str | None, list[str]] = {}
    for name in names:
        rivals = len(field(metrics[name])) - 1
        leader = next((run for run, count in wins(metrics[name]).items() if count == rivals), None)
        found.setdefault(leader, []).append(name)
    return found


def losses(metrics: dict[str, MetricComparison], names: list[str], run_id: str) -> list[str]:
    """Those metrics on which the run is clearly worse than another."""
    compared = {name: contests(metrics[name]) for name in names if name in metrics}
    return [name for name, pairs in compared.items() if any(each.is_clear and each.second == run_id for each in pairs)]

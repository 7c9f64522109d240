"""Reads from a comparison's verdicts which runs are ahead."""

from collections.abc import Iterable
from typing import NamedTuple

from groundscore_core.scoring.metric_table import direction
from groundscore_schemas.comparisons import MetricComparison, SideBySide


class Margin(NamedTuple):
    """One run's figure minus another's, with its 95% interval, and how the first stands by it."""

    verdict: str
    difference: float
    low: float | None
    high: float | None


class MetricRanking:
    """How the runs stand on one metric. Runs are given by their ids."""

    def __init__(self, metric: str, run_ids: Iterable[str], compared: MetricComparison) -> None:
        self.metric = metric
        self.scores = dict(zip(run_ids, compared.values, strict=True))
        self.margins: dict[tuple[str, str], Margin] = {}
        for each in compared.differences:
            self.margins[each.run, each.against] = Margin(each.verdict, each.difference, each.low, each.high)
            low, high = (None if bound is None else -bound for bound in (each.high, each.low))
            verdict = {"better": "worse", "worse": "better"}.get(each.verdict, each.verdict)
            self.margins[each.against, each.run] = Margin(verdict, -each.difference, low, high)

    @property
    def ranked(self) -> list[str]:
        """The runs that have a figure, the best first."""
        values = {run: score.value for run, score in self.scores.items() if score.value is not None}
        return sorted(values, key=lambda run: -direction(self.metric) * values[run])

    @property
    def differs(self) -> bool:
        return len({score.value for score in self.scores.values()}) > 1

    @property
    def field(self) -> list[str]:
        """The ranked runs that have a verdict against some other run."""
        judged = {run for (run, _), margin in self.margins.items() if margin.verdict != "no verdict"}
        return [run for run in self.ranked if run in judged]

    @property
    def leader(self) -> str | None:
        """The run that is clearly better than all the rest of the field."""
        field = set(self.field)
        return next((run for run in field if len(field) > 1 and set(self.behind(run)) >= field - {run}), None)

    def behind(self, run: str) -> list[str]:
        """The runs that are clearly worse than this one, the best first."""
        return self._with_verdict(run, "better")

    def ahead_of(self, run: str) -> list[str]:
        return self._with_verdict(run, "worse")

    def _with_verdict(self, run: str, verdict: str) -> list[str]:
        margins = ((other, self.margins.get((run, other))) for other in self.ranked)
        return [other for other, margin in margins if margin and margin.verdict == verdict]


def rankings(comparison: SideBySide, names: Iterable[str]) -> list[MetricRanking]:
    """The ranking on each of the named metrics that some run has."""
    run_ids = [run.id for run in comparison.runs]
    return [MetricRanking(name, run_ids, comparison.metrics[name]) for name in names if name in comparison.metrics]

"""A run as gates and comparisons see it, and the metrics that they hold."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from groundscore_core.scoring.metrics import METRICS, Column, Tallies
from groundscore_core.scoring.scorecard import worst_first
from groundscore_schemas.comparisons import ComparedRun

Indexes = NDArray[np.intp]

REFUSALS = "refusals"
STATEMENTS = "statements_per_answer"
METRIC_NAMES = (*METRICS, REFUSALS, STATEMENTS)


def direction(metric: str) -> int:
    """1 if more is better, and -1 if less is."""
    higher_is_better = METRICS[metric].higher_is_better if metric in METRICS else metric == STATEMENTS
    return 1 if higher_is_better else -1


def shown(metric: str, value: float, *, signed: bool = False) -> str:
    if metric == STATEMENTS:
        return f"{value:+.2f}" if signed else f"{value:.2f}"
    return f"{value * 100:+.1f}" if signed else f"{value:.1%}"


@dataclass
class Side:
    """`questions` has a key for each row of `tallies`, or None where the question is absent or erased."""

    run: ComparedRun
    tallies: Tallies
    questions: list[bytes | None]
    _counts: dict[str, tuple[Column, Column]] = field(default_factory=dict, init=False)

    @cached_property
    def scored(self) -> Indexes:
        return np.flatnonzero(self.tallies.column("scored") > 0)

    @cached_property
    def slices(self) -> dict[tuple[str, str], Indexes]:
        return self.tallies.slices()

    @cached_property
    def worst_first(self) -> Indexes:
        return worst_first(self.tallies)

    def counts(self, metric: str) -> tuple[Column, Column]:
        """A metric's numerator and denominator for each item."""
        if metric not in self._counts:
            self._counts[metric] = self._read(metric)
        return self._counts[metric]

    def _read(self, metric: str) -> tuple[Column, Column]:
        column = self.tallies.column
        if metric in METRICS:
            return column(METRICS[metric].numerator), column(METRICS[metric].denominator)
        silent = np.minimum(column("refusals + empty_answers"), 1)
        if metric == REFUSALS:
            # Learning to refuse what should be refused is no regression.
            return silent - column("right_refusals"), column("scored")
        return column("statements"), column("scored") - silent

"""A run as gates and comparisons see it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from groundscore_core.scoring.metric_table import is_rate
from groundscore_core.scoring.metrics import Column, Indexes, Tallies
from groundscore_core.scoring.scorecard import worst_first
from groundscore_core.stats.intervals import DIGITS
from groundscore_schemas.comparisons import ComparedRun


class SliceKey(NamedTuple):
    tag: str
    value: str


def bounded(metric: str, value: float) -> float:
    """Round a figure or a difference, and keep a rate's within -1 and 1.

    A cascade's weighted counts, and the bounds from a few answers, can stray past that.
    """
    return round(min(1.0, max(-1.0, value)) if is_rate(metric) else value, DIGITS)


@dataclass
class ComparedTallies:
    """One run of a gate or a comparison, with its tallies.

    `questions` has a key for each row of `tallies`, or None where the question is absent or erased.
    """

    run: ComparedRun
    tallies: Tallies
    questions: list[bytes | None]
    _counts: dict[str, tuple[Column, Column]] = field(default_factory=dict, init=False)

    @cached_property
    def scored(self) -> Indexes:
        return np.flatnonzero(self.tallies.column("scored") > 0)

    @cached_property
    def slices(self) -> dict[SliceKey, Indexes]:
        return {SliceKey(*key): rows for key, rows in self.tallies.slices().items()}

    @cached_property
    def worst_first(self) -> Indexes:
        return worst_first(self.tallies)

    def counts(self, metric: str) -> tuple[Column, Column]:
        if metric not in self._counts:
            self._counts[metric] = self.tallies.fraction(metric)
        return self._counts[metric]

    def has(self, metric: str) -> bool:
        _, denominators = self.counts(metric)
        return bool(denominators.any())

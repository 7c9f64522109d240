"""A run as gates and comparisons see it, and the metrics that they hold."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from groundscore_core.decisions.units import STATEMENTS
from groundscore_core.scoring.metrics import METRICS, Column, Tallies
from groundscore_core.scoring.scorecard import worst_first
from groundscore_core.stats.intervals import DIGITS
from groundscore_schemas.comparisons import ComparedRun

Indexes = NDArray[np.intp]

REFUSALS = "refusals"
UNCHECKED_STATEMENTS = "unchecked_statements"
METRIC_NAMES = (*METRICS, UNCHECKED_STATEMENTS, REFUSALS, STATEMENTS)


class Slice(NamedTuple):
    tag: str
    value: str


class Given(NamedTuple):
    """A field that an item must bring for a metric to be measured, and the tallies that show that it did."""

    name: str
    tallies: str


_REFERENCE = Given("reference", "completeness_checked + correctness_checked + retrieval_checked + sources_checked")
_SHOULD_ABSTAIN = Given("should_abstain", METRICS["abstention_correctness"].denominator)
GIVEN = {
    "answer_relevance": Given("question", "relevance_checked"),
    **dict.fromkeys(("completeness", "factual_correctness", "context_recall", "context_precision"), _REFERENCE),
    **dict.fromkeys(("abstention_correctness", "missed_refusals", "wrong_refusals"), _SHOULD_ABSTAIN),
}


def direction(metric: str) -> int:
    """1 if more is better, and -1 if less is."""
    higher_is_better = METRICS[metric].higher_is_better if metric in METRICS else metric == STATEMENTS
    return 1 if higher_is_better else -1


def bounded(metric: str, value: float) -> float:
    """A cascade's weighted counts, and the bounds from a few answers, can stray past what a rate can be."""
    return round(value if metric == STATEMENTS else min(1.0, max(-1.0, value)), DIGITS)


def metric_counts(tallies: Tallies, metric: str) -> tuple[Column, Column]:
    """A metric's numerator and denominator for each item."""
    column = tallies.column
    if metric in METRICS:
        return column(METRICS[metric].numerator), column(METRICS[metric].denominator)
    if metric == UNCHECKED_STATEMENTS:
        return column("statements") - column("faithfulness_checked"), column("statements")
    silent = np.minimum(column("refusals + empty_answers"), 1)
    if metric == REFUSALS:
        # Learning to refuse what should be refused is no regression.
        return silent - column("right_refusals"), column("scored")
    return column("statements"), column("scored") - silent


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
    def slices(self) -> dict[Slice, Indexes]:
        return {Slice(*key): rows for key, rows in self.tallies.slices().items()}

    @cached_property
    def worst_first(self) -> Indexes:
        return worst_first(self.tallies)

    def counts(self, metric: str) -> tuple[Column, Column]:
        if metric not in self._counts:
            self._counts[metric] = metric_counts(self.tallies, metric)
        return self._counts[metric]

    def has(self, metric: str) -> bool:
        _, denominators = self.counts(metric)
        return bool(denominators.any())

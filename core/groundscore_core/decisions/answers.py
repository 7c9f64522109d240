"""A selection of a run's answers, and a metric's counts in it, added up by question."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from groundscore_core.decisions.sides import ComparedTallies
from groundscore_core.scoring.formula import Formula
from groundscore_core.scoring.metric_table import METRICS, REFUSALS, SHOULD_REFUSE
from groundscore_core.scoring.metrics import Column, Indexes
from groundscore_core.scoring.scorecard import WORST_SHARE
from groundscore_core.stats.intervals import unseen_variance
from groundscore_core.stats.paired import PooledRatio, ratio, tail_ratio

# A set of questions, as a flag for each question's number: `a & b` are those in both, and `a & ~b` those only in `a`.
QuestionSet = NDArray[np.bool_]


class MetricReading(NamedTuple):
    """One run's counts for a metric, with an entry for each question.

    `unseen` is a cascade's allowance for the variance of the numerators' sum.
    """

    numerators: Column
    denominators: Column
    ratio: PooledRatio | None
    unseen: float = 0.0


@dataclass
class Answers:
    """Some of a run's rows, each with its question's number (below `size`) and its weight."""

    side: ComparedTallies
    rows: Indexes
    numbers: Indexes
    weights: Column
    size: int

    def by_question(self, values: Column) -> Column:
        """Add up a value of each row into a total for each question."""
        return np.bincount(self.numbers, weights=values, minlength=self.size).astype(np.float64, copy=False)

    def item_ids(self, questions: Indexes) -> list[str]:
        """The id of the first answer to each of these questions."""
        _, first_answers = np.unique(self.numbers, return_index=True)
        rows = self.rows[first_answers[questions]]
        return [self.side.tallies.ids[row] for row in rows.tolist()]

    def having(self, counts: Formula) -> QuestionSet:
        """The questions whose answers have any of these counts."""
        return self.by_question(self.side.tallies.column(counts, self.rows)) > 0

    def undrawn(self, metric: str) -> QuestionSet:
        """The questions with an answer that a cascade could have drawn for its second judge, and did not."""
        odds, drawn = self.side.tallies.draws(metric, self.rows)
        return self.by_question(odds * (drawn == 0)) > 0

    def counts(self, metric: str) -> tuple[Column, Column]:
        """A metric's numerator and denominator for each row."""
        top, bottom = self.side.counts(metric)
        return top[self.rows], bottom[self.rows]

    def read(self, metric: str, *, worst: bool = False) -> MetricReading:
        """Read a metric in these answers, or in the `worst` 5% of them."""
        return self.reading(metric, *self.counts(metric), worst=worst)

    def reading(self, metric: str, top: Column, bottom: Column, *, worst: bool) -> MetricReading:
        """Read a metric from a numerator and a denominator for each row."""
        top, bottom = top * self.weights, bottom * self.weights
        numerators, denominators = self.by_question(top), self.by_question(bottom)
        if worst:
            return MetricReading(numerators, denominators, self._ratio_of_worst(top, bottom))
        odds, drawn = self.side.tallies.draws(metric, self.rows)
        is_counted = bottom != 0
        unseen = unseen_variance(float((odds * is_counted * self.weights**2).sum()), float((drawn * is_counted).sum()))
        return MetricReading(numerators, denominators, ratio(numerators, denominators, unseen), unseen)

    def _ratio_of_worst(self, top: Column, bottom: Column) -> PooledRatio | None:
        all_worst_first = self.side.worst_first
        own_worst_first = all_worst_first[np.isin(all_worst_first, self.rows)]
        positions = np.searchsorted(self.rows, own_worst_first)
        tail = tail_ratio(top, bottom, positions, math.ceil(len(positions) * WORST_SHARE))
        return tail._replace(influence=self.by_question(tail.influence)) if tail else None


def read_paired(runs: Sequence[Answers], metric: str, *, worst: bool = False) -> list[MetricReading]:
    """Read a metric in several runs' answers to the same questions.

    What comes with the test set, such as a reference, counts only for the questions where every run has it.
    """
    counts = [answers.counts(metric) for answers in runs]
    if metric == REFUSALS:
        # Or a run could excuse its own refusals, by marking them `should_abstain`.
        not_agreed = ~in_all([answers.having(SHOULD_REFUSE) for answers in runs])
        for at, answers in enumerate(runs):
            top, bottom = counts[at]
            excused = answers.side.tallies.column("right_refusals", answers.rows)
            counts[at] = top + excused * not_agreed[answers.numbers], bottom
    elif required := METRICS[metric].requires:
        with_input = [answers.having(required.shown_by) for answers in runs]
        # A run that has the input for no question lacks the metric, and must not take it from the others.
        counted = in_all([questions for questions in with_input if questions.any()] or with_input)
        for at, answers in enumerate(runs):
            top, bottom = counts[at]
            is_counted = counted[answers.numbers]
            counts[at] = top * is_counted, bottom * is_counted
    return [answers.reading(metric, *each, worst=worst) for answers, each in zip(runs, counts, strict=True)]


def questions_behind(before: MetricReading, after: MetricReading) -> int:
    """How many questions bear on a difference: those of the run with fewer, since it limits what can be known."""
    return min(int(np.count_nonzero(reading.denominators)) for reading in (before, after))


def in_all(sets: Sequence[QuestionSet]) -> QuestionSet:
    """The questions that are in every one of these sets."""
    return np.asarray(np.all(sets, axis=0))


def in_any(sets: Sequence[QuestionSet]) -> QuestionSet:
    """The questions that are in at least one of these sets."""
    return np.asarray(np.any(sets, axis=0))


def size_of(questions: QuestionSet) -> int:
    return int(np.count_nonzero(questions))

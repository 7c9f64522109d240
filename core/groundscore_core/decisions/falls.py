"""Finds the margins on which a run is clearly worse. Any one fails the gate, so they share its error rate."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from groundscore_core.decisions.answers import MetricReading
from groundscore_core.scoring.metric_table import direction, is_rate
from groundscore_core.scoring.metrics import Column, Indexes
from groundscore_core.stats.paired import RatioDifference, holm
from groundscore_core.stats.swaps import NOISE, Losses, chances_if_alike

# The tests are held to this part of the error rate that a policy allows, so that sampling the swaps can't exceed it.
_LEVEL_USED = 0.8


class Changes(NamedTuple):
    """A metric's change on each question. A vote is 1 for a fall of more than the margin, and -1 for such a rise."""

    losses: Losses
    votes: Column


class MarginEvidence(NamedTuple):
    """The evidence on one margin rule.

    `gain` is positive where the run is better. A rule has no `changes` if its answers can't be paired. It `may_fail`
    unless it has passed.
    """

    gain: RatioDifference
    changes: Changes | None
    may_fail: bool


class QuestionsMoved(NamedTuple):
    """How many questions got worse, and how many better."""

    worse: int
    better: int

    @classmethod
    def of(cls, losses: Losses) -> "QuestionsMoved":
        return cls(int((losses.amounts > NOISE).sum()), int((losses.amounts < -NOISE).sum()))


class Falls(NamedTuple):
    """The positions of the rules that fail, each with the count behind that if its answers are paired.

    They fail `together` if none fell clearly alone.
    """

    rules: dict[int, QuestionsMoved | None]
    together: bool = False


def changes(metric: str, margin: float, questions: Indexes, before: MetricReading, after: MetricReading) -> Changes:
    """Work out each question's loss and vote on a metric.

    Swapping a question's two answers only turns the sign of both, as the exact test needs.
    """
    sign = direction(metric)
    pooled = (before.numerators + after.numerators).sum() / (before.denominators + after.denominators).sum()
    losses = before.numerators - after.numerators - pooled * (before.denominators - after.denominators)
    if is_rate(metric):
        # A faultless answer that only changes its length moves the pooled rate, but it is no worse and no better.
        faults = [each.denominators - each.numerators if sign > 0 else each.numerators for each in (before, after)]
        either_has_faults = np.abs(faults).max(axis=0) > NOISE
        losses *= either_has_faults
    # The rates are cross-multiplied, since a denominator may be 0.
    old, new = before.numerators * after.denominators, after.numerators * before.denominators
    scale = before.denominators * after.denominators if is_rate(metric) else np.maximum(old, new)
    beyond_margin = (scale > 0) & (np.abs(old - new) > margin * scale + NOISE)
    votes = np.sign(old - new) * beyond_margin
    return Changes(Losses(questions, sign * losses), sign * votes)


def clear_falls(rules: Sequence[MarginEvidence], confidence: float) -> Falls:
    """Find the rules that fell clearly: each alone, or else all of them together."""
    suspects = {at for at, rule in enumerate(rules) if rule.may_fail and rule.gain.value < 0}
    # A metric that never moved takes no share.
    moved = {at: rule for at, rule in enumerate(rules) if not rule.gain.unmoved and rule.gain.questions > 1}
    if not suspects & moved.keys():
        return Falls({})
    paired = {at: rule.changes for at, rule in moved.items() if rule.changes}
    others = {at: rule.gain for at, rule in moved.items() if not rule.changes}
    share = _LEVEL_USED * (1 - confidence) / len(moved)

    chances = holm([gain.chance_if_equal() if gain.value < 0 else 1.0 for gain in others.values()])
    fell: dict[int, QuestionsMoved | None] = {
        at: None for at, chance in zip(others, chances, strict=True) if chance <= share * len(others) and at in suspects
    }
    if not suspects & paired.keys():
        return Falls(fell)

    level = share * len(paired)
    *chances, together = chances_if_alike([*(each.losses for each in paired.values()), _votes([*paired.values()])])
    for at, chance in zip(paired, chances, strict=True):
        if chance <= level and at in suspects:
            fell[at] = QuestionsMoved.of(paired[at].losses)
    if fell or together > level:
        return Falls(fell)
    # A fall that is known to be within its margin must not fail the other rules.
    votes = _votes([each for at, each in paired.items() if rules[at].may_fail])
    if chances_if_alike([votes])[0] > level:
        return Falls({})
    return Falls(dict.fromkeys(suspects & paired.keys(), QuestionsMoved.of(votes)), together=True)


def _votes(rules: Sequence[Changes]) -> Losses:
    """Combine the rules' votes into one a question, so that faults of different kinds add up to one finding."""
    questions = np.concatenate([rule.losses.questions for rule in rules])
    totals = np.bincount(questions, np.concatenate([rule.votes for rule in rules]))
    return Losses(np.arange(len(totals)), np.sign(totals).astype(np.float64))

"""Tells when a stream's pooled rate has fallen under a threshold, and when it is back.

This is a Shiryaev-Roberts detector built from bets. Each answer multiplies the evidence by
1 + stake * (threshold * total - good), which averages at most 1 while the pooled rate is at the threshold or above,
however the statements of one answer hang together. So the evidence grows by at most 1 an answer on average, and by
Doob's inequality it reaches a bar A within n answers with chance at most n / A. A good history builds no credit.
"""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

Floats = NDArray[np.float64]

HORIZON = 100_000
FALSE_ALARM_CHANCE = 0.04
# Lower than the bar for an alarm, so that a system that is only just back at its threshold recovers too.
RECOVERY_BAR = 5_000

# One bet is tuned to each size of change. Most weight lies on 10 points; the rest catch slow leaks and collapses.
_CHANGES = np.array([[0.025], [0.05], [0.1], [0.2], [0.4]])
_WEIGHTS = np.array([0.06, 0.1, 0.68, 0.1, 0.06])
# One answer takes no more than 95% of the evidence, and no bet is on a fall of more than 90% of the rate.
_SMALLEST_FACTOR = 0.05
_LARGEST_FALL = 0.9
_MEMORY = 1_000
_BLOCK = 4_096
_FADING = (1 - 1 / _MEMORY) ** np.arange(1, _BLOCK + 1)


class Detector(Struct, frozen=True):
    """A detector's state, which is all that is kept of a stream.

    `evidence` and `forgiven` have an entry for each bet. `moments` (of 1, good, total, good^2, good * total and
    total^2) and `forgiven` are fading sums over about the last thousand answers.
    """

    alerting: bool = False
    answers: int = 0
    evidence: tuple[float, ...] = (0.0,) * len(_WEIGHTS)
    forgiven: tuple[float, ...] = (0.0,) * len(_WEIGHTS)
    moments: tuple[float, ...] = (0.0,) * 6


def advance(
    detector: Detector, good: Floats, total: Floats, threshold: float, rules: int = 1, unseen: Floats | None = None
) -> tuple[Detector, list[int]]:
    """Feed answers to a detector in order. Gives its new state, and the positions where it began or ceased to alert.

    `good` of each answer's `total` units went well. The `rules` of one monitor share its chance of a false alarm.
    `unseen` is the variance a unit that a cascade's draws before each answer may have failed to show.
    """
    unseen = np.zeros_like(total) if unseen is None else unseen
    counted = np.flatnonzero((total != 0) | (good != 0))
    changes = []
    while len(counted):
        block = counted[:_BLOCK]
        after = _until_turn(detector, good[block], total[block], unseen[block], threshold, rules)
        used = after.answers - detector.answers
        if after.alerting != detector.alerting:
            changes.append(int(block[used - 1]))
        detector, counted = after, counted[used:]
    return detector, changes


def _until_turn(
    detector: Detector, good: Floats, total: Floats, unseen: Floats, threshold: float, rules: int
) -> Detector:
    """The detector's state after these answers, or after the first at which it begins or ceases to alert."""
    moments = _fading_sums(
        detector.moments, np.array([np.ones_like(total), good, total, good**2, good * total, total**2])
    )
    bar = rules * HORIZON / FALSE_ALARM_CHANCE
    effect = _design_effect(moments[:, :-1])
    if detector.alerting:
        # A recovery is a fall in the rate of bad units.
        good, threshold, bar = total - good, 1 - threshold, RECOVERY_BAR
        # Between a cascade's draws, what its screen misses looks like a recovery. It can't look like a fall.
        effect = effect + unseen / (threshold * (1 - threshold))

    # Stakes rest on earlier answers only. For independent units this one makes the factor a likelihood ratio.
    stakes = np.minimum(_CHANGES / threshold, _LARGEST_FALL) / (1 - threshold) / effect
    fair = 1 + stakes * (threshold * total - good)
    # A very long good answer can lose more than all. What it is let off is charged to the answers after it.
    factors = np.maximum(fair, _SMALLEST_FACTOR)
    forgiven = _fading_sums(detector.forgiven, factors - fair)
    forgiven_before, answers_before = forgiven[:, :-1], np.maximum(moments[0, :-1], 1)
    factors /= 1 + forgiven_before / answers_before

    evidence = _accumulate(detector.evidence, factors)
    crossings = np.flatnonzero(_WEIGHTS @ evidence >= bar)
    used = int(crossings[0]) + 1 if len(crossings) else len(total)
    answers, kept = detector.answers + used, tuple(moments[:, used].tolist())
    if len(crossings):
        return Detector(not detector.alerting, answers, moments=kept)
    return Detector(detector.alerting, answers, tuple(evidence[:, -1].tolist()), tuple(forgiven[:, -1].tolist()), kept)


def _design_effect(moments: Floats) -> Floats:
    """How many times more the answers vary than if their units were independent. It starts from a guess of 2."""
    _, good, total, good_squared, product, total_squared = moments
    rate = np.clip(good / np.maximum(total, 1e-9), 0, 1)
    observed = good_squared - 2 * rate * product + rate**2 * total_squared
    if_independent = rate * (1 - rate) * total
    effect: Floats = np.maximum((observed + 4) / (if_independent + 2), 1)
    return effect


def _fading_sums(start: tuple[float, ...], values: Floats) -> Floats:
    """Running sums of each row, in which older values fade.

    Column t holds the sums before answer t, and the last column holds them after all the answers.
    """
    first = np.array(start)[:, None]
    fading = _FADING[: values.shape[1]]
    return np.hstack([first, (first + np.cumsum(values / fading, axis=1)) * fading])


def _accumulate(start: tuple[float, ...], factors: Floats) -> Floats:
    """Each bet's evidence after each answer.

    evidence[t] = (evidence[t - 1] + 1) * factors[t], worked out in closed form and in logarithms.
    """
    growth = np.cumsum(np.log(factors), axis=1)
    entries = np.hstack([np.log1p(start)[:, None], -growth[:, :-1]])
    evidence: Floats = np.exp(np.minimum(growth + np.logaddexp.accumulate(entries, axis=1), 100))
    return evidence

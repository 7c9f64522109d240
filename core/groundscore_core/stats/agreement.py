"""Agreement between two labellings, or among several, with intervals clustered by answer.

A statistic carries each pair's influence on it (the delta method), so one rule gives its variance under any
clustering, and two judges' statistics on the same pairs can be subtracted pair by pair.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from groundscore_core.stats.intervals import DIGITS, count, rate_interval, t_quantile
from groundscore_schemas.common import Metric

Codes = NDArray[np.intp]
Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Statistic:
    """A measure of agreement, with each pair's influence on it.

    It is `numerator / denominator`, which lies between `least` and 1. `counted` marks the pairs that bear on it.
    """

    numerator: float
    denominator: float
    influence: Floats
    counted: Flags
    least: float = 0.0

    @property
    def value(self) -> float:
        return self.numerator / self.denominator


def ratio(top: Floats | Flags, bottom: Floats | Flags) -> Statistic | None:
    numerator, denominator = float(top.sum()), float(bottom.sum())
    if not denominator:
        return None
    return Statistic(numerator, denominator, (top - numerator / denominator * bottom) / denominator, bottom != 0)


def precision(gold: Flags, predicted: Flags) -> Statistic | None:
    return ratio(gold & predicted, predicted)


def recall(gold: Flags, predicted: Flags) -> Statistic | None:
    return ratio(gold & predicted, gold)


def f1(gold: Flags, predicted: Flags) -> Statistic | None:
    return ratio(2 * (gold & predicted).astype(np.float64), gold.astype(np.float64) + predicted)


def balanced_accuracy(gold: Flags, predicted: Flags) -> Statistic | None:
    found, rejected = recall(gold, predicted), recall(~gold, ~predicted)
    if found is None or rejected is None:
        return None
    return Statistic(found.value + rejected.value, 2, (found.influence + rejected.influence) / 2, np.ones_like(gold))


def cohen_kappa(first: Codes | Flags, second: Codes | Flags) -> Statistic | None:
    """Cohen's kappa. None where both gave the same one label throughout, which chance alone would explain."""
    size = len(first)
    if not size:
        return None
    first, second = first.astype(np.intp), second.astype(np.intp)
    kinds = int(max(first.max(), second.max())) + 1
    first_counts, second_counts = np.bincount(first, minlength=kinds), np.bincount(second, minlength=kinds)
    same = first == second
    observed, chance = int(same.sum()) / size, int(first_counts @ second_counts) / size**2
    if chance == 1:
        return None
    kappa = (observed - chance) / (1 - chance)
    chance_influence = (second_counts[first] + first_counts[second]) / size - 2 * chance
    influence = (same - observed - (1 - kappa) * chance_influence) / (1 - chance) / size
    return Statistic(observed - chance, 1 - chance, influence, np.ones(size, dtype=bool), least=-1.0)


def ordinal_alpha(votes: Codes) -> float | None:
    """Krippendorff's alpha. `votes[pair, label]` counts the annotators who gave that label; labels are in order."""
    votes = votes[votes.sum(axis=1) > 1]
    weighted = votes / (votes.sum(axis=1, keepdims=True) - 1)
    coincidences = weighted.T @ votes - np.diag(weighted.sum(axis=0))
    totals = votes.sum(axis=0)
    ranks = np.cumsum(totals) - totals / 2
    distances = np.subtract.outer(ranks, ranks) ** 2
    expected = float(totals @ distances @ totals)
    if not expected:
        return None
    return round(1 - (int(totals.sum()) - 1) * float((coincidences * distances).sum()) / expected, DIGITS)


def as_metric(statistic: Statistic | None, clusters: Codes, basis: str) -> Metric:
    if statistic is None:
        return Metric(None, None, None, 0, 0, basis)
    low = high = None
    variance, size = _clustered_variance(statistic.influence[statistic.counted], clusters[statistic.counted])
    if size > 1:
        least, span = statistic.least, 1 - statistic.least
        ends = rate_interval((statistic.value - least) / span, variance / span**2, size)
        low, high = (round(least + span * end, DIGITS) for end in ends)
    parts = count(float(statistic.numerator)), count(float(statistic.denominator))
    return Metric(round(statistic.value, DIGITS), low, high, *parts, basis)


def paired_difference(first: Statistic, second: Statistic, clusters: Codes) -> tuple[float, float | None, float | None]:
    """First minus second, both taken on the same pairs, with its 95% interval."""
    difference = first.value - second.value
    variance, size = _clustered_variance(first.influence - second.influence, clusters)
    if size < 2:
        return round(difference, DIGITS), None, None
    half = t_quantile(0.975, size - 1) * variance**0.5
    return round(difference, DIGITS), round(difference - half, DIGITS), round(difference + half, DIGITS)


def _clustered_variance(influence: Floats, clusters: Codes) -> tuple[float, int]:
    names, members = np.unique(clusters, return_inverse=True)
    size = len(names)
    if size < 2:
        return 0.0, size
    return float((np.bincount(members, influence) ** 2).sum()) * size / (size - 1), size

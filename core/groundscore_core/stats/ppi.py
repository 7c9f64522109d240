"""PPI++ (Angelopoulos, Duchi and Zrnic 2023) for a pooled ratio, from a stratified random sample of a run's answers.

The ratio R is the root of  mean_n(Y - R D) + w (mean_N(f - R d) - mean_n(f - R d)),  where Y / D are people's counts
for an answer and f / d the judge's. With one pair an answer, that is the paper's estimate of a mean.

Unlike ppi-python, the variance divides by n - 1, and the interval is Wilson's with a t quantile. That moves an end by
up to 3 points at 50 labels, and 1 at 150.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from groundscore_core.stats.intervals import DIGITS, count, rate_interval
from groundscore_schemas.common import Metric

Floats = NDArray[np.float64]

# A sample in which the judge made no error has no spread, yet errors can still be as common as 3 in n (the rule of
# three). The standard error is kept to at least half of that.
_UNSEEN_ERRORS = 1.5


@dataclass(frozen=True)
class Stratum:
    """The counts of one stratum's answers, with a row of (numerator, denominator) for each.

    `human` and `judged` are the labelled answers, by people and by the judge. `others` are the rest, by the judge.
    """

    human: Floats
    judged: Floats
    others: Floats

    @property
    def size(self) -> int:
        return len(self.judged) + len(self.others)


@dataclass(frozen=True)
class RatioEstimate:
    """A corrected ratio with its variance.

    `variance` is the whole, and `run_variance` what would remain with every answer of the run labelled.
    """

    value: float
    weight: float
    variance: float
    run_variance: float
    denominator: float
    labelled: int
    answers: int
    strata: int


def estimate_ratio(strata: Sequence[Stratum], weight: float | None = None) -> RatioEstimate | None:
    """The corrected ratio, or None where the labelled answers hold nothing that it counts.

    A `weight` of 0 uses people's labels alone.
    """
    answers = sum(stratum.size for stratum in strata)
    labelled = sum(len(stratum.human) for stratum in strata)
    shares = [stratum.size / answers for stratum in strata]
    human = np.sum([share * each.human.mean(axis=0) for share, each in zip(shares, strata, strict=True)], axis=0)
    if human[1] <= 0:
        return None
    if weight is None:
        weight = _best_weight(strata, human[0] / human[1], labelled / answers)
    # One slope serves every stratum, since a few labels cannot tune one each. A stratum's weight is the slope times
    # its unlabelled share, so it falls to 0 where every answer is labelled.
    slope = weight * answers / (answers - labelled) if answers > labelled else 0.0
    weights = [slope * len(stratum.others) / stratum.size for stratum in strata]
    top, bottom = human + sum(
        share * own_weight * (stratum.others.mean(axis=0) - stratum.judged.mean(axis=0))
        for share, own_weight, stratum in zip(shares, weights, strata, strict=True)
        if own_weight
    )
    if bottom <= 0:
        return estimate_ratio(strata, weight=0)
    value = float(top / bottom)

    variance = run_variance = 0.0
    for share, own_weight, stratum in zip(shares, weights, strata, strict=True):
        truth = _residuals(stratum.human, value)
        within = _spread(truth - own_weight * _residuals(stratum.judged, value)) / len(truth)
        if own_weight:
            within += own_weight**2 * _spread(_residuals(stratum.others, value)) / len(stratum.others)
        # The strata's shares are themselves a draw from what the system might have answered.
        between = share * float(truth.mean()) ** 2 / answers
        variance += share**2 * within + between
        run_variance += share * _spread(truth) / answers + between
    if answers > labelled:
        variance = max(variance, (_UNSEEN_ERRORS / labelled) ** 2)
    scale = float(bottom) ** 2
    total = sum(float(stratum.human[:, 1].sum() + stratum.others[:, 1].sum()) for stratum in strata)
    return RatioEstimate(value, weight, variance / scale, run_variance / scale, total, labelled, answers, len(strata))


def corrected_metric(estimate: RatioEstimate | None, basis: str = "sampled_labels") -> Metric:
    """An estimate as a metric. The denominator is the whole run's, and the numerator follows from the two."""
    if estimate is None:
        return Metric(None, None, None, 0, 0, basis)
    rate = min(1.0, max(0.0, estimate.value))
    degrees = estimate.labelled - estimate.strata
    low, high = rate_interval(rate, estimate.variance, degrees + 1) if degrees > 0 else (None, None)
    denominator = max(0.0, estimate.denominator)
    return Metric(
        round(rate, DIGITS), low, high, count(round(rate * denominator, 2)), count(round(denominator, 2)), basis
    )


def answers_needed(estimate: RatioEstimate, width: float) -> int | None:
    """How many more labelled answers would bring the interval to this width. None if the run is too small for it."""
    metric = corrected_metric(estimate)
    if metric.low is None or metric.high is None:
        return None
    if metric.high - metric.low <= width:
        return 0
    wanted = estimate.variance * (width / (metric.high - metric.low)) ** 2
    if wanted <= estimate.run_variance or estimate.labelled == estimate.answers:
        return None
    # Above the run's own variance, the rest falls in step with 1/n - 1/M.
    remaining = (wanted - estimate.run_variance) / (estimate.variance - estimate.run_variance)
    needed = 1 / (remaining * (1 / estimate.labelled - 1 / estimate.answers) + 1 / estimate.answers)
    return math.ceil(needed) - estimate.labelled


def _best_weight(strata: Sequence[Stratum], rate: float, labelled_share: float) -> float:
    """The weight on the judge's labels that gives the least variance (the paper's lambda)."""
    covariance = spread = 0.0
    for stratum in strata:
        if not len(stratum.others):
            continue
        truth, judged = _residuals(stratum.human, rate), _residuals(stratum.judged, rate)
        covariance += stratum.size * float(np.mean((truth - truth.mean()) * (judged - judged.mean())))
        spread += stratum.size * _spread(np.concatenate([judged, _residuals(stratum.others, rate)]))
    return min(1.0, max(0.0, covariance * (1 - labelled_share) / spread)) if spread > 1e-12 else 0.0


def _residuals(counts: Floats, rate: float) -> Floats:
    return counts[:, 0] - rate * counts[:, 1]


def _spread(values: Floats) -> float:
    return float(values.var(ddof=1)) if len(values) > 1 else 0.0

"""Intervals for pooled ratios, clustered by item.

An item's residual is (numerator - rate * denominator) / mean denominator. The variance of their mean gives an effective
sample size, rate * (1 - rate) / variance, for a Wilson interval with a t quantile on items - 1 degrees of freedom.
Where the variance is 0, the size is the number of items. One item gives no interval.
"""

import math
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtrit

from groundscore_schemas.common import Metric

# Figures are rounded so that a verifier on another machine gets the same ones.
DIGITS = 6

Sums = TypeVar("Sums", float, NDArray[np.float64])


def t_quantile(probability: float, degrees: float) -> float:
    return float(stdtrit(degrees, probability))


def wilson(rate: float, size: float, quantile: float) -> tuple[float, float]:
    spread = quantile**2 / size
    centre = (rate + spread / 2) / (1 + spread)
    half = math.sqrt(rate * (1 - rate) * spread + spread**2 / 4) / (1 + spread)
    return max(0.0, centre - half), min(1.0, centre + half)


def rate_interval(rate: float, variance: float, clusters: int) -> tuple[float, float]:
    """A 95% Wilson interval at the sample size that would give this variance."""
    informative = variance > 1e-15 and 0 < rate < 1
    effective = rate * (1 - rate) / variance if informative else clusters
    low, high = wilson(rate, effective, t_quantile(0.975, clusters - 1))
    return round(low, DIGITS), round(high, DIGITS)


def unseen_variance(odds: Sums, drawn: Sums) -> Sums:
    """What a cascade's count gains in variance from half a draw more, in which its judges differ by one.

    A handful of draws often shows no difference at all, and so no variance. The half is Jeffreys' prior.
    `odds` sums 1 / chance - 1 over the items that were left to the draw, of which `drawn` were drawn.
    """
    return odds * 0.5 / (drawn + 1)


def pooled_ratio(
    numerators: ArrayLike, denominators: ArrayLike, basis: str = "judge_only", added_variance: float = 0
) -> Metric:
    """The sum of numerators over the sum of denominators, one of each an item. `added_variance` is the first sum's."""
    top, bottom = np.asarray(numerators, dtype=np.float64), np.asarray(denominators, dtype=np.float64)
    counted = (bottom != 0) | (top != 0)
    top, bottom = top[counted], bottom[counted]
    numerator, denominator, clusters = float(top.sum()), float(bottom.sum()), len(bottom)
    if denominator <= 0:
        return Metric(None, None, None, 0, 0, basis)
    ratio = numerator / denominator
    # A cascade's weighted counts can stray outside 0 to 1.
    rate = min(1.0, max(0.0, ratio))
    low = high = None
    if clusters > 1:
        residuals = (top - ratio * bottom) / bottom.mean()
        variance = float(residuals.var(ddof=1)) / clusters + added_variance / denominator**2
        low, high = rate_interval(rate, variance, clusters)
    return Metric(round(rate, DIGITS), low, high, count(numerator), count(denominator), basis)


def count(total: float) -> int | float:
    return int(total) if total.is_integer() else round(total, DIGITS)

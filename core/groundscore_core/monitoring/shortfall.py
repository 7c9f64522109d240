"""Finds the answers that count against a watched metric."""

from collections import defaultdict

from groundscore_core.scoring.metric_table import METRICS, direction
from groundscore_core.scoring.tally import Tally

# Tallies are stored in single precision.
LEAST_SHORTFALL = 1e-6

Weights = dict[str, float]


def shortfall_weights(name: str, threshold: float) -> Weights:
    """Weights of Tally fields, whose weighted sum is how far one answer falls short. A database can work it out too."""
    metric = METRICS[name]
    # Any fault counts against a share. No answer has a perfect mean, so that is held to the threshold.
    perfect = 1 if metric.higher_is_better else 0
    wanted = perfect if metric.kind == "share" else threshold
    # shortfall = sign * (wanted * denominator - numerator)
    sign = direction(name)
    weights = defaultdict[str, float](float)
    for formula, factor in ((metric.denominator, sign * wanted), (metric.numerator, -sign)):
        for field in formula.added:
            weights[field] += factor
        for field in formula.subtracted:
            weights[field] -= factor
    return {field: weight for field, weight in weights.items() if weight}


def falls_short(counts: Tally, weights: Weights) -> bool:
    shortfall: float = sum(weight * getattr(counts, name) for name, weight in weights.items())
    return shortfall > LEAST_SHORTFALL

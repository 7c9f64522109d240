"""Which answers count against a watched metric."""

from collections import defaultdict

from groundscore_core.decisions.sides import REFUSALS
from groundscore_core.scoring.metrics import METRICS
from groundscore_core.scoring.tally import Tally

# Tallies are stored in single precision.
LEAST_SHORTFALL = 1e-6

Weights = dict[str, float]


def shortfall_weights(metric: str, threshold: float) -> Weights:
    """Weights of Tally fields, whose sum is how far one answer falls short. A database can work that out too."""
    if metric == REFUSALS:
        return {"refusals": 1, "empty_answers": 1, "right_refusals": -1}
    ratio = METRICS[metric]
    if not ratio.higher_is_better:
        return dict.fromkeys(ratio.numerator.split(" + "), 1)
    # No answer's relevance is perfect, so it is held to the threshold. Other metrics count faults.
    wanted = threshold if metric == "answer_relevance" else 1
    weights = defaultdict(float, dict.fromkeys(ratio.denominator.split(" + "), wanted))
    for name in ratio.numerator.split(" + "):
        weights[name] -= 1
    return weights


def falls_short(counts: Tally, weights: Weights) -> bool:
    shortfall: float = sum(weight * getattr(counts, name) for name, weight in weights.items())
    return shortfall > LEAST_SHORTFALL

"""How often a cascade's interval for faithfulness covers its expert's rate.

Usage: python -m benchmarks.cascade_simulation [REPETITIONS]

An answer has four statements, correlated 0.3, and the expert supports 75% of them. Each possible pair of
judgements goes once through the product's own escalation, assembly and weighting; the runs then draw from those.
"""

import itertools
import sys

import numpy as np

from groundscore_core.llm.voting import escalation_chance
from groundscore_core.scoring.assemble import assemble
from groundscore_core.scoring.case import Judgement, Verdict
from groundscore_core.scoring.plan import plan_item
from groundscore_core.scoring.tally import tally
from groundscore_core.stats.intervals import pooled_ratio, unseen_variance
from groundscore_schemas.common import Label
from groundscore_schemas.items import Item, Source
from groundscore_schemas.runs import RunOptions

RATE, CORRELATION, STATEMENTS = 0.75, 0.3, 4
# Answers, share, and the screen's sensitivity and specificity.
SCENARIOS = [
    (2000, 0.2, 0.85, 0.75),
    (2000, 0.05, 0.85, 0.75),
    (200, 0.2, 0.85, 0.75),
    (50, 0.2, 0.85, 0.75),
    (2000, 0.2, 0.97, 0.95),
    (200, 0.2, 0.97, 0.95),
    (2000, 0.2, 0.95, 0.4),
    (200, 0.2, 0.95, 0.4),
    (50, 0.1, 0.95, 0.4),
    (200, 0.02, 0.95, 0.4),
    (50, 0.1, 0.97, 0.95),
]


def _verdicts(supported):
    return [Verdict(Label.SUPPORTED if at < supported else Label.NOT_SUPPORTED) for at in range(STATEMENTS)]


def _tables(share):
    """By how many statements each judge supports: the chance of escalation, and the numerator without it and with."""
    answer = "The sea is calm. The wind is low. The boat is full. The crew is tired."
    plan = plan_item(Item("1", answer, [Source("1", "A report.")]), RunOptions())
    chances, numerators = np.zeros(STATEMENTS + 1), np.zeros((STATEMENTS + 1, STATEMENTS + 1, 2))
    for f, g in itertools.product(range(STATEMENTS + 1), repeat=2):
        chance = chances[f] = escalation_chance(_verdicts(f), share)
        outcomes = Judgement(_verdicts(f), [], chance), Judgement(_verdicts(g), [], chance, _verdicts(f))
        numerators[f, g] = [tally(assemble(plan, 0, outcome)).faithful for outcome in outcomes]
    return chances, numerators


def simulate(answers, share, sensitivity, specificity, repetitions, seed=0):
    random = np.random.default_rng(seed)
    chances, numerators = _tables(share)
    size, rows = 1 / CORRELATION - 1, []
    for _ in range(repetitions):
        g = random.binomial(STATEMENTS, random.beta(RATE * size, (1 - RATE) * size, answers))
        f = random.binomial(g, sensitivity) + random.binomial(STATEMENTS - g, 1 - specificity)
        escalated = random.random(answers) < chances[f]
        unseen = unseen_variance((1 / chances[f] - 1).sum(), escalated[chances[f] < 1].sum())
        counts = numerators[f, g, escalated.astype(int)]
        metric = pooled_ratio(counts, np.full(answers, STATEMENTS), added_variance=unseen)
        unweighted = np.where(escalated, g, f).mean() / STATEMENTS
        rows.append((metric.low <= RATE <= metric.high, metric.value, unweighted, escalated.mean()))
    return dict(zip(("coverage", "estimate", "unweighted", "escalated"), np.mean(rows, axis=0), strict=True))


if __name__ == "__main__":
    print("answers share sensitivity specificity")
    for scenario in SCENARIOS:
        found = simulate(*scenario, repetitions=int(sys.argv[1]) if len(sys.argv) > 1 else 4000)
        print(*scenario, *(f"{name}={value:.3f}" for name, value in found.items()))

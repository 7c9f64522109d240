"""How often a cascade's interval for faithfulness covers its expert's rate, with invented judges.

Usage: python -m benchmarks.statistics.cascade_simulation [REPETITIONS]

An answer has four statements, correlated 0.3. The screen sees a noisy score of each, and gives the exact probability
that follows from it, or one whose odds are raised to the power `boldness`. Without a boldness it gives only labels.
"""

import sys

import numpy as np
from scipy.special import expit, logit

from benchmarks.statistics.cascade_replay import outcomes, replay
from groundscore_core.scoring.case import Verdict
from groundscore_core.scoring.plan import plan_item
from groundscore_schemas.common import Label
from groundscore_schemas.items import Item, Source
from groundscore_schemas.runs import RunOptions

CORRELATION, STATEMENTS = 0.3, 4
# Answers, share, the expert's rate, how far apart the screen's scores of good and bad statements lie, and boldness.
SCENARIOS = [
    (2000, 0.2, 0.9, 2, 1),
    (200, 0.2, 0.9, 2, 1),
    (50, 0.2, 0.9, 2, 1),
    (200, 0.2, 0.9, 2, 3),
    (200, 0.2, 0.9, 2, 0.5),
    (200, 0.2, 0.75, 1, 1),
    (200, 0.02, 0.9, 2, 3),
    (2000, 0.2, 0.75, 2, None),
    (200, 0.2, 0.75, 2, None),
    (200, 0.02, 0.75, 1.3, None),
    (200, 0.02, 0.75, 1, None),
]


def _verdict(is_supported, probability=None):
    return Verdict(Label.SUPPORTED if is_supported else Label.NOT_SUPPORTED, probability=probability)


def simulate(answers, share, rate, separation, boldness, repetitions, pool_size=4000):
    random, size = np.random.default_rng(0), 1 / CORRELATION - 1
    answer = "The sea is calm. The wind is low. The boat is full. The crew is tired."
    plan = plan_item(Item("1", answer, [Source("1", "A report.")]), RunOptions())
    good = random.random((pool_size, STATEMENTS)) < random.beta(rate * size, (1 - rate) * size, (pool_size, 1))
    log_odds = logit(rate) + separation * random.normal(separation * (good - 0.5))
    pool = []
    for truths, odds in zip(good, log_odds, strict=True):
        screen = [_verdict(each >= 0, boldness and float(expit(boldness * each))) for each in odds]
        pool.append(outcomes(plan, screen, list(map(_verdict, truths)), share, "unsure"))
    return replay(pool, np.ones(pool_size), answers, repetitions)


if __name__ == "__main__":
    print("answers share rate separation boldness")
    for scenario in SCENARIOS:
        found = simulate(*scenario, repetitions=int(sys.argv[1]) if len(sys.argv) > 1 else 4000)
        print(*scenario, *(f"{name}={value:.3f}" for name, value in found.items()))

"""How often corrected 95% intervals hold the truth, and how wide they are beside people's labels alone.

python -m benchmarks.statistics.correction_coverage [--repetitions 4000]
"""

import argparse
from dataclasses import dataclass

import numpy as np

from groundscore_core.stats.intervals import pooled_ratio
from groundscore_core.stats.ppi import Stratum, corrected_metric, estimate_ratio

ANSWERS = 2000
CORRELATION = 0.3


@dataclass(frozen=True)
class World:
    """An answer of k pairs has a support rate around `rate - fall * (k - 1)`."""

    lengths: tuple[int, ...] = (4,)
    rate: float = 0.75
    fall: float = 0.0
    sensitivity: float = 0.85
    specificity: float = 0.75
    strata: int = 1

    @property
    def truth(self):
        return np.average(self.rate - self.fall * (np.array(self.lengths) - 1), weights=self.lengths)

    def draw(self, rng):
        pairs = rng.choice(self.lengths, ANSWERS)
        mean, strength = self.rate - self.fall * (pairs - 1), 1 / CORRELATION - 1
        human = rng.binomial(pairs, rng.beta(mean * strength, (1 - mean) * strength))
        judged = rng.binomial(human, self.sensitivity) + rng.binomial(pairs - human, 1 - self.specificity)
        return np.column_stack([human, pairs]).astype(float), np.column_stack([judged, pairs]).astype(float)


UNEVEN = {"lengths": tuple(range(1, 13)), "rate": 0.9, "fall": 0.03}
WORLDS = {
    "4 pairs an answer": World(),
    "1 to 12 pairs, longer ones worse": World(**UNEVEN),
    "the same, in 4 strata": World(**UNEVEN, strata=4),
    "the same, in 12 strata": World(**UNEVEN, strata=12),
    "a judge no better than chance": World(sensitivity=0.7, specificity=0.3),
    "1 pair, a judge that is 98% right": World(lengths=(1,), sensitivity=0.98, specificity=0.98),
    "a true rate of 0.95": World(rate=0.95),
}


def intervals(human, judged, groups, labelled):
    """The three intervals of one run whose answers are in random order."""
    strata = []
    for group in np.unique(groups):
        members = np.flatnonzero(groups == group)
        chosen, others = np.split(members, [max(2, round(labelled * len(members) / len(groups)))])
        strata.append(Stratum(human[chosen], judged[chosen], judged[others]))
    return {
        "judge only": pooled_ratio(*judged.T),
        "labels alone": pooled_ratio(*human[:labelled].T),
        "corrected": corrected_metric(estimate_ratio(strata)),
    }


def summarise(trials, truth):
    """Coverage, mean width and bias by method."""
    return {
        method: (
            np.mean([trial[method].low <= truth <= trial[method].high for trial in trials]),
            np.mean([trial[method].high - trial[method].low for trial in trials]),
            np.mean([trial[method].value for trial in trials]) - truth,
        )
        for method in trials[0]
    }


def simulate(world, labelled, repetitions, seed=0):
    rng = np.random.default_rng(seed)
    trials = []
    for _ in range(repetitions):
        human, judged = world.draw(rng)
        groups = (human[:, 1] - 1) * world.strata // max(world.lengths)
        trials.append(intervals(human, judged, groups, labelled))
    return summarise(trials, world.truth)


def show(name, labelled, results):
    figures = ", ".join(f"{method} {held:.1%} / {100 * width:.1f}" for method, (held, width, _) in results.items())
    narrower = 1 - results["corrected"][1] / results["labels alone"][1]
    bias = results["corrected"][2]
    print(f"{name}, {labelled} labelled: {figures}, {narrower:.0%} narrower, bias {100 * bias:+.2f} points")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repetitions", type=int, default=4000)
    repetitions = parser.parse_args().repetitions
    for name, world in WORLDS.items():
        for labelled in (30, 50, 150):
            show(name, labelled, simulate(world, labelled, repetitions))

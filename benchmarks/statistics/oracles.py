"""Compares PPI++ with ppi-python and ordinal alpha with the krippendorff package, on random data.

pip install ppi-python krippendorff
python -m benchmarks.statistics.oracles
"""

import krippendorff
import numpy as np
from ppi_py import ppi_mean_ci, ppi_mean_pointestimate

from groundscore_core.stats.agreement import ordinal_alpha
from groundscore_core.stats.ppi import Stratum, corrected_metric, estimate_ratio

TRIALS = 200
Z = 1.959964


def one_pair_each(labels):
    return np.column_stack([labels, np.ones(len(labels))])


def compare_ppi(rng, labelled):
    human = rng.random(labelled + 2000) < rng.uniform(0.4, 0.85)
    judged = (human ^ (rng.random(len(human)) < rng.uniform(0.1, 0.4))).astype(float)
    arrays = human[:labelled].astype(float), judged[:labelled], judged[labelled:]
    ours = estimate_ratio([Stratum(*map(one_pair_each, arrays))])
    metric = corrected_metric(ours)
    low, high = np.ravel(ppi_mean_ci(*arrays, alpha=0.05))
    return (
        abs(ours.value - ppi_mean_pointestimate(*arrays).item()),
        abs(ours.variance**0.5 / ((high - low) / 2 / Z) - 1),
        max(abs(metric.low - low), abs(metric.high - high)),
    )


def compare_alpha(rng):
    labels = np.where(rng.random((4, 60)) < 0.6, rng.integers(0, 3, 60), rng.integers(0, 3, (4, 60))).astype(float)
    labels[rng.random(labels.shape) < 0.3] = np.nan
    votes = np.column_stack([(labels == label).sum(axis=0) for label in range(3)])
    return abs(ordinal_alpha(votes) - krippendorff.alpha(labels, level_of_measurement="ordinal"))


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    for labelled in (50, 150, 1000):
        estimate, error, ends = np.max([compare_ppi(rng, labelled) for _ in range(TRIALS)], axis=0)
        gaps = f"estimate {estimate:.1e}, standard error {error:.1%}, interval ends {ends:.4f}"
        print(f"PPI++, {labelled} labelled, largest gaps: {gaps}")
    print(f"Ordinal alpha, largest gap: {max(compare_alpha(rng) for _ in range(TRIALS)):.1e}")

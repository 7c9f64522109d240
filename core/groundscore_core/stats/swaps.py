"""An exact test of paired answers, for several measures at once.

If two runs are alike, each question's two answers might as well have come the other way round, which turns the sign of
its loss on every measure. The test asks how many such swaps would look as bad as what was seen, on their worst measure
(the step-down maximum of Westfall and Young). So measures that move together share one chance of a false finding, and
one that hardly moved takes none of it.
"""

import hashlib
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from groundscore_core.stats.paired import Vector

# Every swap is tried where there are no more than this many. Beyond that, a fixed sample of them is.
_SWAPS = 4_096
# More changed questions than this are swapped in groups, which keeps the test exact and bounds its cost.
_GROUPS = 256
# Counts are stored in single precision.
NOISE = 1e-6


class Losses(NamedTuple):
    """What one measure lost on each of some questions, given by their numbers. A gain is a negative loss."""

    questions: NDArray[np.intp]
    amounts: Vector

    def without_noise(self) -> "Losses":
        moved = np.abs(self.amounts) > NOISE
        return Losses(self.questions[moved], self.amounts[moved])


def chances_if_alike(measures: Sequence[Losses]) -> list[float]:
    """For each measure, the one-sided p-value of its total loss, adjusted for there being several."""
    moved = [each.without_noise() for each in measures]
    changed = np.unique(np.concatenate([each.questions for each in moved]))
    size = min(len(changed), _GROUPS)
    signs = _signs(size)
    grouped = [_grouped(each, changed, size) for each in moved]
    seen = np.array([each.sum() for each in grouped])

    chances, worst = np.ones(len(measures)), np.full(len(signs), -np.inf)
    weakest_first = np.argsort(seen)
    for index in weakest_first:
        worst = np.maximum(worst, signs @ grouped[index])
        chances[index] = np.mean(worst >= seen[index] - NOISE)
    # No measure is a finding unless every stronger one is.
    chances[weakest_first[::-1]] = np.maximum.accumulate(chances[weakest_first[::-1]])
    return [float(chance) for chance in chances]


def _grouped(losses: Losses, changed: NDArray[np.intp], size: int) -> Vector:
    """Each group's loss, scaled so that the total of every measure has a variance of 1 over the swaps."""
    sums = np.bincount(np.searchsorted(changed, losses.questions) % _GROUPS, losses.amounts, size)
    return sums / (float(np.linalg.norm(sums)) or 1.0)


def _signs(size: int) -> Vector:
    """A row for each swap, with -1 for each group that it swaps. The first row swaps none."""
    if 2**size > _SWAPS:
        return _sampled_signs()[:, :size]
    # Row n swaps the groups whose bits are set in n.
    swapped = (np.arange(2**size)[:, None] >> np.arange(size)) & 1
    return 1.0 - 2.0 * swapped


@cache
def _sampled_signs() -> Vector:
    """A fixed sample of swaps, made from a hash so that every machine and version of numpy decides alike."""
    stream = hashlib.shake_256(b"groundscore swaps").digest(_SWAPS * _GROUPS // 8)
    swapped = np.unpackbits(np.frombuffer(stream, dtype=np.uint8)).reshape(_SWAPS, _GROUPS)
    swapped[0] = 0
    return np.asfortranarray(1.0 - 2.0 * swapped, dtype=np.float64)

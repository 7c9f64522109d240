"""The difference between two runs' pooled ratios, clustered by question."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtr

from groundscore_core.stats.intervals import t_quantile

Vector = NDArray[np.float64]

POWER = 0.8


class PooledRatio(NamedTuple):
    """A pooled ratio. To first order its error is the sum of `influence`, which has one entry a question.

    `unseen` is the variance that a cascade's few draws may have failed to show.
    """

    value: float
    denominator: float
    influence: Vector
    unseen: float = 0.0


class RatioDifference(NamedTuple):
    """The change in a pooled ratio between two runs.

    `spread` is the variance that the questions show, and `step` what one count adds to the ratio.
    """

    value: float
    spread: float
    step: float
    questions: int
    unseen: float = 0.0

    @property
    def error(self) -> float:
        # Half a count each way (Agresti and Min 2005), so that a few like answers don't pass for certainty.
        return math.sqrt(self.spread + self.step**2 + self.unseen)

    @property
    def unmoved(self) -> bool:
        return abs(self.value) < 1e-12 and self.spread < 1e-20

    def bounds(self, confidence: float) -> tuple[float, float]:
        """The lower and the upper bound, each of which holds with this confidence by itself. It needs two questions."""
        half = t_quantile(confidence, self.questions - 1) * self.error
        return self.value - half, self.value + half

    def chance_if_equal(self) -> float:
        """The one-sided p-value of a difference this far from zero."""
        return float(stdtr(self.questions - 1, -abs(self.value) / self.error))

    def questions_to_resolve(self, gap: float, confidence: float) -> int:
        """How many questions it takes to detect a difference of `gap`.

        That is ((z_alpha + z_beta) sd / gap)^2, with the added count and draw, which fade as 1/n^2.
        """
        wanted = (gap / float(ndtri(confidence) + ndtri(POWER))) ** 2
        added = self.step**2 + self.unseen
        growth = (self.spread + math.sqrt(self.spread**2 + 4 * wanted * added)) / (2 * wanted)
        return math.ceil(growth * self.questions)


def ratio(numerators: Vector, denominators: Vector, added_variance: float = 0) -> PooledRatio | None:
    """The pooled ratio, or None if nothing is counted. `added_variance` is that of the numerators' sum."""
    total = float(denominators.sum())
    if total <= 0:
        return None
    value = float(numerators.sum()) / total
    return PooledRatio(value, total, (numerators - value * denominators) / total, added_variance / total**2)


def tail_ratio(
    numerators: Vector, denominators: Vector, worst_first: NDArray[np.intp], size: int
) -> PooledRatio | None:
    """The ratio over the first `size` entries of a ranking.

    Which entries make the tail is itself a matter of chance: each one in it displaces one at its edge.
    """
    tail, edge = worst_first[:size], worst_first[size // 2 : size + size // 2 + 1]
    inner = ratio(numerators[tail], denominators[tail])
    if inner is None:
        return None
    displaced = float((numerators[edge] - inner.value * denominators[edge]).mean()) / inner.denominator
    influence = np.zeros_like(numerators)
    influence[tail] = inner.influence - displaced
    return PooledRatio(inner.value, inner.denominator, influence - influence.mean())


def difference(before: PooledRatio, after: PooledRatio, questions: int, *, paired: bool) -> RatioDifference:
    """The change from `before` to `after`.

    `questions` counts those that bear on the ratio: of unpaired runs, in the smaller.
    """
    parts = [after.influence - before.influence] if paired else [after.influence, before.influence]
    spread = sum(float(np.square(part).sum()) for part in parts) * questions / max(1, questions - 1)
    step = 1 / min(before.denominator, after.denominator)
    return RatioDifference(after.value - before.value, spread, step, questions, before.unseen + after.unseen)


def holm(chances: Sequence[float]) -> list[float]:
    """P-values adjusted so that the chance of any false finding among them stays at the level they are held to."""
    adjusted, highest = [0.0] * len(chances), 0.0
    for rank, index in enumerate(sorted(range(len(chances)), key=chances.__getitem__)):
        highest = max(highest, min(1.0, chances[index] * (len(chances) - rank)))
        adjusted[index] = highest
    return adjusted

"""Finding the scale and shift under which the local judge's log-odds best predict a team's labels (Platt scaling)."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import exp, log

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import logit

from groundscore_core.fitting.parameters import ANY_LANGUAGE, Calibration
from groundscore_core.fitting.split import LEAST_OF_A_KIND, LEAST_PAIRS
from groundscore_core.gold.measure import distinct
from groundscore_schemas.common import Label
from groundscore_schemas.gold import GoldPair

# Standard deviations of normal priors on the scale's logarithm and on the shift. They keep a small fit near 1 and 0.
_PRIOR_WIDTHS = np.array([0.5, 1.0])
# Probabilities are stored to four places, so this is all that is known of one that reads 1.
_SUREST = 0.99995


def calibrate(
    pairs: Sequence[GoldPair], probabilities: Sequence[float | None], positions: Sequence[int]
) -> dict[str, Calibration]:
    """The calibrations by language, fitted to the pairs at `positions` alone.

    A language with enough of them gets numbers of its own.
    """
    # At a probability of 0 there is no evidence, or the model is as sure as can be, and no fit changes the verdict.
    usable = [at for at in distinct(pairs, positions) if probabilities[at]]

    def fit(chosen: list[int], prior: Calibration) -> Calibration:
        log_odds = logit(np.minimum(np.array([probabilities[at] for at in chosen], dtype=float), _SUREST))
        signs = np.array([1.0 if pairs[at].label is Label.SUPPORTED else -1.0 for at in chosen])
        return _most_likely(log_odds, signs, prior)

    by_language: dict[str, list[int]] = defaultdict(list)
    for at in usable:
        by_language[pairs[at].language].append(at)
    found = {ANY_LANGUAGE: fit(usable, Calibration())}
    for language, chosen in sorted(by_language.items()):
        kinds = Counter(pairs[at].label is Label.SUPPORTED for at in chosen)
        has_enough = len(chosen) >= LEAST_PAIRS and min(kinds[True], kinds[False]) >= LEAST_OF_A_KIND
        if has_enough and len(chosen) < len(usable):
            found[language] = fit(chosen, found[ANY_LANGUAGE])
    return found


def _most_likely(log_odds: NDArray[np.float64], signs: NDArray[np.float64], prior: Calibration) -> Calibration:
    """The calibration that is likeliest, given the labels and the prior.

    The scale is fitted as its logarithm, so no labels can turn the judge upside down.
    """
    centre = np.array([log(prior.scale), prior.shift])

    def loss(point: NDArray[np.float64]) -> float:
        misfit = np.logaddexp(0, -signs * (np.exp(point[0]) * log_odds + point[1])).sum()
        return float(misfit + (((point - centre) / _PRIOR_WIDTHS) ** 2).sum() / 2)

    log_scale, shift = minimize(loss, centre).x
    return Calibration(exp(log_scale), float(shift))

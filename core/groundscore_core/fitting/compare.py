"""Whether fitting helped, on the pairs that the fit never read."""

from collections.abc import Sequence

from groundscore_core.fitting.split import is_enough_for_a_half
from groundscore_core.gold.measure import differences, distinct, scores_at
from groundscore_schemas.fits import FitComparison, FitOutcome
from groundscore_schemas.gold import GoldPair
from groundscore_schemas.meta import Predictions

_SUMMARIES: dict[FitOutcome, str] = {
    "helped": "Fitting helped: {figures}.",
    "unclear": "Fitting may not have helped: {figures}, which could be chance. Label more pairs, and fit again.",
    "did_not_help": "Fitting did not help: {figures}. Keep using `local`.",
}


def compare_fit(pairs: Sequence[GoldPair], local: Predictions, fitted: Predictions) -> FitComparison | None:
    """The fitted judge against `local`, or None if too few pairs were judged by both.

    The fitted judge has no label for a pair that it was fitted on.
    """
    both = distinct(pairs, (at for at in range(len(pairs)) if local.labels[at] and fitted.labels[at]))
    if not is_enough_for_a_half(held_out := [pairs[at] for at in both]):
        return None
    gain = differences(held_out, [fitted.labels[at] for at in both], [local.labels[at] for at in both])["kappa"]
    before, after = scores_at(pairs, local, both), scores_at(pairs, fitted, both)
    outcome: FitOutcome = "did_not_help" if gain.value <= 0 else "helped" if (gain.low or 0) > 0 else "unclear"
    figures = f"on {len(both):,} held-out pairs, kappa went from {before.kappa.value:.3f} to {after.kappa.value:.3f}"
    return FitComparison(outcome, _SUMMARIES[outcome].format(figures=figures), before, after, gain)

"""How a panel and a cascade combine their judges."""

import hashlib
import math
from collections.abc import Sequence
from statistics import fmean, median_low

import msgspec

from groundscore_core.scoring.case import Case, Verdict
from groundscore_schemas.common import Label
from groundscore_schemas.judges import Escalate

_WORST_FIRST = [Label.NOT_SUPPORTED, Label.PARTIAL, Label.SUPPORTED]


def vote(verdicts: Sequence[Verdict]) -> Verdict:
    """The median label. A tie goes to the lower one, so SUPPORTED needs more than half of the votes."""
    votes = [verdict.label for verdict in verdicts]
    label = _WORST_FIRST[median_low(map(_WORST_FIRST.index, votes))]
    winners = [verdict for verdict in verdicts if verdict.label is label]
    evidence = next((winner.evidence for winner in winners if winner.evidence), [])
    reason = next((winner.reason for winner in winners if winner.reason), None)
    unsupported = next((winner.unsupported for winner in winners if winner.unsupported), [])
    contradicted = 2 * sum(winner.contradicted for winner in winners) > len(winners)
    return Verdict(label, evidence, reason=reason, votes=votes, contradicted=contradicted, unsupported=unsupported)


def escalation_chance(case: Case, screened: Sequence[Verdict], share: float, escalate: Escalate) -> float:
    """The chance that an answer goes to the expert. It goes whole: most of a call is the instructions and the sources.

    A draw buys the most precision when its chance follows the root of the expected squared error over the cost
    (Neyman's allocation). Both grow with the statements, which leaves the root of their mean doubt. Any chance above 0
    keeps the totals unbiased, so a screen with bad probabilities only widens the intervals.
    """
    if escalate == "unsure" and (doubts := _doubts(case, screened)):
        return max(share, round(math.sqrt(fmean(doubts)), 4))
    # An answer is flagged if any verdict on it is short of SUPPORTED, or was disputed.
    labels = {label for verdict in screened for label in verdict.votes or [verdict.label]}
    return share if labels <= {Label.SUPPORTED} else 1.0


def _doubts(case: Case, screened: Sequence[Verdict]) -> list[float]:
    """For each claim, the chance that its least sure verdict is wrong. Empty if the screen gives no probabilities."""
    doubts: dict[int, float] = {}
    for check, verdict in zip(case.checks, screened, strict=True):
        if verdict.probability is None:
            return []
        doubt = 1 - verdict.probability if verdict.label is Label.SUPPORTED else verdict.probability
        doubts[check.claim] = max(doubt, doubts.get(check.claim, 0.0))
    return list(doubts.values())


def draw(seed: str, case: Case) -> float:
    """A number that is uniform on [0, 1), to compare with the chance of escalation.

    It is the same whenever this judge meets this case, so that a rerun escalates the same ones.
    """
    digest = hashlib.sha256(seed.encode() + msgspec.json.encode(case)).digest()
    return int.from_bytes(digest[:6]) / 2**48

"""Reading a decision model's answers. It gives probabilities and no words, so evidence is found by passage search."""

from typing import Annotated

import msgspec

from groundscore_core.entailment.judge import CONTRADICTED, NOT_STATED, PARTLY_STATED
from groundscore_core.llm.layout import CasePart
from groundscore_core.llm.prompt import ReplyLabel
from groundscore_core.overlap.context import claims_in_context
from groundscore_core.overlap.index import cover
from groundscore_core.scoring.case import Case, Verdict
from groundscore_schemas.common import Label

_MOST_SENTENCES = 3
_ROUNDING = 0.05


class _Probability(msgspec.Struct):
    value: ReplyLabel
    probability: Annotated[float, msgspec.Meta(ge=0, le=1)]


class _Answer(msgspec.Struct):
    probabilities: list[_Probability]


_DECODER = msgspec.json.Decoder(list[_Answer])


def read_decisions(part: CasePart, content: str) -> dict[int, Verdict]:
    """The verdicts by the position of their check. Raises ValueError unless every question is answered."""
    positions = [at for checks in part.checks.values() for at in checks.values()]
    return {at: _verdict(answer) for at, answer in zip(positions, _DECODER.decode(content), strict=True)}


def with_evidence(case: Case, verdicts: list[Verdict]) -> list[Verdict]:
    """The verdicts, with the sentences that hold most of each claim's terms as their evidence.

    A verdict that the texts say nothing of the claim gets none.
    """
    claims, index = claims_in_context(case)
    found = []
    for check, verdict in zip(case.checks, verdicts, strict=True):
        claim, held = claims[check.claim], dict[int, int]()
        if verdict.label is not Label.NOT_SUPPORTED or verdict.contradicted:
            for text in check.texts:
                held |= index.distinct_hits(claim, text).sentences
        evidence = index.evidence(cover(held, claim.all, _MOST_SENTENCES))
        found.append(msgspec.structs.replace(verdict, evidence=evidence))
    return found


def _verdict(answer: _Answer) -> Verdict:
    """The verdict that the probabilities give.

    SUPPORTED must be likelier than all the rest together, so that the label agrees with the probability.
    """
    given = {each.value: each.probability for each in answer.probabilities}
    if abs(sum(given.values()) - 1) > _ROUNDING:
        raise ValueError("The probabilities of a question do not add up to 1")
    supported, partial = given.get("supported", 0.0), given.get("partial", 0.0)
    absent, contradicted = given.get("unsupported", 0.0), given.get("contradicted", 0.0)
    if supported > 0.5:
        return Verdict(Label.SUPPORTED, probability=supported)
    if partial > absent + contradicted:
        return Verdict(Label.PARTIAL, probability=supported, reason=PARTLY_STATED)
    reason = CONTRADICTED if contradicted > absent else NOT_STATED
    return Verdict(Label.NOT_SUPPORTED, probability=supported, reason=reason, contradicted=contradicted > absent)

"""The parts of a statement that can be true or false apart."""

import re
from itertools import pairwise

from groundscore_core.overlap.index import ClaimTerms
from groundscore_core.overlap.terms import terms_of

_JOINT = re.compile(
    r"[;；，]|,(?![0-9])|(?= (?:and|but|while|whereas|because|although|which|so that|as well as|due to)\b)"
    r"|(?=并且|而且|以及|但是|并(?![非不未没列购]))"
)


def clause_spans(text: str) -> list[tuple[int, int]]:
    """The spans of a claim's clauses, which cover it. A piece without a term of its own stays with the next."""
    cuts = [0]
    for joint in _JOINT.finditer(text):
        if terms_of(text[max(cuts[-1], joint.end() - 100) : joint.end()]) and terms_of(text[joint.end() :][:100]):
            cuts.append(joint.end())
    return list(pairwise([*cuts, len(text)]))


def has_unfound_clause(claim: ClaimTerms, found: int) -> bool:
    """Whether a whole clause of some length has no term among the `found` bits."""
    least = 5 if claim.chinese else 3
    if (claim.all & ~found).bit_count() < least:
        return False
    clauses = (set(terms_of(claim.text[start:end])) for start, end in clause_spans(claim.text))
    return any(len(terms) >= least and not any(claim.bits.get(t, 0) & found for t in terms) for terms in clauses)

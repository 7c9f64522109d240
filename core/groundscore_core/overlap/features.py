"""How far some texts overlap with a claim, as a few numbers."""

from itertools import pairwise
from math import log1p
from typing import NamedTuple

from groundscore_core.overlap.index import ClaimTerms, Hits, Index, cover
from groundscore_core.overlap.quantities import other_quantity, rounded_numbers
from groundscore_core.overlap.terms import NOT


class Features(NamedTuple):
    """What the `rule` judge's model is given. Shares are of the claim's terms, by weight."""

    in_best_sentence: float = 0.0
    in_evidence: float = 0.0
    words_in_evidence: float = 0.0
    in_order: float = 0.0
    missing_terms: float = 0.0
    missing_number: float = 0.0
    missing_name: float = 0.0


class Overlap(NamedTuple):
    """What some texts hold of a claim.

    `sentences` are the evidence, best first, and `found` the claim's bits that their texts hold anywhere.
    """

    sentences: list[int]
    features: Features
    found: int = 0
    other_quantity: bool = False
    other_polarity: bool = False


def measure(index: Index, claim: ClaimTerms, hits: dict[int, Hits]) -> Overlap:
    """The overlap of a claim with the texts in `hits`.

    Only the texts that give evidence count, or enough unrelated sources would hold every word of any claim.
    """
    held: dict[int, int] = {}
    for found in hits.values():
        held.update(found.sentences)
    weight = claim.all.bit_count()
    picked = cover(held, claim.all, max(4, weight // 16))
    if not picked:
        return Overlap([], Features(missing_terms=log1p(weight)))
    terms = [index.terms(at) for at in picked]
    in_best = held[picked[0]] | hits[index.sentences[picked[0]].text].title
    in_evidence = in_texts = 0
    pairs: set[tuple[str, str]] = set()
    for at, own_terms in zip(picked, terms, strict=True):
        own = hits[index.sentences[at].text]
        in_evidence |= held[at] | own.title
        in_texts |= own.anywhere
        if held[at].bit_count() > 1:
            pairs |= claim.pairs.intersection(pairwise(own_terms))
    conflict = False
    if claim.numbers:
        if missing := claim.numbers & ~in_evidence:
            in_evidence |= rounded_numbers(claim, missing, terms)
            in_texts |= in_evidence
        share = _share(in_best, claim.all & ~claim.numbers)
        # In a record the word after a number is the next field's name, not its unit.
        settled = index.is_record(picked[0]) and not claim.numbers & ~held[picked[0]]
        conflict = share >= 0.5 and not settled and other_quantity(claim, claim.numbers & ~in_texts, terms[0], share)
    words = (claim.all & ~claim.names & ~claim.numbers) or claim.all
    features = Features(
        in_best.bit_count() / weight,
        in_evidence.bit_count() / weight,
        _share(in_evidence, words),
        len(pairs) / len(claim.pairs) if claim.pairs else 1.0,
        log1p(weight - in_evidence.bit_count()),
        bool(claim.numbers & ~in_texts),
        bool(claim.names & ~in_texts),
    )
    return Overlap(picked, features, in_texts, conflict, _other_polarity(claim, terms[0], in_best, in_evidence))


def _share(held: int, wanted: int) -> float:
    return (held & wanted).bit_count() / wanted.bit_count() if wanted else 1.0


def _other_polarity(claim: ClaimTerms, sentence: list[str], in_best: int, in_evidence: int) -> bool:
    """Whether the sentence says nearly what the claim says, but one denies a term that the other affirms."""
    negation = claim.bits.get(NOT, 0)
    if negation & in_evidence or _share(in_best, claim.all & ~negation) < 0.75:
        return False
    denying, affirming = (claim.terms, sentence) if negation else (sentence, claim.terms)
    denied = {term for word, term in pairwise(denying) if word == NOT}
    return any(term in affirming and denying.count(term) == 1 for term in denied)

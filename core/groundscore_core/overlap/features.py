"""How far some texts overlap with a claim, as a few numbers."""

from itertools import pairwise
from math import log1p
from typing import NamedTuple

from groundscore_core.overlap.index import Hits, Index, Query, cover
from groundscore_core.overlap.numbers import is_number
from groundscore_core.overlap.terms import NOT

_MOST_SENTENCES = 4


class Features(NamedTuple):
    """Shares are of the claim's terms by weight."""

    in_best_sentence: float
    in_evidence: float
    in_texts: float
    in_order: float
    missing_terms: float
    missing_number: float
    missing_name: float
    length: float


class Overlap(NamedTuple):
    sentences: list[int]
    features: Features
    other_number: bool
    other_polarity: bool


NO_OVERLAP = Overlap([], Features(0, 0, 0, 0, 0, 0, 0, 0), other_number=False, other_polarity=False)


def measure(index: Index, query: Query, hits: dict[int, Hits]) -> Overlap:
    """Only the texts that give evidence count, or enough unrelated sources would hold every word of any claim."""
    held: dict[int, int] = {}
    for found in hits.values():
        held.update(found.sentences)
    picked = cover(held, query.all, _MOST_SENTENCES)
    if not picked:
        return NO_OVERLAP
    best = index.sentences[picked[0]]
    in_best = held[picked[0]] | hits[best.text].title
    in_evidence = in_texts = 0
    pairs: set[tuple[str, str]] = set()
    for at in picked:
        sentence = index.sentences[at]
        in_evidence |= held[at] | hits[sentence.text].title
        in_texts |= hits[sentence.text].anywhere
        pairs |= query.pairs.intersection(pairwise(sentence.terms))
    weight = query.all.bit_count()
    features = Features(
        in_best.bit_count() / weight,
        in_evidence.bit_count() / weight,
        in_texts.bit_count() / weight,
        len(pairs) / len(query.pairs) if query.pairs else 1.0,
        log1p(weight - in_texts.bit_count()),
        bool(query.numbers & ~in_texts),
        bool(query.names & ~in_texts),
        log1p(weight),
    )
    other_number = bool(query.numbers & ~in_texts) and any(is_number(t) and t not in query.bits for t in best.terms)
    return Overlap(picked, features, other_number, _other_polarity(query, best.terms, in_best))


def _other_polarity(query: Query, sentence: list[str], in_best: int) -> bool:
    """The sentence says nearly what the claim says, but only one of the two has a "not"."""
    if query.negated == (NOT in sentence):
        return False
    rest = query.all & ~query.bits.get(NOT, 0)
    return (in_best & rest).bit_count() >= 0.75 * rest.bit_count() and len(sentence) <= 1.5 * len(query.terms) + 3

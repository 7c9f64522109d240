"""How the `rule` judge reads a claim with its headings, lead-in and question."""

import re
from itertools import pairwise

from groundscore_core.overlap.index import ClaimTerms, Hits, Index
from groundscore_core.overlap.numbers import is_number
from groundscore_core.overlap.terms import NOT, terms_of
from groundscore_core.scoring.case import Case, Claim

_PART_BREAK = re.compile(r"[;，；]|, | (?:and|but|while|whereas) ")
_FRAGMENT_TERMS = 4
_LONGEST_QUESTION = 300
_MOST_OF_THE_SUBJECT = 0.6


def claims_in_context(case: Case) -> tuple[list[ClaimTerms], Index]:
    """Each claim with those terms of its context that the texts have, since "Here is an overview" is in no source."""
    claims = [ClaimTerms(claim.text) for claim in case.claims]
    leads = [_lead(case, claim, terms) for claim, terms in zip(case.claims, claims, strict=True)]
    lookups = {lead: ClaimTerms(lead) for lead in leads if lead}
    index = Index(case.texts, [*claims, *lookups.values()])
    known = {lead: _terms_found(index, lookup) for lead, lookup in lookups.items()}
    for at, (claim, lead) in enumerate(zip(case.claims, leads, strict=True)):
        if lead:
            own = claims[at].terms
            # The "not" of "Not covered:" denies the fragments under it, but not whole sentences.
            denies = len(own) <= _FRAGMENT_TERMS and NOT not in own
            claims[at] = with_lead = ClaimTerms(claim.text, [term for term in known[lead] if denies or term != NOT])
            if not claim.context:
                # It is a bare reply, so the words that the question lacks are what it gives as the answer.
                with_lead.values |= sum(with_lead.bits[term] for term in set(own) - {NOT} - set(known[lead]))
    return claims, index


def value_of_something_else(index: Index, claim: ClaimTerms, hits: dict[int, Hits]) -> int | None:
    """The sentence about the claim's subject, if it lacks the claim's values and those are said of something else."""
    subject = claim.all & ~claim.values
    if not (claim.values and subject):
        return None
    held = {at: bits | found.title for found in hits.values() for at, bits in found.sentences.items()}
    about = max(held, key=lambda at: ((held[at] & subject).bit_count(), bool(held[at] & claim.values)))
    weight = (held[about] & subject).bit_count()
    if weight < _MOST_OF_THE_SUBJECT * subject.bit_count():
        return None
    if held[about] & claim.values:
        return about if _in_another_part(index, about, claim) else None
    if claim.values == claim.numbers and not any(map(is_number, index.terms(about))):
        return None
    # The sentence with the value may go on about the same subject, and then it says something that the other doesn't.
    with_values = [bits & subject & ~_units(claim) for bits in held.values() if bits & claim.values]
    return about if with_values and not any(bits & ~held[about] for bits in with_values) else None


def _in_another_part(index: Index, at: int, claim: ClaimTerms) -> bool:
    """Whether, in one sentence or row, one clause or cell has the subject and a parallel one has the value."""
    if claim.values != claim.numbers or not any(is_number(term) and term not in claim.bits for term in index.terms(at)):
        return False
    # `own` are the parts with the claim's value: what each holds of the subject, and whether it names something else.
    # `rivals` are the bits of the parts with other numbers.
    own, rivals = [], []
    for part in _PART_BREAK.split(index.read(at)):
        terms = set(terms_of(part))
        bits = sum(claim.bits.get(term, 0) for term in terms)
        if bits & claim.values:
            own.append((bits & ~claim.values, any(term not in claim.bits and not is_number(term) for term in terms)))
        elif any(map(is_number, terms)):
            rivals.append(bits)

    def outdoes(rival: int, subject: int) -> bool:
        has_more_of_the_subject = rival & subject == subject and rival != subject
        return has_more_of_the_subject and (index.is_record(at) or bool(subject & ~_units(claim)))

    return bool(own) and all(
        names_another and any(outdoes(rival, bits) for rival in rivals) for bits, names_another in own
    )


def _units(claim: ClaimTerms) -> int:
    """The bits of the terms that follow the claim's numbers."""
    return sum({claim.bits.get(after, 0) for term, after in pairwise(claim.terms) if is_number(term)})


def _lead(case: Case, claim: Claim, own: ClaimTerms) -> str:
    """The words that a claim goes on from: its context, or the question if it is a bare reply."""
    if claim.context:
        return " ".join(claim.context[-2:])
    is_reply = claim is case.claims[0] and len(own.terms) < _FRAGMENT_TERMS and len(claim.text.split()) <= 3
    return (case.question or "")[-_LONGEST_QUESTION:] if is_reply else ""


def _terms_found(index: Index, lookup: ClaimTerms) -> list[str]:
    found = 0
    for text in range(len(index.texts)):
        found |= index.distinct_hits(lookup, text).anywhere
    return [term for term in lookup.terms if term == NOT or (lookup.bits.get(term, 0) & found and not is_number(term))]

"""The `rule` judge: overlap, with checks of numbers and negation."""

from groundscore_core.overlap.clauses import has_unfound_clause
from groundscore_core.overlap.context import claims_in_context, value_of_something_else
from groundscore_core.overlap.features import Overlap, measure
from groundscore_core.overlap.fitted import RULE
from groundscore_core.overlap.index import ClaimTerms, Hits, Index
from groundscore_core.overlap.logistic import Fit
from groundscore_core.scoring.case import Case, Verdict
from groundscore_schemas.common import Label

OVERRULED = 0.1
DOUBTED = 0.45
OTHER_QUANTITY = "The closest passage gives a different number or unit."
OTHER_POLARITY = "Only one of the statement and the passage is negated."
OTHER_SUBJECT = "The text gives this value for something else."


def judge_by_overlap(case: Case, fits: dict[str, Fit] = RULE) -> list[Verdict]:
    claims, index = claims_in_context(case)
    supported: list[list[tuple[tuple[int, ...], Verdict]]] = [[] for _ in claims]
    alone: dict[tuple[int, int], Verdict] = {}

    def decide(claim: int, texts: tuple[int, ...]) -> Verdict:
        for some, verdict in supported[claim]:  # What some texts support, more do, on the same evidence.
            if set(some).issubset(texts):
                return verdict
        terms = claims[claim]
        hits = {text: index.distinct_hits(terms, text) for text in texts}
        fullest = max(texts, key=lambda text: hits[text].anywhere.bit_count())
        verdict = alone.get((claim, fullest)) or _verdict(index, terms, {fullest: hits[fullest]}, fits)
        alone[claim, fullest] = verdict
        if len(texts) > 1 and verdict.label is not Label.SUPPORTED:
            verdict = _verdict(index, terms, hits, fits)
        if verdict.label is Label.SUPPORTED:
            supported[claim].append((texts, verdict))
        return verdict

    fewest_first = sorted(case.checks, key=lambda check: len(check.texts))
    verdicts = {check: decide(check.claim, check.texts) for check in fewest_first}
    return [verdicts[check] for check in case.checks]


def _verdict(index: Index, claim: ClaimTerms, hits: dict[int, Hits], fits: dict[str, Fit]) -> Verdict:
    overlap = measure(index, claim, hits)
    label, probability, reason = _label(claim, overlap, fits["zh" if claim.chinese else "en"])
    shown = overlap.sentences
    if label is Label.NOT_SUPPORTED:
        shown = shown[:1] if reason else []  # Only a contradiction has evidence.
    if label is Label.SUPPORTED and (rival := value_of_something_else(index, claim, hits)) is not None:
        label, probability, reason, shown = Label.NOT_SUPPORTED, OVERRULED, OTHER_SUBJECT, [rival]
    contradicted = reason in (OTHER_QUANTITY, OTHER_POLARITY, OTHER_SUBJECT)
    return Verdict(label, index.evidence(shown), round(probability, 4), reason, contradicted=contradicted)


def _label(claim: ClaimTerms, overlap: Overlap, fit: Fit) -> tuple[Label, float, str | None]:
    if not overlap.sentences:
        return Label.NOT_SUPPORTED, 0.0, None
    probability = fit.supported(overlap.features)
    if overlap.other_quantity:
        return Label.NOT_SUPPORTED, min(probability, OVERRULED), OTHER_QUANTITY
    if overlap.other_polarity:
        return Label.NOT_SUPPORTED, min(probability, OVERRULED), OTHER_POLARITY
    if overlap.features.in_evidence < 0.5:  # The fit would pass a very short claim on a word or two.
        probability = min(probability, DOUBTED)
    if probability >= 0.5 and has_unfound_clause(claim, overlap.found):
        return Label.PARTIAL, DOUBTED, "One of the statement's clauses is not in the text."
    if probability >= 0.5:
        return Label.SUPPORTED, probability, None
    partial = overlap.features.in_evidence >= 0.35 and fit.partial(overlap.features) >= 0.5
    return Label.PARTIAL if partial else Label.NOT_SUPPORTED, probability, None

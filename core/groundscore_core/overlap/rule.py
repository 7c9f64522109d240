"""The `rule` judge: overlap, with checks of numbers and negation."""

from groundscore_core.overlap.clauses import has_unfound_clause
from groundscore_core.overlap.features import Overlap, measure
from groundscore_core.overlap.fitted import RULE
from groundscore_core.overlap.index import Hits, Index, Query
from groundscore_core.overlap.logistic import Fit
from groundscore_core.scoring.case import Case, Verdict
from groundscore_schemas.common import Label

OVERRULED = 0.1
DOUBTED = 0.45
OTHER_QUANTITY = "The closest passage gives a different number or unit."


def judge_by_overlap(case: Case, fits: dict[str, Fit] = RULE) -> list[Verdict]:
    queries = [Query(claim.text) for claim in case.claims]
    index = Index(case.texts, queries)
    hits: dict[tuple[int, int], Hits] = {}
    verdicts: dict[tuple[int, tuple[int, ...]], Verdict] = {}

    def decide(claim: int, texts: tuple[int, ...]) -> Verdict:
        if (claim, texts) in verdicts:
            return verdicts[claim, texts]
        query = queries[claim]
        for text in texts:
            if (claim, text) not in hits:
                hits[claim, text] = index.hits(query, text)
        found = {text: hits[claim, text] for text in texts}
        verdict = None
        if len(texts) > 1:  # What one text supports alone, they support together, and that text is the evidence.
            verdict = decide(claim, (max(texts, key=lambda text: found[text].anywhere.bit_count()),))
        if verdict is None or verdict.label is not Label.SUPPORTED:
            overlap = measure(index, query, found)
            label, probability, reason = _label(query, overlap, fits["zh" if query.chinese else "en"])
            shown = overlap.sentences if label is not Label.NOT_SUPPORTED else overlap.sentences[: bool(reason)]
            verdict = Verdict(label, index.evidence(shown), round(probability, 4), reason)
        verdicts[claim, texts] = verdict
        return verdict

    return [decide(check.claim, check.texts) for check in case.checks]


def _label(query: Query, overlap: Overlap, fit: Fit) -> tuple[Label, float, str | None]:
    if not overlap.sentences:
        return Label.NOT_SUPPORTED, 0.0, None
    probability = fit.supported(overlap.features)
    if overlap.other_quantity:
        return Label.NOT_SUPPORTED, min(probability, OVERRULED), OTHER_QUANTITY
    if overlap.other_polarity:
        return Label.NOT_SUPPORTED, min(probability, OVERRULED), "Only one of the statement and the passage is negated."
    if overlap.features.in_evidence < 0.5:  # The fit would pass a very short claim on a word or two.
        probability = min(probability, DOUBTED)
    if probability >= 0.5 and has_unfound_clause(query, overlap.found):
        return Label.PARTIAL, DOUBTED, "One of the statement's clauses is not in the text."
    if probability >= 0.5:
        return Label.SUPPORTED, probability, None
    partial = overlap.features.in_evidence >= 0.35 and fit.partial(overlap.features) >= 0.5
    return Label.PARTIAL if partial else Label.NOT_SUPPORTED, probability, None

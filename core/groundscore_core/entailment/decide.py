"""From what the model and overlap found to a label.

A fitted blend of the two reads long, loose statements best. But overlap passes a statement with one word wrong, so
where the model is on sure ground it overrules the blend.
"""

from statistics import fmean

from groundscore_core.entailment.examine import MOST_OF_THE_CLAIM, SHORT_CLAIM_TOKENS, Findings
from groundscore_core.overlap.logistic import Fit
from groundscore_core.overlap.rule import OTHER_QUANTITY, OVERRULED
from groundscore_schemas.common import Label

Decision = tuple[Label, float, str | None]


def features_of(findings: Findings) -> tuple[float, ...]:
    support = fmean([odds for _, odds in findings.passage.by_token] or [0])
    _, in_evidence, _, in_order, missing_terms, missing_number, missing_name = findings.overlap.features
    return support, in_evidence, in_order, missing_terms, missing_number, missing_name


def decide(findings: Findings, fits: dict[str, Fit]) -> Decision:
    """The label, the chance of SUPPORTED and, where the blend was overruled, the reason."""
    features, fit = features_of(findings), fits.get(findings.language)
    probability = fit.supported(features) if fit else findings.passage.entailment
    if objection := _objection(findings):
        return objection[0], min(probability, OVERRULED), objection[1]
    if findings.paraphrased:
        probability = max(probability, findings.passage.entailment)
    if probability >= 0.5:
        return Label.SUPPORTED, probability, None
    partial = fit is not None and findings.overlap.features.in_evidence > 0.5 and fit.partial(features) >= 0.5
    return Label.PARTIAL if partial or _has_supported_clause(findings) else Label.NOT_SUPPORTED, probability, None


def _objection(findings: Findings) -> tuple[Label, str] | None:
    overlap, passage, closest = findings.overlap, findings.passage, findings.closest or findings.passage
    if overlap.other_quantity:
        return Label.NOT_SUPPORTED, OTHER_QUANTITY
    # Stray sentences make the model see contradictions, so the closest sentence alone must show one too.
    close = overlap.features.in_best_sentence >= MOST_OF_THE_CLAIM
    if min(passage.contradiction, closest.contradiction) > (0.5 if close else 0.9):
        return Label.NOT_SUPPORTED, "The passage contradicts the statement."
    if max(passage.entailment, closest.entailment) >= 0.3:
        return None
    if _has_supported_clause(findings) and any(each.found == 0 and each.support < 0 for each in findings.clauses):
        return Label.PARTIAL, "One of the statement's clauses is not in the text."
    # The multilingual model doubts long statements even when they are copied word for word.
    reliable = findings.language == "en" or len(passage.by_token) <= SHORT_CLAIM_TOKENS
    if reliable and close and overlap.features.in_best_sentence == overlap.features.in_evidence:
        partial = overlap.features.in_evidence < 1 and (findings.language != "zh" or _has_supported_clause(findings))
        label = Label.PARTIAL if partial else Label.NOT_SUPPORTED
        return label, "The closest sentence has most of the statement's words, but does not state it."
    return None


def _has_supported_clause(findings: Findings) -> bool:
    clauses = findings.clauses
    return len(clauses) > 1 and any(each.terms > 1 and (each.found >= 0.75 or each.support > 1) for each in clauses)

"""From what the model and overlap found to a label."""

from statistics import fmean

from groundscore_core.entailment.examine import Findings
from groundscore_core.overlap.logistic import Fit
from groundscore_schemas.common import Label


def features_of(findings: Findings) -> tuple[float, ...]:
    return (fmean([odds for _, odds in findings.passage.by_token] or [0]), *findings.overlap.features)


def decide(findings: Findings, fits: dict[str, Fit]) -> tuple[Label, float, str | None]:
    passage = findings.passage
    if findings.overlap.other_quantity or passage.contradiction > 0.9:
        return Label.NOT_SUPPORTED, 0.05, "The passage contradicts the statement."
    fit = fits.get(findings.language)
    probability = fit.supported(features_of(findings)) if fit and passage.entailment < 0.85 else passage.entailment
    if probability >= 0.5:
        return Label.SUPPORTED, probability, None
    partial = fit and fit.partial(features_of(findings)) >= 0.5
    return Label.PARTIAL if partial else Label.NOT_SUPPORTED, probability, None

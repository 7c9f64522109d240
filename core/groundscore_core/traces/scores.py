"""An answer's scores, as they are sent back to its trace. They hold none of its text."""

from datetime import datetime

from msgspec import Struct

from groundscore_core.scoring.metrics import METRICS
from groundscore_core.scoring.tally import Tally, plain_tally
from groundscore_schemas.results import ItemResult

_EXPLANATIONS = {
    "faithfulness": "Statements that the sources support",
    "citation_precision": "Citations that support their statement",
    "citation_recall": "Statements that their own citations support",
    "citation_hallucination": "Citations of no source, or of a dead link",
}


class Score(Struct):
    name: str
    value: float
    label: str
    explanation: str


class TraceScores(Struct):
    trace_id: str
    span_id: str
    environment: str | None
    at: datetime
    monitor: str
    run_id: str
    judge_version_id: str
    judged_by_llm: bool
    scores: list[Score]


def scores_of(result: ItemResult) -> list[Score]:
    """An answer's scores. A metric with nothing to count gives none, as for an unjudged answer or a refusal."""
    counts, scores = plain_tally(result), []
    for name, explanation in _EXPLANATIONS.items():
        ratio = METRICS[name]
        part, whole = _sum(counts, ratio.numerator), _sum(counts, ratio.denominator)
        if whole:
            label = "pass" if part == (whole if ratio.higher_is_better else 0) else "fail"
            scores.append(Score(name, part / whole, label, f"{explanation}: {part:g} of {whole:g}."))
    return scores


def _sum(counts: Tally, fields: str) -> float:
    return float(sum(getattr(counts, name) for name in fields.split(" + ")))

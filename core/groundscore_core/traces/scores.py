"""An answer's scores, as they are sent back to its trace. They hold none of its text."""

from datetime import datetime

from msgspec import Struct

from groundscore_core.scoring.metric_table import METRICS
from groundscore_core.scoring.tally import plain_tally
from groundscore_schemas.results import ItemResult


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
    for name, metric in METRICS.items():
        if metric.trace_explanation and (whole := metric.denominator.of_item(counts)):
            part = metric.numerator.of_item(counts)
            label = "pass" if part == (whole if metric.higher_is_better else 0) else "fail"
            scores.append(Score(name, part / whole, label, f"{metric.trace_explanation}: {part:g} of {whole:g}."))
    return scores

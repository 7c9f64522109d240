"""A system's metrics from run to run."""

from collections.abc import Sequence

from groundscore_core.decisions.sides import REFUSALS
from groundscore_core.decisions.units import STATEMENTS
from groundscore_core.stats.intervals import DIGITS, rate_interval
from groundscore_schemas.common import Metric
from groundscore_schemas.history import HistoryEntry, Trend
from groundscore_schemas.scorecards import Metrics


def headline(scores: Metrics) -> dict[str, Metric]:
    """A scorecard's metrics under the names that policies use, without those that it lacks."""
    support, counts, missed = scores.citation_support, scores.counts, scores.abstention.missed_refusals
    silent = counts.refusals + counts.empty_answers
    metrics = {
        "faithfulness": scores.faithfulness,
        "citation_precision": support.precision,
        "strict_precision": support.strict_precision,
        "citation_recall": support.recall,
        "citation_hallucination": scores.citation_hallucination,
        "unchecked_citations": support.unchecked,
        REFUSALS: _quotient(silent - int(missed.denominator - missed.numerator), counts.scored, is_rate=True),
        STATEMENTS: _quotient(counts.statements, counts.scored - silent, is_rate=False),
        "abstention_correctness": scores.abstention.correctness,
        "answer_relevance": scores.answer_relevance,
        "completeness": scores.completeness,
        "factual_correctness": scores.factual_correctness,
        "context_recall": scores.context_recall,
        "context_precision": scores.context_precision,
    }
    return {name: metric for name, metric in metrics.items() if metric.value is not None}


def trends(newest_first: Sequence[HistoryEntry]) -> dict[str, Trend]:
    """Over the complete runs of the latest judge version. A run judged again stands where its answers first did."""
    complete = [entry for entry in newest_first if entry.complete]
    alike = {
        entry.judged_again_from or entry.id: entry
        for entry in reversed(complete)
        if entry.judge_version_id == complete[0].judge_version_id
    }
    series: dict[str, list[float]] = {}
    for _, entry in sorted(alike.items()):
        for name, metric in entry.metrics.items():
            series.setdefault(name, []).append(metric.value or 0.0)
    return {name: Trend(values, round(values[-1] - values[0], DIGITS)) for name, values in series.items()}


def _quotient(numerator: int, denominator: int, *, is_rate: bool) -> Metric:
    if denominator <= 0:
        return Metric(None, None, None, 0, 0)
    value = numerator / denominator
    low, high = rate_interval(value, 0, denominator) if is_rate and denominator > 1 else (None, None)
    return Metric(round(value, DIGITS), low, high, numerator, denominator)

"""A vendor report's figures and examples, in the order and the amount that its pages show."""

from collections.abc import Iterable
from typing import NamedTuple

from groundscore_core.decisions.rankings import MetricRanking, rankings
from groundscore_core.decisions.vendors import hard_marks
from groundscore_core.display import clip
from groundscore_core.scoring.metric_table import MAIN_METRICS
from groundscore_schemas.common import Label
from groundscore_schemas.comparisons import ComparedRun, Conclusion, SliceComparison, VendorReport
from groundscore_schemas.messages import Message, uncoded
from groundscore_schemas.results import StatementResult
from groundscore_schemas.scorecards import ItemDetail

# The conclusion's caveats say these already.
_SAID_IN_CAVEATS = ("judge_not_validated", "judge_failed_validation", "compared_run_incomplete")
_AXIS_ENDS = (0.2, 0.4, 1.0)
_LONG_WORD = 12
_FIRST_WIDE_CHARACTER = "\u2e80"


class SliceRow(NamedTuple):
    part: SliceComparison
    is_hard: bool
    ranking: MetricRanking


class Quotation(NamedTuple):
    """Some statements of an answer, and the passage of a source that bears on the one in `focus`."""

    statements: list[StatementResult]
    focus: StatementResult
    evidence: str


def main(report: VendorReport) -> list[MetricRanking]:
    return rankings(report, MAIN_METRICS)


def others(report: VendorReport) -> list[MetricRanking]:
    return rankings(report, (name for name in report.metrics if name not in MAIN_METRICS))


def axis_end(ranking: MetricRanking) -> float:
    """Where a metric's axis ends.

    Every axis starts at 0. One of rare faults ends early, or they would all lie on one spot.
    """
    highest = max(score.high or score.value or 0 for score in ranking.scores.values())
    return next((end for end in _AXIS_ENDS if highest <= end), 1.0)


def ranked_runs(report: VendorReport, conclusion: Conclusion) -> list[ComparedRun]:
    """The leader and the shortlist, then the rest by the first of the main metrics."""
    order = [conclusion.leader, *conclusion.shortlist, *(run for each in main(report) for run in each.ranked)]
    return sorted(report.runs, key=lambda run: order.index(run.id) if run.id in order else len(order))


def slice_rows(report: VendorReport, metric: str) -> list[SliceRow]:
    """The hard cases, then the largest."""
    marks, run_ids = hard_marks(report.hard_tags), [run.id for run in report.runs]
    rows = [
        SliceRow(part, (part.tag.casefold(), part.value.casefold()) in marks, MetricRanking(metric, run_ids, compared))
        for part in report.slices
        if (compared := part.metrics.get(metric))
    ]
    return sorted(rows, key=lambda row: (not row.is_hard, -row.part.questions))


def notes(report: VendorReport, conclusion: Conclusion) -> list[Message]:
    """What the caveats leave unsaid. A report that was made before messages had codes has only their texts."""
    messages: Iterable[Message] = [
        *(report.pairing.coded_notes or map(uncoded, report.pairing.notes)),
        *(report.coded_warnings or map(uncoded, report.warnings)),
    ]
    return [each for each in messages if each.code not in _SAID_IN_CAVEATS and each not in conclusion.caveats]


def quotation(detail: ItemDetail, most: int) -> Quotation | None:
    """The gravest fault, or else the first statement, with those before it. None where the text was erased."""
    statements = detail.result.statements
    if detail.item is None or not statements:
        return None
    at = max(range(len(statements)), key=lambda index: _gravity(statements[index]))
    focus, first = statements[at], max(0, at + 1 - most)
    spans = [(span.source, span.start, span.end) for span in focus.evidence]
    for citation in focus.citations:
        spans += [(citation.source, each.start, each.end) for each in citation.evidence if citation.source is not None]
    passages = ((detail.item.sources[source].text or "")[start:end] for source, start, end in spans)
    return Quotation(statements[first : first + most], focus, next(passages, ""))


def fault_of(statement: StatementResult) -> str | None:
    """The name of the finding or the state of a citation that says what is wrong with it."""
    if statement.diagnosis:
        return "contradicted" if statement.contradicted else statement.diagnosis
    for citation in statement.citations:
        if citation.status in ("unknown_source", "dead_url"):
            return citation.status
    labels = {citation.label for citation in statement.citations}
    return "unsupported_citation" if Label.NOT_SUPPORTED in labels else None


def fitted(text: str | None, width: int) -> str:
    """Cut a text to the room of `width` Latin letters, of which a Chinese character takes two."""
    text, used = " ".join((text or "")[: 4 * width].split()), 0
    for at, character in enumerate(text):
        used += 2 if character >= _FIRST_WIDE_CHARACTER else 1
        if used > width:
            space = text.rfind(" ", max(1, at - _LONG_WORD), at + 1)
            return clip(text, space if space > 0 else at)
    return text


def _gravity(statement: StatementResult) -> tuple[bool, bool, bool]:
    label = statement.faithfulness
    return label == Label.NOT_SUPPORTED, label == Label.PARTIAL, fault_of(statement) is not None

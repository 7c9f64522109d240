"""Runs side by side on the questions that they share."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from groundscore_core.decisions.obstacles import unlike_scoring
from groundscore_core.decisions.pairing import Answers, Matching, Reading, questions_behind
from groundscore_core.decisions.sides import bounded, direction
from groundscore_core.decisions.units import STATEMENTS
from groundscore_core.decisions.wording import cause_in_words
from groundscore_core.stats.intervals import DIGITS, count, pooled_ratio
from groundscore_core.stats.paired import difference, holm
from groundscore_schemas.common import Metric
from groundscore_schemas.comparisons import MetricComparison, MetricDifference, SideBySide, SliceComparison
from groundscore_schemas.errors import Invalid

COMPARED = (
    "faithfulness",
    "citation_precision",
    "strict_precision",
    "citation_recall",
    "citation_hallucination",
    "unchecked_citations",
    "refusals",
    STATEMENTS,
    "abstention_correctness",
    "answer_relevance",
    "completeness",
    "factual_correctness",
    "context_recall",
    "context_precision",
)
MAX_SLICES = 500
_LEVEL = 0.05


class _Tested(NamedTuple):
    entry: MetricDifference
    chance_if_equal: float


def compare(matching: Matching, by: Sequence[str] | None = None) -> SideBySide:
    parts = matching.slices()
    if unknown := sorted(set(by or ()) - {part.tag for part in parts}):
        raise Invalid(f"No run can be sliced by the tag {unknown[0]!r}: none has it, or it has too many values.")
    parts = [part for part in parts if by is None or part.tag in by]
    warnings = list(_warnings(matching))
    if len(parts) > MAX_SLICES:
        warnings.append(f"Only the first {MAX_SLICES} of {len(parts):,} slices are shown. Name the tags to slice by.")
    names = [name for name in COMPARED if any(side.has(name) for side in matching.sides)]
    overall, sliced = _Family(names, matching), _Family(names, matching)
    metrics = overall.compare(matching.whole)
    slices = []
    for part in parts[:MAX_SLICES]:
        answers = matching.slice(part)
        if questions := min(side.size for side in answers):
            slices.append(SliceComparison(part.tag, part.value, questions, sliced.compare(answers)))
    overall.settle()
    sliced.settle()
    return SideBySide([side.run for side in matching.sides], matching.describe(), metrics, slices, warnings)


def measured(name: str, reading: Reading) -> Metric:
    if name != STATEMENTS or reading.ratio is None:
        return pooled_ratio(reading.numerators, reading.denominators)
    statements, answers = count(float(reading.numerators.sum())), count(reading.ratio.denominator)
    return Metric(round(reading.ratio.value, DIGITS), None, None, statements, answers)


class _Family:
    """Differences that share an error rate for each metric: among many slices or pairs, some differ by chance."""

    def __init__(self, names: list[str], matching: Matching) -> None:
        self._matching = matching
        self._tested: dict[str, list[_Tested]] = {name: [] for name in names}

    def compare(self, answers: list[Answers]) -> dict[str, MetricComparison]:
        return {name: self._compare(name, answers) for name in self._tested}

    def settle(self) -> None:
        """Give the verdicts, once every comparison is made."""
        for name, tested in self._tested.items():
            for (entry, _), chance in zip(tested, holm([each.chance_if_equal for each in tested]), strict=True):
                if chance < _LEVEL:
                    entry.verdict = "better" if entry.difference * direction(name) > 0 else "worse"

    def _compare(self, name: str, answers: list[Answers]) -> MetricComparison:
        run_ids, readings = [each.side.run.id for each in answers], self._matching.read(answers, name)
        entries = []
        for (against, before), (run, after) in combinations(zip(run_ids, readings, strict=True), 2):
            if before.ratio is None or after.ratio is None:
                continue
            change = difference(
                before.ratio, after.ratio, questions_behind(before, after), paired=self._matching.paired
            )
            entry = MetricDifference(run, against, bounded(name, change.value), None, None, "no clear difference")
            if change.questions > 1:
                entry.low, entry.high = (bounded(name, bound) for bound in change.bounds(1 - _LEVEL / 2))
                self._tested[name].append(_Tested(entry, 2 * change.chance_if_equal()))
            entries.append(entry)
        return MetricComparison([measured(name, reading) for reading in readings], entries)


def _warnings(matching: Matching) -> Iterator[str]:
    runs = [side.run for side in matching.sides]
    yield from map(cause_in_words, unlike_scoring(matching.sides))
    for judge, status in dict.fromkeys((run.judge, run.trust.status) for run in runs):
        if status != "validated":
            yield f"The judge {judge} {'failed its validation' if status == 'failed' else 'is unvalidated'}."
    for run in runs:
        if not run.complete:
            yield f"{run.name} is incomplete: its unscored questions are left out of every run."

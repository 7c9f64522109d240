"""Runs side by side on the questions that they share."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from groundscore_core.decisions.pairing import Answers, Matching, Reading, questions_behind
from groundscore_core.decisions.sides import bounded, direction, unlike_scoring
from groundscore_core.decisions.units import STATEMENTS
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

_Tested = list[tuple[MetricDifference, float]]


def compare(matching: Matching, by: Sequence[str] | None = None) -> SideBySide:
    keys = matching.tag_values()
    if unknown := sorted(set(by or ()) - {tag for tag, _ in keys}):
        raise Invalid(f"No run can be sliced by the tag {unknown[0]!r}: none has it, or it has too many values.")
    keys = [key for key in keys if by is None or key[0] in by]
    warnings = list(_warnings(matching))
    if len(keys) > MAX_SLICES:
        warnings.append(f"Only the first {MAX_SLICES} of {len(keys):,} slices are shown. Name the tags to slice by.")
    names = [name for name in COMPARED if any(side.counts(name)[1].any() for side in matching.sides)]
    overall, sliced = (_Family(names, matching) for _ in range(2))
    metrics = overall.compare(matching.whole)
    slices = []
    for tag, value in keys[:MAX_SLICES]:
        answers = matching.slice(tag, value)
        if questions := min(side.size for side in answers):
            slices.append(SliceComparison(tag, value, questions, sliced.compare(answers)))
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
        self._tested: dict[str, _Tested] = {name: [] for name in names}

    def compare(self, answers: list[Answers]) -> dict[str, MetricComparison]:
        return {name: self._compare(name, answers) for name in self._tested}

    def settle(self) -> None:
        for name, tested in self._tested.items():
            for (entry, _), chance in zip(tested, holm([chance for _, chance in tested]), strict=True):
                if chance < _LEVEL:
                    entry.verdict = "better" if entry.difference * direction(name) > 0 else "worse"

    def _compare(self, name: str, answers: list[Answers]) -> MetricComparison:
        readings = list(
            zip((side.run.id for side in self._matching.sides), self._matching.read(answers, name), strict=True)
        )
        entries = []
        for (against, before), (run, after) in combinations(readings, 2):
            if before.ratio is None or after.ratio is None:
                continue
            change = difference(
                before.ratio, after.ratio, questions_behind(before, after), paired=self._matching.paired
            )
            entry = MetricDifference(run, against, bounded(name, change.value), None, None, "no clear difference")
            if change.questions > 1:
                entry.low, entry.high = (bounded(name, bound) for bound in change.bounds(1 - _LEVEL / 2))
                self._tested[name].append((entry, 2 * change.chance_if_equal()))
            entries.append(entry)
        return MetricComparison([measured(name, reading) for _, reading in readings], entries)


def _warnings(matching: Matching) -> Iterator[str]:
    runs = [side.run for side in matching.sides]
    if unlike := unlike_scoring(matching.sides):
        yield unlike
    for judge, status in dict.fromkeys((run.judge, run.trust.status) for run in runs):
        if status != "validated":
            yield f"The judge {judge} {'failed its validation' if status == 'failed' else 'is unvalidated'}."
    for run in runs:
        if not run.complete:
            yield f"{run.name} is incomplete: its unscored questions are left out of every run."

"""Compares runs side by side, on the questions that they share."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from groundscore_core.decisions.answers import Answers, MetricReading, questions_behind
from groundscore_core.decisions.contests import PairComparison
from groundscore_core.decisions.obstacles import unlike_scoring
from groundscore_core.decisions.pairing import Matching
from groundscore_core.decisions.pairing_notes import describe_pairing
from groundscore_core.decisions.sides import SliceKey, bounded
from groundscore_core.decisions.wording import cause_as_warning
from groundscore_core.scoring.metric_table import direction, is_rate, metrics_for
from groundscore_core.stats.intervals import DIGITS, count, pooled_ratio
from groundscore_core.stats.paired import difference, holm
from groundscore_schemas.common import Metric
from groundscore_schemas.comparisons import MetricComparison, MetricDifference, SideBySide, SliceComparison
from groundscore_schemas.errors import Invalid
from groundscore_schemas.messages import Message, coded, texts_of

MAX_SLICES = 500
_LEVEL = 0.05


class _Tested(NamedTuple):
    entry: MetricDifference
    chance_if_equal: float
    contest: PairComparison
    part: SliceKey | None


def compare(matching: Matching, by: Sequence[str] | None = None) -> SideBySide:
    parts = matching.slices()
    if unknown := sorted(set(by or ()) - {part.tag for part in parts}):
        message = coded(
            "cannot_slice_by_tag",
            "No run can be sliced by the tag {tag!r}: none has it, or it has too many values.",
            tag=unknown[0],
        )
        raise Invalid(message)
    parts = [part for part in parts if by is None or part.tag in by]
    warnings = list(_warnings(matching))
    if len(parts) > MAX_SLICES:
        warnings.append(
            coded(
                "too_many_slices",
                "Only the first {shown} of {count:,} slices are shown. Name the tags to slice by.",
                shown=MAX_SLICES,
                count=len(parts),
            )
        )
    names = [name for name in metrics_for("comparison") if any(side.has(name) for side in matching.sides)]
    contests = [PairComparison(matching, *pair) for pair in combinations(range(len(matching.sides)), 2)]
    overall, sliced = _Family(names, matching, contests), _Family(names, matching, contests)
    metrics = overall.compare(None, matching, matching.whole)
    slices = []
    for part in parts[:MAX_SLICES]:
        # A run that skipped the whole slice must not take it from the others.
        rows = matching.scored_in(part)
        present = [at for at, each in enumerate(rows) if len(each)]
        if len(present) < 2:
            continue
        shown = matching if len(present) == len(rows) else matching.between(*present)
        answers = shown.select(rows)
        if questions := min(side.size for side in answers):
            slices.append(SliceComparison(part.tag, part.value, questions, sliced.compare(part, shown, answers)))
    overall.settle()
    sliced.settle()
    compared = [each for found in (metrics, *(part.metrics for part in slices)) for each in found.values()]
    given = dict.fromkeys(entry.reason for each in compared for entry in each.differences if entry.reason)
    by_text = overall.reasons | sliced.reasons
    reasons = [by_text[text] for text in given]
    # A reason also says which runs it concerns, so it stands in for a warning that it repeats.
    warnings = [*reasons, *(each for each in warnings if not any(each in reason.notes for reason in reasons))]
    runs = [side.run for side in matching.sides]
    return SideBySide(
        runs=runs,
        pairing=describe_pairing(matching),
        metrics=metrics,
        slices=slices,
        warnings=texts_of(warnings),
        coded_warnings=warnings,
    )


def measured(name: str, reading: MetricReading) -> Metric:
    """A reading as a figure. Only a rate has an interval."""
    if is_rate(name) or reading.ratio is None:
        return pooled_ratio(reading.numerators, reading.denominators, added_variance=reading.unseen)
    numerator, denominator = count(float(reading.numerators.sum())), count(reading.ratio.denominator)
    return Metric(round(reading.ratio.value, DIGITS), None, None, numerator, denominator)


class _Family:
    """A family of differences that share one error rate for each metric.

    Among many slices or pairs of runs, some would otherwise differ by chance.
    """

    def __init__(self, names: list[str], matching: Matching, contests: list[PairComparison]) -> None:
        self._matching, self._contests = matching, contests
        self._tested: dict[str, list[_Tested]] = {name: [] for name in names}
        self.reasons: dict[str, Message] = {}

    def compare(self, part: SliceKey | None, shown: Matching, answers: list[Answers]) -> dict[str, MetricComparison]:
        """Compare the runs on each metric, in one slice or in the whole. Verdicts wait for `settle`.

        The figures are of the `answers` that the runs `shown` all share. A difference is on the questions of its own
        two runs, so that what a third run skipped has no bearing on it.
        """
        found = {}
        for name in self._tested:
            values = [Metric(None, None, None, 0, 0) for _ in shown.sides]
            for at, reading in zip(shown.among, shown.read(answers, name), strict=True):
                values[at] = measured(name, reading)
            found[name] = MetricComparison(values, [])
        rows = self._matching.scored_in(part)
        for contest in self._contests:
            own = contest.pair.select(rows)
            for name in self._tested:
                if entry := self._difference(name, contest, part, own):
                    found[name].differences.append(entry)
        return found

    def settle(self) -> None:
        """Give the verdicts, once every comparison is made."""
        for name, tested in self._tested.items():
            chances = holm([each.chance_if_equal for each in tested])
            for (entry, _, contest, part), chance in zip(tested, chances, strict=True):
                if chance < _LEVEL:
                    better = entry.difference * direction(name) > 0
                    entry.verdict = "better" if better else "worse"
                    first, second = contest.runs
                    if reason := contest.why_unearned(name, part, second if better else first, 1 - _LEVEL / 2):
                        self._withhold_verdict(entry, reason)

    def _withhold_verdict(self, entry: MetricDifference, reason: Message) -> None:
        entry.verdict, entry.reason = "no verdict", reason.text
        self.reasons[reason.text] = reason

    def _difference(
        self, name: str, contest: PairComparison, part: SliceKey | None, answers: list[Answers]
    ) -> MetricDifference | None:
        before, after = contest.pair.read(answers, name)
        if before.ratio is None or after.ratio is None:
            return None
        against, run = (each.side.run.id for each in answers)
        change = difference(before.ratio, after.ratio, questions_behind(before, after), paired=contest.pair.paired)
        entry = MetricDifference(run, against, bounded(name, change.value), None, None, "no clear difference")
        if reason := contest.why_invalid(name):
            self._withhold_verdict(entry, reason)
        if change.questions > 1:
            entry.low, entry.high = (bounded(name, bound) for bound in change.bounds(1 - _LEVEL / 2))
            if not reason:
                self._tested[name].append(_Tested(entry, 2 * change.chance_if_equal(), contest, part))
        return entry


def _warnings(matching: Matching) -> Iterator[Message]:
    runs = [side.run for side in matching.sides]
    yield from map(cause_as_warning, unlike_scoring(matching.sides))
    for judge, status in dict.fromkeys((run.judge, run.trust.status) for run in runs):
        if status == "failed":
            yield coded("judge_failed_validation", "The judge {judge!r} failed its validation.", judge=judge)
        elif status != "validated":
            yield coded(
                "judge_not_validated",
                "The judge {judge!r} is unvalidated: it has not been shown to agree with people.",
                judge=judge,
            )
    for run in runs:
        if not run.complete:
            yield coded(
                "compared_run_incomplete",
                "{run} is incomplete: the questions that it has no score for are not counted in any run.",
                run=run.name,
            )

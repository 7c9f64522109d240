"""The conclusion of a comparison of vendors: its finding in a sentence, and what to know before acting on it."""

from collections.abc import Iterator
from typing import NamedTuple

from groundscore_core.decisions.rankings import MetricRanking, rankings
from groundscore_core.decisions.units import shown
from groundscore_core.scoring.metric_table import MAIN_METRICS, REFUSALS, STATEMENTS
from groundscore_schemas.comparisons import Conclusion, Makeup, SideBySide
from groundscore_schemas.messages import Message, coded, uncoded

FEW_QUESTIONS = 100

# Each main metric's name as a message, so that it is translated along with the sentence that holds it.
NAMED_METRICS = {name: Message(f"named_{name}", metric.english.title.lower()) for name, metric in MAIN_METRICS.items()}
# A vendor can lead on the main metrics by doing worse on these.
_SHORTCUTS = {
    REFUSALS: coded("shortcut_refusals", "refuses more questions"),
    "unchecked_citations": coded("shortcut_unchecked", "gives more citations that cannot be checked"),
    STATEMENTS: coded("shortcut_statements", "makes fewer statements in an answer"),
}


class _Pair(NamedTuple):
    vendor: str
    value: str
    rival: str
    rival_value: str


def conclude(comparison: SideBySide, test_set: Makeup) -> Conclusion:
    vendors = _Vendors(comparison)
    caveats = [*vendors.judge_caveats(), *vendors.fairness_caveats(), *vendors.shortcut_caveats(), *_limits(test_set)]
    return Conclusion(vendors.finding(), vendors.leader, vendors.shortlist, list(dict.fromkeys(caveats)))


class _Vendors:
    """The vendors of a comparison, and how they stand against one another.

    `shortlist` has the runs that no other clearly beats on a main metric. A `leader` also beats them all on one.
    """

    def __init__(self, comparison: SideBySide) -> None:
        self._comparison, self._names = comparison, {run.id: run.name for run in comparison.runs}
        self._main = [each for each in rankings(comparison, MAIN_METRICS) if each.ranked]
        compared = dict.fromkeys(run for each in self._main for run in each.field)
        self._left_out = [name for run, name in self._names.items() if run not in compared]
        self.shortlist = [run for run in compared if not any(each.ahead_of(run) for each in self._main)]
        leaders = [run for run in self.shortlist if self._leads(run)]
        self.leader = leaders[0] if len(leaders) == 1 else None

    def finding(self) -> Message:
        if not self._main:
            return coded("vendors_unscored", "No vendor can be called better, since no answer had anything to score.")
        if self.leader:
            return self._lead(self.leader)
        finding = self._without_leader()
        if self._left_out and finding.code != "vendors_not_comparable":
            note = coded("vendors_not_compared", "{vendors} could not be compared at all.", vendors=self._left_out)
            return finding.followed_by(note)
        return finding

    def _without_leader(self) -> Message:
        first = self._main[0]
        if split := self._split():
            return split
        verdicts = {margin.verdict for each in self._main for margin in each.margins.values()}
        spread = self._spread(first, first.ranked)
        if "better" in verdicts and self.shortlist:
            return coded(
                "vendors_shortlisted",
                "No vendor is clearly ahead of all the others, but the choice narrows to those that no other clearly "
                "beats, with {figures}: {vendors}.",
                vendors=[self._names[run] for run in self.shortlist],
                figures=self._spread(first, [run for run in first.ranked if run in self.shortlist] or first.ranked),
            )
        if "better" in verdicts:
            return coded(
                "vendors_all_beaten",
                "No vendor is best on everything: each is clearly worse than another on some score, with {figures}.",
                figures=spread,
            )
        if "no clear difference" not in verdicts or "no verdict" in verdicts:
            return coded(
                "vendors_not_comparable",
                "No vendor can be called better, since not all could be compared fairly; they have {figures}.",
                figures=spread,
            )
        return coded(
            "vendors_level",
            "These questions show no clear difference between the vendors, which have {figures}.",
            figures=spread,
        )

    def judge_caveats(self) -> Iterator[Message]:
        for run in self._comparison.runs:
            if run.trust.status == "failed":
                yield coded(
                    "scores_of_failed_judge",
                    "The judge “{judge}” failed its check against people’s labels, so these scores should not "
                    "decide anything.",
                    judge=run.judge,
                )
            elif run.trust.status != "validated":
                yield coded(
                    "scores_of_unvalidated_judge",
                    "The judge “{judge}” has not been shown to agree with people, so the scores may be off, and "
                    "not by the same amount for each vendor.",
                    judge=run.judge,
                )

    def fairness_caveats(self) -> Iterator[Message]:
        """Caveats about runs that could not be compared fairly, with only the first reason of each kind."""
        comparison = self._comparison
        if comparison.pairing.method == "unpaired":
            yield from comparison.pairing.coded_notes or map(uncoded, comparison.pairing.notes)
        by_text = {warning.text: warning for warning in comparison.coded_warnings}
        differences = (entry for each in self._main for entry in comparison.metrics[each.metric].differences)
        reasons = [by_text.get(entry.reason) or uncoded(entry.reason) for entry in differences if entry.reason]
        first_of_each_code = {reason.code: reason for reason in reversed(reasons)}
        yield from reversed(first_of_each_code.values())
        for each in self._leads(self.leader) if self.leader else ():
            if absent := [name for run, name in self._names.items() if run not in each.field]:
                yield coded(
                    "vendors_left_out",
                    "The lead on {metric} leaves out {vendors}, for lack of a score or of a fair comparison.",
                    metric=NAMED_METRICS[each.metric],
                    vendors=absent,
                )
        if unfinished := [run.name for run in comparison.runs if not run.complete]:
            yield coded(
                "vendors_partly_judged",
                "Some answers of {vendors} were not judged, so those questions are not counted for any vendor.",
                vendors=unfinished,
            )

    def shortcut_caveats(self) -> Iterator[Message]:
        """A caveat for each shortcut, naming the best placed of the favoured vendors that takes it."""
        favoured = [self.leader] if self.leader else self.shortlist
        for each in rankings(self._comparison, _SHORTCUTS):
            if run := next((run for run in favoured if run in each.ranked and each.ahead_of(run)), None):
                pair = self._pair(each, run, each.ahead_of(run)[0])
                yield coded(
                    "vendor_takes_shortcut",
                    "{vendor} {shortcut} than {rival} ({value} against {rival_value}), which makes its scores "
                    "easier to earn.",
                    shortcut=_SHORTCUTS[each.metric],
                    vendor=pair.vendor,
                    value=pair.value,
                    rival=pair.rival,
                    rival_value=pair.rival_value,
                )

    def _leads(self, run: str) -> list[MetricRanking]:
        return [each for each in self._main if each.leader == run]

    def _lead(self, run: str) -> Message:
        leads = self._leads(run)
        first, rivals = leads[0], coded("every_other_vendor", "every other vendor")
        if len(self._names) == 2:
            rivals = coded("the_other_vendor", "its rival")
        elif any(len(each.field) < len(self._names) for each in leads):
            rivals = coded("every_comparable_vendor", "every vendor that could be compared with it")
        pair = self._pair(first, run, first.behind(run)[0])
        return coded(
            "vendor_leads",
            "{vendor} did best: it is clearly ahead of {rivals} on {count} of {total} main scores, with {metric} "
            "of {value} against {rival_value} for {rival}.",
            rivals=rivals,
            count=len(leads),
            total=len(self._main),
            metric=NAMED_METRICS[first.metric],
            vendor=pair.vendor,
            value=pair.value,
            rival=pair.rival,
            rival_value=pair.rival_value,
        )

    def _split(self) -> Message | None:
        """The finding that a run beats all the others on one metric and is beaten on another, if one does."""
        for won in self._main:
            for lost in self._main:
                if won.leader and lost.ahead_of(won.leader):
                    pair = self._pair(lost, won.leader, lost.ahead_of(won.leader)[0])
                    return coded(
                        "vendors_split",
                        "No vendor is best on everything: {vendor} is clearly ahead on {metric}, with {lead}, but "
                        "clearly behind {rival} on {other_metric}, with {value} against {rival_value}.",
                        metric=NAMED_METRICS[won.metric],
                        lead=_figure(won, won.leader),
                        other_metric=NAMED_METRICS[lost.metric],
                        vendor=pair.vendor,
                        value=pair.value,
                        rival=pair.rival,
                        rival_value=pair.rival_value,
                    )
        return None

    def _pair(self, ranking: MetricRanking, run: str, rival: str) -> _Pair:
        return _Pair(self._names[run], _figure(ranking, run), self._names[rival], _figure(ranking, rival))

    def _spread(self, ranking: MetricRanking, ranked: list[str]) -> Message:
        metric = NAMED_METRICS[ranking.metric]
        best, worst = _figure(ranking, ranked[0]), _figure(ranking, ranked[-1])
        if best == worst:
            return coded("score_of", "{metric} of {value}", metric=metric, value=best)
        return coded("scores_between", "{metric} between {worst} and {best}", metric=metric, worst=worst, best=best)


def _figure(ranking: MetricRanking, run: str) -> str:
    value = ranking.scores[run].value
    return "–" if value is None else shown(ranking.metric, value)


def _limits(test_set: Makeup) -> Iterator[Message]:
    if test_set.size < FEW_QUESTIONS:
        yield coded(
            "few_questions_compared",
            "The number of questions is small ({count:,}), so only large differences can be seen.",
            count=test_set.size,
        )
    if not test_set.hard_share:
        yield coded("no_hard_cases", "No question is marked as a hard case, so the test may be easier than real use.")

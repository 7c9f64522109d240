"""Decides whether one of two runs may be called better than the other, and if not, says why."""

import numpy as np

from groundscore_core.decisions.answers import QuestionSet, size_of
from groundscore_core.decisions.obstacles import unlike_scoring
from groundscore_core.decisions.pairing import Matching
from groundscore_core.decisions.sides import SliceKey
from groundscore_core.decisions.wording import cause_as_warning
from groundscore_core.scoring.metric_table import METRICS, STATEMENTS, direction
from groundscore_core.scoring.metrics import Column, Indexes
from groundscore_core.stats.paired import difference, ratio
from groundscore_schemas.gates import CauseCode
from groundscore_schemas.messages import Message, coded

# A run that skipped more than this share of its rival's questions is never called better.
MOST_SKIPPED = 0.05

# Each system has its own way of citing, so between systems these are no difference in scoring.
_OWN_TO_A_SYSTEM: set[CauseCode] = {"marker_styles", "index_bases"}


class PairComparison:
    """Two runs of a comparison, given by their positions. `pair` matches them on the questions that the two share."""

    def __init__(self, matching: Matching, first: int, second: int) -> None:
        self.runs, self.pair = (first, second), matching.between(first, second)
        self._matching = matching
        one, other = (matching.sides[index] for index in self.runs)
        causes = unlike_scoring([one, other])
        self._unlike = [c for c in causes if c.code not in _OWN_TO_A_SYSTEM or one.run.system == other.run.system]
        self._unrelated = None if second in matching.peers(first) else self._unrelated_in_words()

    def why_invalid(self, metric: str) -> Message | None:
        """The reason that the two runs cannot be compared on a metric at all, if there is one."""
        if self._unrelated:
            return self._unrelated
        if causes := [cause for cause in self._unlike if _bears_on(cause.code, metric)]:
            one, other = map(self._name, self.runs)
            unlike = coded(
                "not_scored_alike", "No verdict: {run} and {other} were not scored alike.", run=one, other=other
            )
            return unlike.followed_by(*map(cause_as_warning, causes))
        return None

    def why_unearned(self, metric: str, part: SliceKey | None, leader: int, confidence: float) -> Message | None:
        """The reason to doubt a clear lead, if it may come of skipping questions or withholding sources' text."""
        (rival,) = set(self.runs) - {leader}
        run, other = self._name(leader), self._name(rival)
        whole = self._matching.scored_in(None)
        skipped, rival_skipped = self._skipped(leader, rival, whole), self._skipped(rival, leader, whole)
        # Any system refuses now and then, so the rival's refusals excuse as many. Nothing excuses a missing answer.
        present, rival_present = (self._any(index, whole, "scored") for index in (leader, rival))
        missing = size_of(skipped & ~present)
        refused, rival_refused = size_of(skipped & present), size_of(rival_skipped & rival_present)
        if missing + max(0, refused - rival_refused) > MOST_SKIPPED * size_of(rival_present):
            return coded(
                "too_many_skipped",
                "No verdict: {run} skipped or refused {count:,} of the questions that {other} answered.",
                run=run,
                count=size_of(skipped),
                other=other,
            )
        rows = self._matching.scored_in(part)
        has_skipped = self._skipped(leader, rival, rows).any()
        has_unchecked = self._has_unchecked(leader, metric, rows)
        if not (has_skipped or has_unchecked) or self._still_leads(metric, rows, leader, rival, confidence):
            return None
        if has_skipped:
            return coded(
                "leads_by_skipping",
                "No verdict on some scores: {run} leads {other}, but not if skipped questions count as failures.",
                run=run,
                other=other,
            )
        return coded(
            "leads_by_unchecked_sources",
            "No verdict on some scores: {run} leads {other}, but not if citations of sources without text, "
            "which could not be checked, count as failures.",
            run=run,
            other=other,
        )

    def _unrelated_in_words(self) -> Message:
        # The run that has least in common with the rest is the odd one.
        peers = {index: len(self._matching.peers(index)) for index in self.runs}
        odd, other = map(self._name, sorted(self.runs, key=peers.__getitem__))
        shared = self._matching.shared(*self.runs)
        if len(set(peers.values())) == 1:
            return coded(
                "different_questions",
                "No verdict: {run} and {other} answered different questions. Questions in common: {shared:,}.",
                run=odd,
                other=other,
                shared=shared,
            )
        return coded(
            "other_questions",
            "No verdict: {run} answered other questions than {other}. Questions in common: {shared:,}.",
            run=odd,
            other=other,
            shared=shared,
        )

    def _still_leads(self, metric: str, rows: list[Indexes], leader: int, rival: int, confidence: float) -> bool:
        """Whether a lead is still clear once both runs' skipped questions and unchecked citations count as failures."""
        skipped, rival_skipped = self._skipped(leader, rival, rows), self._skipped(rival, leader, rows)
        top, bottom = self._means_with_unchecked(leader, metric, rows)
        rival_top, rival_bottom = self._means_with_unchecked(rival, metric, rows)
        # A skipped question is given as much to check as the other run's answer had, and all of it fails.
        bottom, rival_bottom = np.where(skipped, rival_bottom, bottom), np.where(rival_skipped, bottom, rival_bottom)
        worst_rate = 0 if direction(metric) > 0 else 1
        top = np.where(skipped, worst_rate * bottom, top)
        rival_top = np.where(rival_skipped, worst_rate * rival_bottom, rival_top)
        kept = (bottom != 0) & (rival_bottom != 0)
        theirs, ours = ratio(rival_top[kept], rival_bottom[kept]), ratio(top[kept], bottom[kept])
        if theirs is None or ours is None or kept.sum() < 2:
            return False
        low, high = difference(theirs, ours, int(kept.sum()), paired=True).bounds(confidence)
        return low > 0 if direction(metric) > 0 else high < 0

    def _means_with_unchecked(self, index: int, metric: str, rows: list[Indexes]) -> tuple[Column, Column]:
        top, bottom = self._counts_with_unchecked(index, metric)
        return self._matching.means(index, rows[index], top), self._matching.means(index, rows[index], bottom)

    def _counts_with_unchecked(self, index: int, metric: str) -> tuple[Column, Column]:
        """A metric's counts, with what it left out for want of a source's text put back in the denominator."""
        side = self._matching.sides[index]
        top, checked = side.counts(metric)
        whole = METRICS[metric].whole
        return top, side.tallies.column(whole) if whole else checked

    def _has_unchecked(self, index: int, metric: str, rows: list[Indexes]) -> bool:
        _, checked = self._matching.sides[index].counts(metric)
        _, whole = self._counts_with_unchecked(index, metric)
        return bool((whole > checked)[rows[index]].any())

    def _skipped(self, index: int, other: int, rows: list[Indexes]) -> QuestionSet:
        """The questions that only the other run answered, unless it says itself that they should be refused."""
        wanted = self._answered(other, rows) & ~self._any(other, rows, "missed_refusals")
        return wanted & ~self._answered(index, rows)

    def _answered(self, index: int, rows: list[Indexes]) -> QuestionSet:
        _, answers = self._matching.sides[index].counts(STATEMENTS)
        return self._matching.means(index, rows[index], answers) > 0

    def _any(self, index: int, rows: list[Indexes], tally: str) -> QuestionSet:
        return self._matching.means(index, rows[index], self._matching.sides[index].tallies.column(tally)) > 0

    def _name(self, index: int) -> str:
        return self._matching.sides[index].run.name


def _bears_on(difference: CauseCode, metric: str) -> bool:
    """Whether a difference in how two runs were scored can move a metric."""
    if difference == "link_checks":
        return METRICS[metric].uses_link_checks
    if difference == "embedding_models":
        return METRICS[metric].uses_embeddings
    return True

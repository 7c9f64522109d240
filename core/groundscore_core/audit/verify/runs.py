"""Checking each run's scorecards against their events, and recomputing them from the labels."""

import heapq
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from hashlib import sha256
from itertools import chain, groupby

import msgspec

from groundscore_core.audit.verify.items import ItemCheck, Revision, SealedRun
from groundscore_core.audit.verify.report import Report
from groundscore_core.audit.verify.rounds import Round, Rounds
from groundscore_core.scoring.scorecard import score
from groundscore_schemas.bundles import ItemLine, ScorecardLine
from groundscore_schemas.samples import CorrectionInputs
from groundscore_schemas.scorecards import Scorecard, Scores
from groundscore_schemas.trust import Measurement


@dataclass
class RunCheck:
    """Checks runs and their scorecards.

    Runs in `whole` come with their items. The others are history: their scorecards are only shown to be genuine.
    """

    report: Report
    runs: Mapping[str, SealedRun]
    whole: Collection[str]
    erased: Mapping[str, Collection[int]]
    measurements: Mapping[str, Measurement]
    corrections: Mapping[str, CorrectionInputs]
    with_text: bool

    def check(self, scorecards: Iterable[ScorecardLine], items: Iterable[ItemLine]) -> None:
        """Check every run. The scorecards and the items both come in order of their run's id."""
        waiting = dict(self.runs)
        merged: Iterable[ScorecardLine | ItemLine] = heapq.merge(scorecards, items, key=lambda line: line.run)
        for run_id, lines in groupby(merged, lambda line: line.run):
            if run_id in waiting:
                self._check_run(waiting.pop(run_id), lines)
            else:
                self.report.fail(f"run {run_id} has items or scorecards that are out of place or not in the log")
        for run in waiting.values():
            self._check_run(run, iter(()))

    def _check_run(self, run: SealedRun, lines: Iterator[ScorecardLine | ItemLine]) -> None:
        problems_before = self.report.problem_count
        cards, items = self._genuine_scorecards(run, lines)
        if run.id not in self.whole:
            self.report.counts["history"] += len(cards)
            return
        roots = {revision.round: revision.results_root for revision in run.revisions.values()}
        cited = {card.corrected.id for card in cards if card.corrected} & self.corrections.keys()
        rounds = Rounds(run.size, roots.keys(), [self.corrections[name] for name in cited])
        check = ItemCheck(self.report, run, rounds, self.erased.get(run.id, ()), self.with_text)
        for item in items:
            if isinstance(item, ItemLine):
                check.add(item)
        check.finish()
        for number, root in roots.items():
            if rounds.by_number[number].leaves.root().hex() != root:
                self.report.fail(f"in run {run.id}, the results of round {number} are not those that were logged")
        if self.report.problem_count > problems_before:
            return
        for number, tallies in rounds.last_first():
            own = [card for card in cards if card.round == number]
            # A scorecard is held to the metrics that it has, since others may have been added after it was sealed.
            kinds = [(not card.cut_short, frozenset(card.added_metrics or ())) for card in own]
            scores = {(all_posted, added): score(tallies, all_posted, added) for all_posted, added in set(kinds)}
            for card, kind in zip(own, kinds, strict=True):
                self._recompute(card, scores[kind], rounds.by_number[number])

    def _genuine_scorecards(
        self, run: SealedRun, lines: Iterator[ScorecardLine | ItemLine]
    ) -> tuple[list[Scorecard], Iterable[ScorecardLine | ItemLine]]:
        """The genuine scorecards at the head of `lines`, and the lines that follow them."""
        cards, unseen = [], dict(run.revisions)
        while isinstance(line := next(lines, None), ScorecardLine):
            found = Revision(line.revision, line.round, line.results_root, sha256(line.scorecard).hexdigest())
            if found == unseen.pop(line.revision, None):
                cards.append(msgspec.json.decode(line.scorecard, type=Scorecard))
            else:
                self.report.fail(f"revision {line.revision} of the scorecard of run {run.id} was changed or added")
        for revision in unseen:
            self.report.fail(f"revision {revision} of the scorecard of run {run.id} was removed")
        return cards, chain([line], lines) if line else ()

    def _recompute(self, card: Scorecard, scores: Scores, round_: Round) -> None:
        name = f"revision {card.revision} of the scorecard of run {card.run_id}"
        self.report.compare(name, Scores(**{field: getattr(card, field) for field in Scores.__struct_fields__}), scores)
        self.report.counts["scorecards"] += 1
        if evaluation := card.trust.meta_evaluation_id:
            if measured := self.measurements.get(evaluation):
                claimed = {"f1": card.trust.f1, "kappa": card.trust.kappa}
                self.report.compare(f"the trust in {name}", claimed, {"f1": measured.f1, "kappa": measured.kappa})
            else:
                self.report.fail(f"{name} rests on meta-evaluation {evaluation}, which is missing or not intact")
        if card.corrected:
            if inputs := self.corrections.get(card.corrected.id):
                self.report.compare(f"the correction in {name}", card.corrected, round_.corrected(inputs))
                self.report.counts["corrections"] += 1
            else:
                self.report.fail(f"{name} rests on correction {card.corrected.id}, which is missing or not intact")

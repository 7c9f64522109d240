"""Matching the answers of several runs by their questions."""

import math
from collections import deque
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from groundscore_core.decisions.sides import GIVEN, REFUSALS, Indexes, Side
from groundscore_core.scoring.metrics import Column
from groundscore_core.scoring.scorecard import WORST_SHARE
from groundscore_core.stats.paired import Ratio, ratio, tail_ratio
from groundscore_schemas.comparisons import PairBy, Pairing


class Reading(NamedTuple):
    """One run's counts for a metric, an entry a question."""

    numerators: Column
    denominators: Column
    ratio: Ratio | None


@dataclass
class Answers:
    """Some of a run's rows, each with its question's number (below `size`) and its weight."""

    side: Side
    rows: Indexes
    numbers: Indexes
    weights: Column
    size: int

    def by_question(self, values: Column) -> Column:
        return np.bincount(self.numbers, values, self.size).astype(np.float64, copy=False)

    def having(self, tallies: str) -> NDArray[np.bool_]:
        """For each question, whether it counts anything in these tallies."""
        return self.by_question(self.side.tallies.column(tallies, self.rows)) > 0

    def read(self, metric: str, *, worst: bool = False) -> Reading:
        return self.reading(*self.counts(metric), worst=worst)

    def counts(self, metric: str) -> tuple[Column, Column]:
        top, bottom = self.side.counts(metric)
        return top[self.rows], bottom[self.rows]

    def reading(self, top: Column, bottom: Column, *, worst: bool) -> Reading:
        top, bottom = top * self.weights, bottom * self.weights
        numerators, denominators = self.by_question(top), self.by_question(bottom)
        if not worst:
            return Reading(numerators, denominators, ratio(numerators, denominators))
        ranking = np.searchsorted(self.rows, self.side.worst_first[np.isin(self.side.worst_first, self.rows)])
        tail = tail_ratio(top, bottom, ranking, math.ceil(len(ranking) * WORST_SHARE))
        return Reading(numerators, denominators, tail and tail._replace(influence=self.by_question(tail.influence)))


class Matching:
    """Gives each question a number that is the same in every run. An answer without one goes by its id.

    `within` is a run whose questions are the only ones that count.
    """

    def __init__(self, sides: Sequence[Side], pair_by: PairBy = "question", within: Side | None = None) -> None:
        self.sides, self._by_question = sides, pair_by == "question"
        everyone = [*sides, within] if within else sides
        numbering: dict[Hashable, int] = {}
        self.numbers = [
            np.array([numbering.setdefault(key, len(numbering)) for key in keys], dtype=np.intp)
            for keys in _keys(everyone, pair_by)
        ]
        self._size = len(numbering)
        self._is_question = np.array([isinstance(key, bytes) for key in numbering], dtype=np.bool_)
        self._wanted = np.ones(self._size, dtype=np.bool_)
        if within:
            self._wanted = self._marked(self.numbers.pop()[[key is not None for key in within.questions]])
        self._has = [self._marked(numbers) & self._wanted for numbers in self.numbers]
        self._required = self._wanted if within else self._has[0]
        self._rows = [side.scored[self._wanted[n[side.scored]]] for side, n in zip(sides, self.numbers, strict=True)]
        self.paired = bool(np.all(self._has, axis=0).any())
        self.whole = self._select(self._rows)

    def dropped(self, index: int) -> int:
        """How many of the first run's questions, or of those `within`, this run lacks."""
        if self.paired or self._is_question[self._required].any():
            return int((self._required & ~self._has[index]).sum())
        # With neither questions nor common ids, only a shortfall can be seen.
        return max(0, int(self._required.sum() - self._has[index].sum()))

    def read(self, chosen: Sequence[Answers], metric: str, *, worst: bool = False) -> list[Reading]:
        """A metric in each run. What comes with the test set counts only where every run has it."""
        counts = [answers.counts(metric) for answers in chosen]
        if self.paired and metric == REFUSALS:
            # Or a run could excuse its own refusals, by marking them `should_abstain`.
            disputed = ~np.all([answers.having("right_refusals + missed_refusals") for answers in chosen], axis=0)
            counts = [
                (top + answers.side.tallies.column("right_refusals", answers.rows) * disputed[answers.numbers], bottom)
                for answers, (top, bottom) in zip(chosen, counts, strict=True)
            ]
        elif self.paired and metric in GIVEN:
            given = [answers.having(GIVEN[metric].tallies) for answers in chosen]
            shared = np.all([marks for marks in given if marks.any()] or given, axis=0)
            counts = [
                (top * shared[answers.numbers], bottom * shared[answers.numbers])
                for answers, (top, bottom) in zip(chosen, counts, strict=True)
            ]
        return [answers.reading(*each, worst=worst) for answers, each in zip(chosen, counts, strict=True)]

    def thinned(self, index: int) -> int:
        """How many questions this run answers, but fewer times than the first run does."""
        first, own = (np.bincount(self.numbers[at], minlength=self._size) for at in (0, index))
        return int((self._has[index] & (own < first)).sum())

    def lacks(self, index: int) -> int:
        """How many questions that some run has this one lacks."""
        return int((np.any(self._has, axis=0) & ~self._has[index]).sum()) if self.paired else 0

    def pairs(self) -> list[tuple[int, int]]:
        """Rows of the first two runs that answer the same question. Repeats are paired in the order posted."""
        waiting: dict[int, deque[int]] = {}
        for row, number in enumerate(self.numbers[1].tolist()):
            waiting.setdefault(number, deque()).append(row)
        first = enumerate(self.numbers[0].tolist())
        return [(row, waiting[number].popleft()) for row, number in first if waiting.get(number)]

    def tag_values(self) -> list[tuple[str, str]]:
        """A tag is read from the first run that has it, so that retagging can't move a question out of its slice."""
        owners: dict[str, Side] = {}
        return sorted(key for side in self.sides for key in side.slices if owners.setdefault(key[0], side) is side)

    def slice(self, tag: str, value: str) -> list[Answers]:
        empty = np.array([], dtype=np.intp)
        tagged = [side.slices.get((tag, value), empty) for side in self.sides]
        own = [self._marked(numbers[rows]) for numbers, rows in zip(self.numbers, tagged, strict=True)]
        members = next((marks for marks in own if marks.any()), own[0])
        chosen = []
        for numbers, scored, rows, marks in zip(self.numbers, self._rows, tagged, own, strict=True):
            # Of several answers to one question, only those with the tag count, if any has it.
            inside = (members & ~marks)[numbers] & self.paired
            inside[rows] = True
            chosen.append(scored[inside[scored]])
        return self._select(chosen)

    def describe(self) -> Pairing:
        if not self.paired:
            note = "The runs share no question or id, so they are compared as separate samples, which is less exact."
            return Pairing("unpaired", 0, [note])
        first = self.whole[0]
        shared = self._marked(self.numbers[0][first.rows])
        by_id = ~self._is_question
        for side, numbers in zip(self.sides, self.numbers, strict=True):
            by_id[numbers[[key is None for key in side.questions]]] = True
        matched_by_id = int((by_id & shared).sum())
        notes = []
        if matched_by_id and self._by_question:
            notes.append(f"Answers with no question, or an erased one, were paired by id: {matched_by_id:,}.")
        if any(len(answers.rows) > answers.size for answers in self.whole):
            notes.append(f"Some questions have several answers, which count together: {first.size:,} are distinct.")
        for side, has in zip(self.sides, self._has, strict=True):
            if left_out := int((has & ~shared).sum()):
                notes.append(f"Questions of {side.run.name} left out, as not scored in every run: {left_out:,}.")
        method: Literal["question", "id", "mixed"] = "id" if matched_by_id == first.size else "mixed"
        return Pairing(method if matched_by_id else "question", first.size, notes)

    def _marked(self, numbers: Indexes) -> NDArray[np.bool_]:
        marks = np.zeros(self._size, dtype=np.bool_)
        marks[numbers] = True
        return marks

    def _select(self, chosen: Sequence[Indexes]) -> list[Answers]:
        repeats = [np.bincount(n[rows], minlength=self._size) for n, rows in zip(self.numbers, chosen, strict=True)]
        fewest = np.min(repeats, axis=0)
        selected = []
        for side, numbers, rows, own in zip(self.sides, self.numbers, chosen, repeats, strict=True):
            # A question weighs the same in every run, so that repeating the easy ones gains nothing.
            weight = fewest if self.paired else own
            kept = rows[weight[numbers[rows]] > 0]
            distinct, renumbered = np.unique(numbers[kept], return_inverse=True)
            weights = weight[numbers[kept]] / own[numbers[kept]]
            selected.append(Answers(side, kept, renumbered, weights, len(distinct)))
        return selected


def questions_behind(before: Reading, after: Reading) -> int:
    """How many questions bear on a difference: on its thinner side, since that side bounds what can be known."""
    return min(int(np.count_nonzero(reading.denominators)) for reading in (before, after))


def _keys(sides: Sequence[Side], pair_by: PairBy) -> list[Sequence[Hashable]]:
    if pair_by == "id":
        return [side.tallies.ids for side in sides]
    labelled = [list(zip(side.tallies.ids, side.questions, strict=True)) for side in sides]
    known = {item_id: key for items in reversed(labelled) for item_id, key in items if key}
    return [[key or known.get(item_id, item_id) for item_id, key in items] for items in labelled]

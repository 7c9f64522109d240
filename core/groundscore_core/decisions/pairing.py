"""Matching the answers of several runs by their questions."""

import copy
import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from groundscore_core.decisions.sides import GIVEN, REFUSALS, Indexes, Side, Slice
from groundscore_core.scoring.metrics import Column
from groundscore_core.scoring.scorecard import WORST_SHARE
from groundscore_core.stats.intervals import unseen_variance
from groundscore_core.stats.paired import PooledRatio, ratio, tail_ratio
from groundscore_schemas.comparisons import PairBy, Pairing
from groundscore_schemas.messages import coded, texts_of


class Reading(NamedTuple):
    """One run's counts for a metric, an entry a question.

    `unseen` is a cascade's allowance for the variance of the numerators' sum.
    """

    numerators: Column
    denominators: Column
    ratio: PooledRatio | None
    unseen: float = 0.0


class RowPair(NamedTuple):
    """A row of each of two runs, and the number of the question that both answer."""

    a: int
    b: int
    question: int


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

    def item_ids(self, questions: Indexes) -> list[str]:
        """The id of each question's first answer."""
        _, first = np.unique(self.numbers, return_index=True)
        return [self.side.tallies.ids[row] for row in self.rows[first[questions]].tolist()]

    def having(self, tallies: str) -> NDArray[np.bool_]:
        """For each question, whether it counts anything in these tallies."""
        return self.by_question(self.side.tallies.column(tallies, self.rows)) > 0

    def read(self, metric: str, *, worst: bool = False) -> Reading:
        return self.reading(metric, *self.counts(metric), worst=worst)

    def counts(self, metric: str) -> tuple[Column, Column]:
        top, bottom = self.side.counts(metric)
        return top[self.rows], bottom[self.rows]

    def undrawn(self, metric: str) -> NDArray[np.bool_]:
        """For each question, whether a cascade kept an answer to it from its expert."""
        odds, drawn = self.side.tallies.draws(metric, self.rows)
        return self.by_question(odds * (drawn == 0)) > 0

    def reading(self, metric: str, top: Column, bottom: Column, *, worst: bool) -> Reading:
        top, bottom = top * self.weights, bottom * self.weights
        numerators, denominators = self.by_question(top), self.by_question(bottom)
        if not worst:
            odds, drawn = (each * (bottom != 0) for each in self.side.tallies.draws(metric, self.rows))
            unseen = unseen_variance(float((odds * self.weights**2).sum()), float(drawn.sum()))
            return Reading(numerators, denominators, ratio(numerators, denominators, unseen), unseen)
        ranking = np.searchsorted(self.rows, self.side.worst_first[np.isin(self.side.worst_first, self.rows)])
        tail = tail_ratio(top, bottom, ranking, math.ceil(len(ranking) * WORST_SHARE))
        if tail:
            tail = tail._replace(influence=self.by_question(tail.influence))
        return Reading(numerators, denominators, tail)


class Matching:
    """Gives each question a number that is the same in every run. An answer without one goes by its id.

    `within` is a run whose questions are the only ones that count. `numbers` holds each run's numbers, row by row,
    and `whole` each run's scored answers to the shared questions. Unless the runs are `paired`, they share none, and
    `whole` holds every scored answer. `among` gives the positions of the runs that are matched, which is all of them
    unless `between` chose some. A "mark" is an array with a flag for each question's number.
    """

    def __init__(self, sides: Sequence[Side], pair_by: PairBy = "question", within: Side | None = None) -> None:
        self.sides, self.within, self._by_question = sides, within, pair_by == "question"
        everyone = [*sides, within] if within else sides
        numbering: dict[Hashable, int] = {}
        self.numbers = [
            np.array([numbering.setdefault(key, len(numbering)) for key in keys], dtype=np.intp)
            for keys in _keys(everyone, pair_by)
        ]
        self._size = len(numbering)
        self._is_question = np.array([isinstance(key, bytes) for key in numbering], dtype=np.bool_)
        wanted = np.ones(self._size, dtype=np.bool_)
        if within:
            wanted = self._marked(self.numbers.pop()[[key is not None for key in within.questions]])
        self._has = [self._marked(numbers) & wanted for numbers in self.numbers]
        self._required = wanted if within else self._has[0]
        self._scored = [side.scored[wanted[n[side.scored]]] for side, n in zip(sides, self.numbers, strict=True)]
        self._match(range(len(sides)))

    def between(self, *among: int) -> "Matching":
        """Some of the runs, on the questions that those share. Slices are still read from the tags of all."""
        some = copy.copy(self)
        some._match(among)
        return some

    def questions(self, chosen: Sequence[Answers]) -> Indexes:
        """The number of each question in a reading of paired runs."""
        return np.unique(self.numbers[self.among[0]][chosen[0].rows])

    def shared(self, one: int, other: int) -> int:
        """How many questions two runs both have."""
        return int((self._has[one] & self._has[other]).sum())

    def peers(self, index: int) -> list[int]:
        """The other runs of the same test set, which is to say that half of the smaller's questions are in both."""
        return [
            other
            for other in range(len(self.sides))
            if other != index
            and 2 * self.shared(index, other) >= min(self.shared(index, index), self.shared(other, other))
        ]

    def dropped(self) -> int:
        """How many of the first run's questions, or of those `within`, the second lacks."""
        if self.paired or self._is_question[self._required].any():
            return int((self._required & ~self._has[1]).sum())
        # With neither questions nor common ids, only a shortfall can be seen.
        return max(0, int(self._required.sum() - self._has[1].sum()))

    def thinned(self) -> int:
        """How many questions the second run answers, but fewer times than the first."""
        first, second = (np.bincount(numbers, minlength=self._size) for numbers in self.numbers[:2])
        return int((self._has[1] & (second < first)).sum())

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
        return [answers.reading(metric, *each, worst=worst) for answers, each in zip(chosen, counts, strict=True)]

    def lacks(self, index: int) -> int:
        """How many questions this run lacks of those that its peers have."""
        if not (others := self.peers(index)):
            return 0
        return int((np.any([self._has[other] for other in others], axis=0) & ~self._has[index]).sum())

    def pairs(self) -> list[RowPair]:
        """The first two runs' answers to the same question. Repeats go by id if the ids agree, or else in order."""
        second, pairs = self._rows_by_id(1), []
        for question, a in self._rows_by_id(0).items():
            b = second.get(question, {})
            by_id = [(a[item_id], b[item_id]) for item_id in a.keys() & b.keys()]
            in_order = list(zip(a.values(), b.values(), strict=False))
            pairs += [RowPair(*rows, question) for rows in (by_id if len(by_id) == len(in_order) else in_order)]
        return sorted(pairs)

    def slices(self) -> list[Slice]:
        """A tag is read from the first run that has it, so that retagging can't move a question out of its slice."""
        found: list[Slice] = []
        for side in self.sides:
            taken = {part.tag for part in found}
            found += [part for part in side.slices if part.tag not in taken]
        return sorted(found)

    def slice(self, part: Slice) -> list[Answers]:
        return self.select(self.scored_in(part))

    def scored_in(self, part: Slice | None) -> list[Indexes]:
        """Every run's scored rows in a slice, or with None in the whole run, be their questions shared or not."""
        if part is None:
            return self._scored
        empty = np.array([], dtype=np.intp)
        tagged = [side.slices.get(part, empty) for side in self.sides]
        own = [self._marked(numbers[rows]) for numbers, rows in zip(self.numbers, tagged, strict=True)]
        members = next((marks for marks in own if marks.any()), own[0])
        chosen = []
        for numbers, scored, rows, marks in zip(self.numbers, self._scored, tagged, own, strict=True):
            # Of several answers to one question, only those with the tag count, if any has it.
            inside = (members & ~marks)[numbers]
            inside[rows] = True
            chosen.append(scored[inside[scored]])
        return chosen

    def select(self, chosen: Sequence[Indexes]) -> list[Answers]:
        """Of these rows of every run, the answers to the questions that the matched runs share."""
        repeats = [np.bincount(self.numbers[at][chosen[at]], minlength=self._size) for at in self.among]
        fewest = np.min(repeats, axis=0)
        selected = []
        for at, own in zip(self.among, repeats, strict=True):
            numbers, rows = self.numbers[at], chosen[at]
            # A question weighs the same in every run, so that repeating the easy ones gains nothing.
            weight = fewest if self.paired else own
            kept = rows[weight[numbers[rows]] > 0]
            distinct, renumbered = np.unique(numbers[kept], return_inverse=True)
            weights = weight[numbers[kept]] / own[numbers[kept]]
            selected.append(Answers(self.sides[at], kept, renumbered, weights, len(distinct)))
        return selected

    def means(self, index: int, rows: Indexes, values: Column) -> Column:
        """For each question's number, the mean of one run's values over those of its rows that answer it, or 0."""
        numbers = self.numbers[index][rows]
        means: Column = np.bincount(numbers, values[rows], self._size) / np.bincount(
            numbers, minlength=self._size
        ).clip(1)
        return means

    def describe(self) -> Pairing:
        if not self.paired:
            note = coded(
                "compared_unpaired",
                "The runs share no question or id, so they are compared as separate samples, which is less exact.",
            )
            if len(self.sides) > 2:
                note = coded(
                    "no_question_in_every_run",
                    "No question is in every run, so each run's figures are on its own questions.",
                )
            return Pairing("unpaired", 0, [note.text], [note])
        first = self.whole[0]
        shared = self._marked(self.numbers[0][first.rows])
        by_id = ~self._is_question
        for side, numbers in zip(self.sides, self.numbers, strict=True):
            by_id[numbers[[key is None for key in side.questions]]] = True
        matched_by_id = int((by_id & shared).sum())
        notes = []
        if matched_by_id and self._by_question:
            notes.append(
                coded(
                    "paired_by_id",
                    "Answers with no question, or an erased one, were paired by id: {count:,}.",
                    count=matched_by_id,
                )
            )
        if any(len(answers.rows) > answers.size for answers in self.whole):
            notes.append(
                coded(
                    "repeated_questions",
                    "Some questions have several answers, which count as one. Distinct questions: {count:,}.",
                    count=first.size,
                )
            )
        anywhere = np.any(self._has, axis=0)
        for side, numbers, rows in zip(self.sides, self.numbers, self._scored, strict=True):
            if lacking := int((anywhere & ~self._marked(numbers[rows])).sum()):
                notes.append(
                    coded(
                        "questions_left_out",
                        "Questions not compared, because {run} has no scored answer to them: {count:,}.",
                        run=side.run.name,
                        count=lacking,
                    )
                )
        method: Literal["question", "id", "mixed"] = "id" if matched_by_id == first.size else "mixed"
        return Pairing(method if matched_by_id else "question", first.size, texts_of(notes), notes)

    def _rows_by_id(self, index: int) -> dict[int, dict[str, int]]:
        """For each question of one run."""
        rows: dict[int, dict[str, int]] = {}
        for row, item_id in enumerate(self.sides[index].tallies.ids):
            rows.setdefault(int(self.numbers[index][row]), {})[item_id] = row
        return rows

    def _marked(self, numbers: Indexes) -> NDArray[np.bool_]:
        marks = np.zeros(self._size, dtype=np.bool_)
        marks[numbers] = True
        return marks

    def _match(self, among: Sequence[int]) -> None:
        self.among = among
        self.paired = bool(np.all([self._has[index] for index in among], axis=0).any())
        self.whole = self.select(self._scored)


def questions_behind(before: Reading, after: Reading) -> int:
    """How many questions bear on a difference: on its thinner side, since that side bounds what can be known."""
    return min(int(np.count_nonzero(reading.denominators)) for reading in (before, after))


def _keys(sides: Sequence[Side], pair_by: PairBy) -> list[Sequence[Hashable]]:
    """What each row is matched by. One without a question takes the question that its id has in another run."""
    if pair_by == "id":
        return [side.tallies.ids for side in sides]
    labelled = [list(zip(side.tallies.ids, side.questions, strict=True)) for side in sides]
    known = {item_id: key for items in reversed(labelled) for item_id, key in items if key}
    return [[key or known.get(item_id, item_id) for item_id, key in items] for items in labelled]

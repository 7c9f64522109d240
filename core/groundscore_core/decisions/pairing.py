"""Matches the answers of several runs by their questions."""

import copy
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from groundscore_core.decisions.answers import Answers, MetricReading, QuestionSet, in_all, in_any, read_paired, size_of
from groundscore_core.decisions.sides import ComparedTallies, SliceKey
from groundscore_core.scoring.metrics import Column, Indexes
from groundscore_schemas.comparisons import PairBy


class RowPair(NamedTuple):
    """A row of each of two runs, and the number of the question that both answer."""

    a: int
    b: int
    question: int


class Matching:
    """Several runs, with a number for each question that is the same in them all.

    An answer without a question goes by its id. If a run is given as `within`, only its questions count.
    Runs are referred to by their positions in `sides`.

    numbers: for each run, the number of each row's question.
    among: the runs that are matched, which is all of them unless `between` chose some.
    paired: whether those runs share any question.
    whole: each one's scored answers to the shared questions, or all its scored answers if they share none.
    """

    def __init__(
        self, sides: Sequence[ComparedTallies], pair_by: PairBy = "question", within: ComparedTallies | None = None
    ) -> None:
        self.sides, self.within, self.pair_by = sides, within, pair_by
        numbering: dict[Hashable, int] = {}
        self.numbers = [
            np.array([numbering.setdefault(key, len(numbering)) for key in keys], dtype=np.intp)
            for keys in _keys([*sides, within] if within else sides, pair_by)
        ]
        self._size = len(numbering)
        # A question's key is its hash, in bytes. An id is a string.
        self._keyed_by_question = np.array([isinstance(key, bytes) for key in numbering], dtype=np.bool_)
        wanted = np.ones(self._size, dtype=np.bool_)
        if within:
            numbers_within = self.numbers.pop()
            has_question = [key is not None for key in within.questions]
            wanted = self._as_set(numbers_within[has_question])
        self._questions_of = [self._as_set(numbers) & wanted for numbers in self.numbers]
        self._required = wanted if within else self._questions_of[0]
        self._scored = []
        for side, numbers in zip(sides, self.numbers, strict=True):
            is_wanted = wanted[numbers[side.scored]]
            self._scored.append(side.scored[is_wanted])
        self._match(range(len(sides)))

    def between(self, *among: int) -> "Matching":
        """A matching of some of the runs, on the questions that those share. It still takes slices from all."""
        some = copy.copy(self)
        some._match(among)
        return some

    def read(self, chosen: Sequence[Answers], metric: str, *, worst: bool = False) -> list[MetricReading]:
        """Read a metric in the chosen answers of each run."""
        if self.paired:
            return read_paired(chosen, metric, worst=worst)
        return [answers.read(metric, worst=worst) for answers in chosen]

    def questions(self, chosen: Sequence[Answers]) -> Indexes:
        """The number of each question in the chosen answers of paired runs, in the order of a reading's entries."""
        first_run = self.among[0]
        return np.unique(self.numbers[first_run][chosen[0].rows])

    def shared(self, one: int, other: int) -> int:
        """How many questions two runs both have."""
        return size_of(self._questions_of[one] & self._questions_of[other])

    def peers(self, index: int) -> list[int]:
        """The other runs of the same test set: each shares with this one half of the smaller's questions, or more."""
        sizes = [size_of(questions) for questions in self._questions_of]
        others = (other for other in range(len(self.sides)) if other != index)
        return [other for other in others if 2 * self.shared(index, other) >= min(sizes[index], sizes[other])]

    def lacks(self, index: int) -> int:
        """How many questions a run lacks of those that its peers have."""
        if not (peers := self.peers(index)):
            return 0
        of_peers = in_any([self._questions_of[peer] for peer in peers])
        return size_of(of_peers & ~self._questions_of[index])

    def dropped(self) -> int:
        """How many of the first run's questions, or of those `within`, the second run lacks."""
        of_second = self._questions_of[1]
        if self.paired or (self._required & self._keyed_by_question).any():
            return size_of(self._required & ~of_second)
        # With neither questions nor common ids, only a shortfall can be seen.
        return max(0, size_of(self._required) - size_of(of_second))

    def thinned(self) -> int:
        """How many questions the second run answers, but fewer times than the first."""
        in_first, in_second = map(self._times_answered, self.numbers[:2])
        return size_of(self._questions_of[1] & (in_second < in_first))

    def unscored(self, index: int) -> int:
        """How many questions a run has no scored answer to, of those that any run has."""
        scored = self._as_set(self.numbers[index][self._scored[index]])
        return size_of(in_any(self._questions_of) & ~scored)

    def paired_by_id(self) -> int:
        """How many of the shared questions were paired by an id, because some run's answer has no question."""
        by_id = ~self._keyed_by_question
        for side, numbers in zip(self.sides, self.numbers, strict=True):
            lacks_question = [key is None for key in side.questions]
            by_id[numbers[lacks_question]] = True
        shared = self._as_set(self.numbers[0][self.whole[0].rows])
        return size_of(by_id & shared)

    def pairs(self) -> list[RowPair]:
        """The first two runs' answers to the same question. Repeats go by id if the ids agree, or else in order."""
        second, pairs = self._rows_by_question_and_id(1), []
        for question, a in self._rows_by_question_and_id(0).items():
            b = second.get(question, {})
            by_id = [(a[item_id], b[item_id]) for item_id in a.keys() & b.keys()]
            in_order = list(zip(a.values(), b.values(), strict=False))
            pairs += [RowPair(*rows, question) for rows in (by_id if len(by_id) == len(in_order) else in_order)]
        return sorted(pairs)

    def slices(self) -> list[SliceKey]:
        """The runs' slices. A tag is read from the first run that has it, so that retagging can't move a question."""
        found: list[SliceKey] = []
        for side in self.sides:
            taken = {part.tag for part in found}
            found += [part for part in side.slices if part.tag not in taken]
        return sorted(found)

    def slice(self, part: SliceKey) -> list[Answers]:
        """Each matched run's answers to the shared questions of a slice."""
        return self.select(self.scored_in(part))

    def scored_in(self, part: SliceKey | None) -> list[Indexes]:
        """Every run's scored rows in a slice, or with None in the whole run, whether or not they are shared."""
        if part is None:
            return self._scored
        no_rows = np.array([], dtype=np.intp)
        tagged_rows = [side.slices.get(part, no_rows) for side in self.sides]
        tagged = [self._as_set(numbers[rows]) for numbers, rows in zip(self.numbers, tagged_rows, strict=True)]
        # The first run that has the slice says which questions are in it.
        in_slice = next((questions for questions in tagged if questions.any()), tagged[0])
        chosen = []
        for at, scored in enumerate(self._scored):
            # Of several answers to one question, only those with the tag count. If none has it, they all do.
            untagged_here = in_slice & ~tagged[at]
            row_counts = untagged_here[self.numbers[at]]
            row_counts[tagged_rows[at]] = True
            chosen.append(scored[row_counts[scored]])
        return chosen

    def select(self, chosen: Sequence[Indexes]) -> list[Answers]:
        """Each matched run's answers to the shared questions, out of the chosen rows of every run."""
        times_answered = [self._times_answered(self.numbers[at][chosen[at]]) for at in self.among]
        fewest_times = np.min(times_answered, axis=0)
        selected = []
        for at, own_times in zip(self.among, times_answered, strict=True):
            # A question weighs the same in every run, so that repeating the easy ones gains nothing.
            # One that some run lacks weighs 0. Its answers in one run share its weight equally.
            question_weights = fewest_times if self.paired else own_times
            numbers = self.numbers[at][chosen[at]]
            is_kept = question_weights[numbers] > 0
            rows, numbers = chosen[at][is_kept], numbers[is_kept]
            row_weights = question_weights[numbers] / own_times[numbers]
            distinct, renumbered = np.unique(numbers, return_inverse=True)
            selected.append(Answers(self.sides[at], rows, renumbered, row_weights, len(distinct)))
        return selected

    def means(self, index: int, rows: Indexes, values: Column) -> Column:
        """Each question's mean of one run's values, over those of these rows that answer it, or 0 if none does."""
        numbers = self.numbers[index][rows]
        totals = np.bincount(numbers, weights=values[rows], minlength=self._size)
        means: Column = totals / self._times_answered(numbers).clip(1)
        return means

    def _match(self, among: Sequence[int]) -> None:
        self.among = among
        self.paired = bool(in_all([self._questions_of[index] for index in among]).any())
        self.whole = self.select(self._scored)

    def _rows_by_question_and_id(self, index: int) -> dict[int, dict[str, int]]:
        rows: dict[int, dict[str, int]] = {}
        for row, item_id in enumerate(self.sides[index].tallies.ids):
            rows.setdefault(int(self.numbers[index][row]), {})[item_id] = row
        return rows

    def _as_set(self, numbers: Indexes) -> QuestionSet:
        questions = np.zeros(self._size, dtype=np.bool_)
        questions[numbers] = True
        return questions

    def _times_answered(self, numbers: Indexes) -> Indexes:
        """How often each question's number occurs among these."""
        return np.bincount(numbers, minlength=self._size)


def _keys(sides: Sequence[ComparedTallies], pair_by: PairBy) -> list[Sequence[Hashable]]:
    """The key that each row is matched by. A row without a question takes the one that its id has in another run."""
    if pair_by == "id":
        return [side.tallies.ids for side in sides]
    runs = [list(zip(side.tallies.ids, side.questions, strict=True)) for side in sides]
    # In reverse, so that the first run to give an id a question has the last word.
    question_of_id = {item_id: question for rows in reversed(runs) for item_id, question in rows if question}
    return [[question or question_of_id.get(item_id, item_id) for item_id, question in rows] for rows in runs]

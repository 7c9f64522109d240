"""A run's labels as of each round that has a scorecard, in little more memory than one round takes."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import astuple

from groundscore_core.audit.merkle import RootBuilder
from groundscore_core.gold.correction import COUNTED, correct
from groundscore_core.scoring.metrics import Tallies
from groundscore_core.scoring.tally import Tally
from groundscore_schemas.results import ItemResult
from groundscore_schemas.samples import Corrected, CorrectionInputs

_counted = attrgetter(*COUNTED)


class RoundResult(Struct):
    """An item's result from one round, with its leaf and its counts."""

    round: int
    leaf: bytes
    result: ItemResult
    counts: Tally


class _ItemSummary(NamedTuple):
    """All that a correction needs of an item that nobody labelled."""

    strata: Mapping[str, str]
    counts: Tally


class Round:
    """Each item's latest result as of one round."""

    def __init__(self, corrections: Collection[CorrectionInputs]) -> None:
        self.leaves = RootBuilder()
        # By their counts in this round, the positions whose counts changed in the next: those that were retried.
        self.replaced: dict[tuple[float, ...], array[int]] = defaultdict(lambda: array("I"))
        self._wanted = {answer.position for inputs in corrections for answer in inputs.answers}
        self._strata = {tag for inputs in corrections for tag in inputs.strata}
        self._labelled: dict[int, ItemResult] = {}
        self._shared: dict[object, _ItemSummary] = {}
        self._kinds: list[_ItemSummary] = []

    def add(self, position: int, tags: Mapping[str, str], latest: RoundResult | None) -> None:
        if latest:
            self.leaves.add(latest.leaf)
            if position in self._wanted:
                self._labelled[position] = latest.result
        if self._wanted:
            kind = _ItemSummary(
                {tag: tags[tag] for tag in self._strata if tag in tags}, latest.counts if latest else Tally()
            )
            self._kinds.append(self._shared.setdefault((*kind.strata.items(), _counted(kind.counts)), kind))

    def corrected(self, inputs: CorrectionInputs) -> Corrected:
        return correct(inputs, ((position, *kind) for position, kind in enumerate(self._kinds)), self._labelled)


class Rounds:
    """All the rounds of a run. It keeps the last round's tallies, and steps back from those to the earlier ones."""

    def __init__(self, size: int, numbers: Collection[int], corrections: Collection[CorrectionInputs]) -> None:
        self.by_number = {number: Round(corrections) for number in sorted(numbers, reverse=True)}
        self._tallies = Tallies(size)

    def add(self, position: int, item_id: str, tags: Mapping[str, str], results: Sequence[RoundResult]) -> None:
        later = None
        for number, round_ in self.by_number.items():
            latest = next((each for each in reversed(results) if each.round <= number), None)
            round_.add(position, tags, latest)
            counts = astuple(latest.counts) if latest else ()
            if later is None:
                self._tallies.add(item_id, tags, counts)
            elif counts != later:
                round_.replaced[counts].append(position)
            later = counts

    def last_first(self) -> Iterator[tuple[int, Tallies]]:
        """Each round's number and tallies, from the last round back.

        It can be called only once, and a round's tallies are good only until the next is asked for.
        """
        for number, round_ in self.by_number.items():
            for counts, positions in round_.replaced.items():
                self._tallies.replace(positions, counts)
            yield number, self._tallies

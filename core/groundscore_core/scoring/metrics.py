"""A run's tallies as columns, and the metrics that are worked out from them."""

from array import array
from collections.abc import Mapping, Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from groundscore_core.scoring.formula import Formula
from groundscore_core.scoring.metric_table import METRICS
from groundscore_core.scoring.tally import ORIGINAL_COUNTS, Tally
from groundscore_core.stats.intervals import DIGITS, pooled_ratio, unseen_variance
from groundscore_schemas.common import Metric

MAX_TAG_VALUES = 200
MAX_SLICES = 1_000

Column = NDArray[np.float64]
Indexes = NDArray[np.intp]
Rows = Indexes | slice
ALL: Rows = slice(None)

_COLUMNS = {name: index for index, name in enumerate(Tally.__struct_fields__)}


class Tallies:
    """A run's tallies: a row for each item, in the order posted. An item without a result has a row of zeros."""

    def __init__(self, size: int) -> None:
        # Single precision, as stored, keeps a million items in 160 MB.
        self._counts = np.zeros((size, len(_COLUMNS)), dtype=np.float32, order="F")
        self._tagged: dict[str, dict[str, array[int]]] = {}
        self.ids: list[str] = []
        self._too_varied: set[str] = set()
        self._shortest = len(_COLUMNS)

    def __len__(self) -> int:
        return len(self._counts)

    def add(self, item_id: str, tags: Mapping[str, str], counts: Sequence[float]) -> None:
        row = len(self.ids)
        self.ids.append(item_id)
        size = len(counts)
        self._counts[row, :size] = counts
        if 0 < size < self._shortest:
            self._shortest = size
        for tag, value in tags.items():
            if tag in self._too_varied:
                continue
            values = self._tagged.setdefault(tag, {})
            values.setdefault(value, array("I")).append(row)
            if len(values) > MAX_TAG_VALUES or len(self._tagged) > MAX_TAG_VALUES:
                del self._tagged[tag]
                self._too_varied.add(tag)

    def replace(self, rows: Sequence[int], counts: Sequence[float]) -> None:
        """Give each of these rows the same counts."""
        self._counts[rows] = [*counts, *[0] * (len(_COLUMNS) - len(counts))]

    def slices(self) -> dict[tuple[str, str], Indexes]:
        """The rows of each tag and value."""
        return {
            (tag, value): np.array(rows, dtype=np.intp)
            for tag in sorted(self._sliced_tags())
            for value, rows in sorted(self._tagged[tag].items())
        }

    @property
    def unsliced_tags(self) -> set[str]:
        return self._too_varied | (self._tagged.keys() - self._sliced_tags())

    @property
    def slice_count(self) -> int:
        return sum(len(self._tagged[tag]) for tag in self._sliced_tags())

    def _sliced_tags(self) -> set[str]:
        """The tags to slice by: as many as fit in MAX_SLICES, those with the fewest values first."""
        sizes = sorted((len(values), tag) for tag, values in self._tagged.items())
        totals = accumulate(size for size, _ in sizes)
        return {tag for (_, tag), total in zip(sizes, totals, strict=True) if total <= MAX_SLICES}

    def column(self, counts: str | Formula, rows: Rows = ALL) -> Column:
        """One Tally field, or a formula of several, for each of these rows."""
        if isinstance(counts, Formula):
            return counts.evaluate(lambda field: self.column(field, rows))
        return self._counts[rows, _COLUMNS[counts]].astype(np.float64)

    def total(self, counts: str | Formula, rows: Rows = ALL) -> int:
        return max(0, round(self.column(counts, rows).sum()))

    def can_measure(self, name: str) -> bool:
        """Whether every result has the counts that a metric reads. One stored before a count was added lacks it."""
        stored = max(self._shortest, ORIGINAL_COUNTS)
        return stored == len(_COLUMNS) or all(_COLUMNS[field] < stored for field in METRICS[name].counts)

    def fraction(self, name: str, rows: Rows = ALL) -> tuple[Column, Column]:
        """A metric's numerator and denominator for each of these rows. Both are 0 if it cannot be measured."""
        metric = METRICS[name]
        numerators, denominators = self.column(metric.numerator, rows), self.column(metric.denominator, rows)
        if not self.can_measure(name):
            return np.zeros_like(numerators), np.zeros_like(denominators)
        return numerators, denominators

    def draws(self, name: str, rows: Rows = ALL) -> tuple[Column, Column]:
        """The odds against each row's being drawn for a cascade's second judge, and whether it was drawn.

        Both are 0 for a row that was not left to chance, and where the metric does not rest on its labels.
        """
        metric = METRICS[name]
        counted = metric.judged and self.column(metric.denominator, rows) != 0
        return self.column("odds_against_draw", rows) * counted, self.column("drawn", rows) * counted

    def metric(self, name: str, rows: Rows = ALL) -> Metric:
        """A rate over these rows, with its interval."""
        unseen = 0.0
        if self.column("odds_against_draw", rows).any():
            odds, drawn = self.draws(name, rows)
            unseen = unseen_variance(float(odds.sum()), float(drawn.sum()))
        metric = pooled_ratio(*self.fraction(name, rows), added_variance=unseen)
        if (formula := METRICS[name].whole) and (whole := self.total(formula, rows)):
            metric.left_out = round(max(0, 1 - metric.denominator / whole), DIGITS)
        return metric

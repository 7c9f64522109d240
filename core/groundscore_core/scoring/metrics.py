"""Every metric as a ratio of a run's tallies."""

from array import array
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from groundscore_core.scoring.plan import REFERENCE_METRICS
from groundscore_core.scoring.tally import Tally
from groundscore_core.stats.intervals import DIGITS, pooled_ratio, unseen_variance
from groundscore_schemas.common import Metric

MAX_TAG_VALUES = 200
MAX_SLICES = 1_000

Column = NDArray[np.float64]
Rows = NDArray[np.intp] | slice
ALL: Rows = slice(None)


class Ratio(NamedTuple):
    """Sums of Tally fields. `whole` is the denominator before anything unchecked was left out."""

    numerator: str
    denominator: str
    whole: str | None = None
    higher_is_better: bool = True


METRICS = {
    "faithfulness": Ratio("faithful", "faithfulness_checked", whole="statements"),
    "citation_precision": Ratio("counting_citations", "precision_checked", whole="citations"),
    "strict_precision": Ratio("supported_citations", "precision_checked", whole="citations"),
    "citation_recall": Ratio("recalled", "recall_checked", whole="statements"),
    "citation_coverage": Ratio("cited_statements", "statements"),
    "unchecked_citations": Ratio("unchecked_citations", "citations", higher_is_better=False),
    "citation_hallucination": Ratio("unknown_citations + dead_citations", "citations", higher_is_better=False),
    "unknown_source": Ratio("unknown_citations", "citations", higher_is_better=False),
    "dead_url": Ratio("dead_citations", "citations", higher_is_better=False),
    "abstention_correctness": Ratio(
        "right_refusals + right_answers", "right_refusals + right_answers + missed_refusals + wrong_refusals"
    ),
    "missed_refusals": Ratio("missed_refusals", "right_refusals + missed_refusals", higher_is_better=False),
    "wrong_refusals": Ratio("wrong_refusals", "right_answers + wrong_refusals", higher_is_better=False),
    "answer_relevance": Ratio("relevance", "relevance_checked"),
    "completeness": Ratio("complete", "completeness_checked"),
    "factual_correctness": Ratio("correct", "correctness_checked"),
    "context_recall": Ratio("retrieved", "retrieval_checked", whole="reference_statements"),
    "context_precision": Ratio("useful_sources", "sources_checked", whole="reference_sources"),
}
# Those that rest on a judge's labels.
_JUDGED = {"faithfulness", "citation_precision", "strict_precision", "citation_recall", *REFERENCE_METRICS}

_COLUMNS = {name: index for index, name in enumerate(Tally.__struct_fields__)}


class Tallies:
    """A run's tallies: a row for each item, in the order posted. An item without a result has a row of zeros."""

    def __init__(self, size: int) -> None:
        # Single precision, as stored, keeps a million items in 160 MB.
        self._counts = np.zeros((size, len(_COLUMNS)), dtype=np.float32, order="F")
        self._tagged: dict[str, dict[str, array[int]]] = {}
        self.ids: list[str] = []
        self._too_varied: set[str] = set()

    def __len__(self) -> int:
        return len(self._counts)

    def add(self, item_id: str, tags: Mapping[str, str], counts: Sequence[float]) -> None:
        row = len(self.ids)
        self.ids.append(item_id)
        self._counts[row, : len(counts)] = counts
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

    def slices(self) -> dict[tuple[str, str], NDArray[np.intp]]:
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
        """As many as fit, those with the fewest values first."""
        sizes = sorted((len(values), tag) for tag, values in self._tagged.items())
        totals = accumulate(size for size, _ in sizes)
        return {tag for (_, tag), total in zip(sizes, totals, strict=True) if total <= MAX_SLICES}

    def column(self, fields: str, rows: Rows = ALL) -> Column:
        """One Tally field, or several joined by " + ", for each of these rows."""
        first, *others = (self._counts[rows, _COLUMNS[name]].astype(np.float64) for name in fields.split(" + "))
        return sum(others, first)

    def total(self, fields: str, rows: Rows = ALL) -> int:
        return max(0, round(self.column(fields, rows).sum()))

    def draws(self, name: str, rows: Rows = ALL) -> tuple[Column, Column]:
        """For each row that a cascade left to its draw: the odds against it, and whether it was drawn.

        Both are 0 for other rows, and where the metric does not rest on the judge's labels of that row.
        """
        counted = name in _JUDGED and self.column(METRICS[name].denominator, rows) != 0
        return self.column("odds_against_draw", rows) * counted, self.column("drawn", rows) * counted

    def metric(self, name: str, rows: Rows = ALL) -> Metric:
        ratio = METRICS[name]
        top, bottom = self.column(ratio.numerator, rows), self.column(ratio.denominator, rows)
        unseen = 0.0
        if self.column("odds_against_draw", rows).any():
            unseen = unseen_variance(*(float(column.sum()) for column in self.draws(name, rows)))
        metric = pooled_ratio(top, bottom, added_variance=unseen)
        if ratio.whole and (whole := self.total(ratio.whole, rows)):
            metric.left_out = round(max(0, 1 - metric.denominator / whole), DIGITS)
        return metric

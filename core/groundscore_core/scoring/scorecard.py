"""A run's scores, as a pure function of its tallies."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import asdict
from numpy.typing import NDArray

from groundscore_core.scoring.formula import count
from groundscore_core.scoring.metric_definition import MetricDefinition
from groundscore_core.scoring.metric_table import metrics_for
from groundscore_core.scoring.metrics import ALL, Rows, Tallies
from groundscore_schemas.results import Diagnosis
from groundscore_schemas.scorecards import Counts, Metrics, Scores, Slice, Worst

WORST_SHARE = 0.05

# The worst answers are those with the largest share of failed checks.
CHECKS = count("faithfulness_checked") + count("precision_checked")
CHECKS_PASSED = count("faithful") + count("counting_citations") - count("dead_citations")


def score(tallies: Tallies, all_posted: bool = True, only_added: Collection[str] | None = None) -> Scores:
    """Work out a run's scores, overall and for each slice.

    `all_posted` is false for a run that still expects more items. `only_added` names the `added_metrics` to give, so
    that an older scorecard can be made again as it was.
    """
    metrics = [
        metric
        for name, metric in metrics_for("scorecard").items()
        if metric.field or (tallies.can_measure(name) and (only_added is None or name in only_added))
    ]
    scored, english, chinese = (tallies.total(field) for field in ("scored", "english", "chinese"))
    languages = {"en": english, "zh": chinese, "other": scored - english - chinese}
    overall, worst = _measure(metrics, tallies, ALL), worst_rows(tallies)

    def metrics_of(rows: NDArray[np.intp]) -> dict[str, Any]:
        # In a run of one answer, which is the commonest, every slice is the whole run.
        return asdict(overall if len(rows) == len(tallies) else _measure(metrics, tallies, rows))

    return Scores(
        **asdict(overall),
        complete=all_posted and scored == len(tallies),
        diagnoses={diagnosis.value: tallies.total(diagnosis) for diagnosis in Diagnosis},
        languages={language: items for language, items in languages.items() if items},
        slices=[Slice(**metrics_of(rows), tag=tag, value=value) for (tag, value), rows in tallies.slices().items()],
        unsliced_tags=sorted(tallies.unsliced_tags),
        worst=Worst(**metrics_of(worst), item_ids=[tallies.ids[row] for row in worst]),
    )


def worst_rows(tallies: Tallies) -> NDArray[np.intp]:
    rows = worst_first(tallies)
    return rows[: math.ceil(len(rows) * WORST_SHARE)]


def worst_first(tallies: Tallies) -> NDArray[np.intp]:
    """The rows that had anything to check, ordered by their share of failures, then by their number of failures."""
    checked = tallies.column(CHECKS)
    rows = np.flatnonzero(checked > 0)
    passed = tallies.column(CHECKS_PASSED, rows)
    failures = np.clip(checked[rows] - passed, 0, checked[rows])
    # lexsort sorts by its last key first, and leaves ties in the order posted.
    return rows[np.lexsort((-failures, -failures / checked[rows]))]


def _measure(metrics: Sequence[MetricDefinition], tallies: Tallies, rows: Rows) -> Metrics:
    """Measure each metric over these rows, and put it in its field."""
    fields: dict[str, Any] = defaultdict(dict)
    for metric in metrics:
        holder = fields[metric.path[0]] if len(metric.path) > 1 else fields
        holder[metric.path[-1]] = tallies.metric(metric.name, rows)
    totals = {field: tallies.total(field, rows) for field in Counts.__struct_fields__ if field != "items"}
    fields["counts"] = Counts(items=len(tallies) if isinstance(rows, slice) else len(rows), **totals)
    return msgspec.convert(fields, Metrics)

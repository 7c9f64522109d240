"""A run's scores, as a pure function of its tallies."""

import math
from functools import partial
from typing import Any

import numpy as np
from msgspec.structs import asdict
from numpy.typing import NDArray

from groundscore_core.scoring.metrics import ALL, Rows, Tallies
from groundscore_schemas.results import Diagnosis
from groundscore_schemas.scorecards import (
    Abstention,
    CitationSupport,
    Counts,
    HallucinationParts,
    Metrics,
    Scores,
    Slice,
    Worst,
)

WORST_SHARE = 0.05


def score(tallies: Tallies, all_posted: bool = True) -> Scores:
    """`all_posted` is false for a run that still expects more items."""
    scored, english, chinese = (tallies.total(field) for field in ("scored", "english", "chinese"))
    languages = {"en": english, "zh": chinese, "other": scored - english - chinese}
    overall, worst = _metrics(tallies, ALL), worst_rows(tallies)

    def metrics_of(rows: NDArray[np.intp]) -> dict[str, Any]:
        # In a run of one answer, which is the commonest, every slice is the whole run.
        return asdict(overall if len(rows) == len(tallies) else _metrics(tallies, rows))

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
    """The items that had anything to check: by share of failures, then by number, then as posted."""
    checked = tallies.column("faithfulness_checked + precision_checked")
    rows = np.flatnonzero(checked > 0)
    passed = tallies.column("faithful + counting_citations", rows) - tallies.column("dead_citations", rows)
    failures = np.clip(checked[rows] - passed, 0, checked[rows])
    return rows[np.lexsort((-failures, -failures / checked[rows]))]


def _metrics(tallies: Tallies, rows: Rows) -> Metrics:
    metric = partial(tallies.metric, rows=rows)
    totals = {field: tallies.total(field, rows) for field in Counts.__struct_fields__ if field != "items"}
    return Metrics(
        faithfulness=metric("faithfulness"),
        citation_support=CitationSupport(
            precision=metric("citation_precision"),
            strict_precision=metric("strict_precision"),
            recall=metric("citation_recall"),
            coverage=metric("citation_coverage"),
            unchecked=metric("unchecked_citations"),
        ),
        citation_hallucination=metric("citation_hallucination"),
        hallucination_parts=HallucinationParts(metric("unknown_source"), metric("dead_url")),
        abstention=Abstention(metric("abstention_correctness"), metric("missed_refusals"), metric("wrong_refusals")),
        answer_relevance=metric("answer_relevance"),
        completeness=metric("completeness"),
        factual_correctness=metric("factual_correctness"),
        context_recall=metric("context_recall"),
        context_precision=metric("context_precision"),
        counts=Counts(items=len(tallies) if isinstance(rows, slice) else len(rows), **totals),
    )

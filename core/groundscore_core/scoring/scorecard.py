"""A run's scores, as a pure function of its tallies."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from groundscore_core.scoring.metrics import ALL, Rows, Tallies
from groundscore_schemas.results import Diagnosis
from groundscore_schemas.scorecards import (
    Abstention,
    CitationSupport,
    Counts,
    HallucinationParts,
    Scores,
    Slice,
    Worst,
)

WORST_SHARE = 0.05


def score(tallies: Tallies, all_posted: bool = True) -> Scores:
    """`all_posted` is false for a run that still expects more items."""
    scored, english, chinese = (tallies.total(field) for field in ("scored", "english", "chinese"))
    languages = {"en": english, "zh": chinese, "other": scored - english - chinese}
    worst = worst_rows(tallies)
    return Scores(
        **_metrics(tallies, ALL),
        complete=all_posted and scored == len(tallies),
        diagnoses={diagnosis.value: tallies.total(diagnosis) for diagnosis in Diagnosis},
        languages={language: items for language, items in languages.items() if items},
        slices=[
            Slice(**_metrics(tallies, rows), tag=tag, value=value) for (tag, value), rows in tallies.slices().items()
        ],
        unsliced_tags=sorted(tallies.unsliced_tags),
        worst=Worst(**_metrics(tallies, worst), item_ids=[tallies.ids[row] for row in worst]),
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


def _metrics(tallies: Tallies, rows: Rows) -> dict[str, Any]:
    def each(*names: str) -> Any:
        return (tallies.metric(name, rows) for name in names)

    plain = (
        "faithfulness",
        "citation_hallucination",
        "answer_relevance",
        "completeness",
        "factual_correctness",
        "context_recall",
        "context_precision",
    )
    support = ("citation_precision", "strict_precision", "citation_recall", "citation_coverage", "unchecked_citations")
    totals = {field: tallies.total(field, rows) for field in Counts.__struct_fields__ if field != "items"}
    return {
        **dict(zip(plain, each(*plain), strict=True)),
        "citation_support": CitationSupport(*each(*support)),
        "hallucination_parts": HallucinationParts(*each("unknown_source", "dead_url")),
        "abstention": Abstention(*each("abstention_correctness", "missed_refusals", "wrong_refusals")),
        "counts": Counts(items=len(tallies) if isinstance(rows, slice) else len(rows), **totals),
    }

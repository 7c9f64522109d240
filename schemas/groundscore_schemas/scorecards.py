from datetime import datetime
from typing import Annotated

from msgspec import UNSET, Meta, Struct, UnsetType

from groundscore_schemas.common import Metric
from groundscore_schemas.items import Item
from groundscore_schemas.reading import ReadingOptions
from groundscore_schemas.results import ItemResult
from groundscore_schemas.runs import Run
from groundscore_schemas.samples import Corrected
from groundscore_schemas.spend import Cost
from groundscore_schemas.trust import Trust


class CitationSupport(Struct):
    """Whether citations hold. `coverage` is for information only; `unchecked` is the share without source text."""

    precision: Metric
    strict_precision: Metric
    recall: Metric
    coverage: Metric
    unchecked: Metric


class HallucinationParts(Struct):
    unknown_source: Metric
    dead_url: Metric


class Abstention(Struct):
    """Whether answers refuse when they should. A refusal is missed if it was due, and wrong if it was not."""

    correctness: Metric
    missed_refusals: Metric
    wrong_refusals: Metric


class Counts(Struct):
    items: int
    scored: int
    unjudged: int
    refusals: int
    partial_refusals: int
    empty_answers: int
    statements: int
    citations: int
    unknown_citations: int
    dead_citations: int
    unchecked_citations: int
    cached: int
    escalated: int
    disputed: int


class Metrics(Struct, kw_only=True):
    """Every metric, over some set of items."""

    faithfulness: Metric
    citation_support: CitationSupport
    citation_hallucination: Metric
    hallucination_parts: HallucinationParts
    abstention: Abstention
    answer_relevance: Metric
    completeness: Metric
    factual_correctness: Metric
    context_recall: Metric
    context_precision: Metric
    counts: Counts
    added_metrics: Annotated[
        dict[str, Metric] | UnsetType,
        Meta(
            description="Metrics without a field of their own, by name. One that is newer than the scorecard or its "
            "results is left out, and so is this field if it would be empty."
        ),
    ] = UNSET


class Slice(Metrics, kw_only=True):
    """The items that share a tag's value."""

    tag: str
    value: str


class Worst(Metrics, kw_only=True):
    """The 5% of items with the largest share of failed statements and citations, worst first."""

    item_ids: list[str]


class Scores(Metrics, kw_only=True):
    """All that follows from a run's labels alone."""

    complete: Annotated[bool, Meta(description="False if any item is pending or unjudged, or yet to come.")]
    diagnoses: dict[str, int]
    languages: dict[str, int]
    slices: list[Slice]
    unsliced_tags: Annotated[list[str], Meta(description="Tags with too many values to slice by.")]
    worst: Worst


class Scorecard(Scores, kw_only=True):
    """A run's metrics, their uncertainty, and how far its judge can be trusted."""

    run_id: str
    revision: Annotated[int, Meta(description="From 1. A run that has not ended gives a provisional revision 0.")]
    round: int
    cut_short: Annotated[bool, Meta(description="The run was cancelled, or still expects more parts.")]
    created_at: datetime
    judge: str
    judge_version_id: str
    trust: Trust
    cost: Cost
    reading: ReadingOptions
    links_checked: bool
    warnings: list[str]
    corrected: Corrected | None = None


class ScoredRun(Struct):
    """A run that has ended, with its scorecard and every item in order."""

    run: Run
    scorecard: Scorecard
    items: list[ItemResult]


class ItemDetail(Struct):
    """An item and its verdicts. `item` is null once its text is erased."""

    item: Item | None
    result: ItemResult

"""Runs side by side, and the vendor report."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from groundscore_schemas.common import Metric, Name
from groundscore_schemas.messages import CodedWarnings, Message
from groundscore_schemas.trust import Trust

MAX_COMPARED_RUNS = 8

PairBy = Annotated[
    Literal["question", "id"], Meta(description="Use `id` where one question is asked of many different documents.")
]


class Pairing(Struct):
    """How answers were matched. `questions` counts those that every run has scored; `notes` name what was left out."""

    method: Literal["question", "id", "mixed", "unpaired"]
    questions: int
    notes: list[str]
    coded_notes: Annotated[list[Message], Meta(description="The same notes, each with its code and values.")] = []


class ComparedRun(Struct):
    """A run in a comparison or a gate, with how it was scored. `name` is its system and version, or else its id."""

    id: str
    name: str
    system: str | None
    version: str | None
    judge: str
    judge_version_id: str
    items: int
    complete: bool
    trust: Trust
    revision: Annotated[int, Meta(description="The revision of the scorecard that `trust` was read from.")] = 0
    links_checked: bool = False
    marker_scope: str = "sentence"
    embedding_model: str | None = None
    reader_version: Annotated[int, Meta(description="The version of the code that read its answers.")] = 1
    markers: Annotated[str | None, Meta(description="The marker style. An older record has null.")] = None
    index_base: int | None = None


class MetricDifference(Struct):
    """The difference in one metric, `run` minus `against`, with its 95% interval.

    It is over the questions that both runs have scored.

    The verdict allows for the number of comparisons made. Where there is `no verdict`, `reason` says why.
    """

    run: str
    against: str
    difference: float
    low: float | None
    high: float | None
    verdict: Literal["better", "worse", "no clear difference", "no verdict"]
    reason: str | None = None


class MetricComparison(Struct):
    """One metric across the runs. `values` has an entry for each run, in order, over the shared questions."""

    values: list[Metric]
    differences: list[MetricDifference]


class SliceComparison(Struct):
    """The comparison over the questions that share one value of a tag."""

    tag: str
    value: str
    questions: int
    metrics: dict[str, MetricComparison]


class ComparisonRequest(Struct, forbid_unknown_fields=True):
    """Runs to compare on the questions that they share."""

    runs: Annotated[list[Name], Meta(min_length=2, max_length=MAX_COMPARED_RUNS)]
    by: Annotated[list[Name] | None, Meta(description="The tags to slice by. By default, all.")] = None
    pair_by: PairBy = "question"


class SideBySide(Struct, kw_only=True):
    """What a comparison finds, before it is stored."""

    runs: list[ComparedRun]
    pairing: Pairing
    metrics: dict[str, MetricComparison]
    slices: list[SliceComparison]
    warnings: list[str]
    coded_warnings: CodedWarnings = []


class Comparison(SideBySide):
    """Each metric's paired difference between every two runs, overall and by slice."""

    id: str
    created_by: str
    created_at: datetime


class VendorReportRequest(ComparisonRequest):
    """The runs for a vendor report: one for each vendor, all on the same test set."""

    hard_tags: Annotated[
        dict[Name, list[Name]] | None,
        Meta(description="Tag values that mark a hard case. By default `hard: true` or `difficulty: hard`."),
    ] = None


class Unchecked(Struct):
    """The shares of a vendor's whole output that no score covers."""

    citations: Annotated[float | None, Meta(description="Citations of a source without text.")]
    statements: Annotated[float | None, Meta(description="Statements left out of faithfulness for that reason.")]
    answers: Annotated[float | None, Meta(description="Answers that were not judged.")]
    missing_questions: Annotated[int, Meta(description="Questions that another vendor answered and this one lacks.")]


class Example(Struct):
    """A sample of a vendor's answers: one without fault, the median of those with faults, or its worst."""

    kind: Literal["sound", "typical_fault", "worst"]
    item_id: str
    position: int


class Vendor(Struct):
    """A vendor's three dimensions on the shared questions, and what it refused or could not show."""

    run_id: str
    name: str
    faithfulness: Metric
    citation_precision: Metric
    citation_recall: Metric
    citation_hallucination: Metric
    refusals: Metric
    unchecked: Unchecked
    examples: Annotated[list[Example], Meta(description="Empty in a report that was made without them.")] = []


class Makeup(Struct):
    """What a test set or a gold set is made of.

    `strata` counts its entries by tag and value. `hard_share` is null if none is marked as a hard case.
    """

    size: int
    strata: dict[str, dict[str, int]]
    hard_share: float | None


class JudgeEvidence(Struct):
    """A judge version's meta-evaluation, and the gold set behind it."""

    judge: str
    judge_version_id: str
    trust: Trust
    gold_set: Makeup | None


class Conclusion(Struct):
    """A vendor report's conclusion. The main metrics are those of the three dimensions."""

    finding: Annotated[Message, Meta(description="One sentence, with its figures.")]
    leader: Annotated[
        str | None, Meta(description="The run on the shortlist that clearly beats all the others on a main metric.")
    ]
    shortlist: Annotated[list[str], Meta(description="The runs that no other clearly beats on a main metric.")]
    caveats: list[Message]


class VendorReport(Comparison):
    """A comparison with what procurement must know to rely on it."""

    vendors: list[Vendor]
    test_set: Makeup
    judges: list[JudgeEvidence]
    conclusion: Annotated[Conclusion | None, Meta(description="Null in a report that was made without one.")] = None
    hard_tags: Annotated[
        dict[str, list[str]] | None, Meta(description="The tag values that were given to mark hard cases.")
    ] = None


class ComparisonEntry(Struct):
    """A stored comparison or vendor report, in a list."""

    id: str
    run_ids: list[str]
    created_by: str
    created_at: datetime

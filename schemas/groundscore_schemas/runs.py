"""Runs: how one is asked for, and its state."""

from datetime import datetime
from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Generic, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from groundscore_schemas import limits
from groundscore_schemas.common import Name
from groundscore_schemas.messages import CodedReason, CodedWarnings
from groundscore_schemas.reading import ReadingOptions
from groundscore_schemas.responses import ResponseFormat
from groundscore_schemas.spend import check_budget

# Items are decoded one by one, so that every bad one can be named. The API's document shows them as PostedItem.
Posted = TypeVar("Posted")

Purpose = Literal["scoring", "meta_eval", "monitor", "pairwise"]
MetricChoice = Literal[
    "faithfulness",
    "citation_support",
    "citation_hallucination",
    "answer_relevance",
    "completeness",
    "factual_correctness",
    "context_recall",
    "context_precision",
]


class RunStatus(StrEnum):
    """A run's state. It stays `paused` until someone resumes it, and is `failed` if no item could be judged."""

    QUEUED = "queued"
    RUNNING = "running"
    PAUSED = "paused"
    COMPLETED = "completed"
    FAILED = "failed"
    CANCELLED = "cancelled"


class RunOptions(Struct, kw_only=True):
    """How a run is scored.

    With `check_urls`, a check is one GET with 10 seconds and 5 redirects. It reads no body, sends no cookie or
    password, and uses no proxy. Special addresses are refused after each redirect too. A worker has at most 2 checks of
    a host under way, 0.2 seconds apart. After 3 timeouts, 429s or 503s in a row it leaves the host alone for a minute,
    and its links are unknown meanwhile. A missing name is dead only if the same resolver finds `example.com`, since a
    closed network would call every outside name missing.

    `batch` and `flex` are refused if none of the judge's models offers them, and the other members of a panel or
    cascade are called directly. `batch` cannot go with `embedding_model`. It sends up to 1,000 items at a time to each
    model, and the run stays `running` meanwhile.
    """

    judge: Annotated[
        Name | None, Meta(description="`local`, `rule`, `PROVIDER:MODEL` or a saved judge.", examples=["rule"])
    ] = None
    system: Annotated[Name | None, Meta(description="What wrote the answers.", examples=["support-bot"])] = None
    version: Annotated[Name | None, Meta(description="That system's version label.", examples=["2.4.0"])] = None
    check_urls: Annotated[bool, Meta(description="Request each cited URL, to find dead links.")] = False
    cache: Annotated[bool, Meta(description="Reuse verdicts that this judge version gave before.")] = True
    budget_usd: Annotated[Decimal | None, Meta(description="The run pauses at this spend.", examples=["5.00"])] = None
    batch: Annotated[bool, Meta(description="Use the provider's batch API: half price, but it can take a day.")] = False
    flex: Annotated[bool, Meta(description="Use OpenAI's flex tier: half price, but calls can take minutes.")] = False
    metrics: Annotated[
        Annotated[list[MetricChoice], Meta(max_length=32)] | None,
        Meta(
            description="The three dimensions are always scored. By default so are the reference metrics, "
            "for items with a `reference`, and relevance, with the `local` judge.",
        ),
    ] = None
    embedding_model: Annotated[Name | None, Meta(description="`PROVIDER:MODEL`, for relevance.")] = None
    reading: ReadingOptions = msgspec.field(default_factory=ReadingOptions)

    def __post_init__(self) -> None:
        check_budget(self.budget_usd)

    @property
    def scores_relevance(self) -> bool:
        return "answer_relevance" in (self.metrics or ())


Format = Annotated[ResponseFormat | None, Meta(description="Each item holds this vendor's own `response`.")]
Open = Annotated[bool, Meta(description="More parts will follow. The run ends only after a part that is not open.")]


class RunRequest(RunOptions, Generic[Posted], kw_only=True):
    """A batch of answers to score."""

    items: Annotated[list[Posted], Meta(description=f"From 1 to {limits.REQUEST_ITEMS:,} items.")]
    format: Format = None
    open: Open = False
    file_encoding: Annotated[
        Name | None,
        Meta(
            description="The encoding in which a client read the items from a file. "
            "The run's warnings name it, unless it is Unicode.",
            examples=["utf-8"],
        ),
    ] = None


class PartRequest(Struct, Generic[Posted], forbid_unknown_fields=True):
    """More items for an open run. A last part may be empty."""

    items: list[Posted]
    format: Format = None
    open: Open = False


class ResumeRequest(Struct, forbid_unknown_fields=True):
    budget_usd: Annotated[Decimal | None, Meta(description="A new budget for the run.", examples=["10.00"])] = None

    def __post_init__(self) -> None:
        check_budget(self.budget_usd)


class RunCounts(Struct):
    items: int
    scored: int
    unjudged: int


class Run(Struct):
    """A batch of items, frozen as posted and scored by one judge version."""

    id: str
    status: RunStatus
    status_reason: Annotated[
        str | None, Meta(description="Why the run is paused, failed or stalled, or what it waits for.")
    ]
    counts: RunCounts
    warnings: list[str]
    system: str | None
    version: str | None
    judge: str
    judge_version_id: str
    options: RunOptions
    purpose: Purpose
    open: bool
    round: Annotated[int, Meta(description="1, plus the times that unjudged items were retried.")]
    created_by: str
    created_at: datetime
    finished_at: datetime | None
    coded_status_reason: CodedReason = None
    coded_warnings: CodedWarnings = []

    @property
    def at_rest(self) -> bool:
        """Whether nothing more will happen to the run unless someone acts."""
        return self.finished_at is not None or self.status == RunStatus.PAUSED

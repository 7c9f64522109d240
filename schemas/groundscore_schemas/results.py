"""The verdicts on one item. Fields that hold users' text are null once that text is erased."""

from enum import StrEnum
from typing import Annotated, Literal

from msgspec import Meta, Struct

from groundscore_schemas.common import Label, Span
from groundscore_schemas.items import Language
from groundscore_schemas.messages import CodedReason, Message
from groundscore_schemas.pairwise import Preference
from groundscore_schemas.reading import Context, SetAside

CitationStatus = Literal["ok", "unknown_source", "dead_url", "no_text"]
SourcePosition = Annotated[int, Meta(description="The source's position in the item, from 0.")]


class Diagnosis(StrEnum):
    """Why a statement failed. Where several apply, the first of these is given."""

    IN_NO_SOURCE = "in_no_source"
    FAITHFUL_TO_WRONG_SOURCE = "faithful_to_wrong_source"
    CITED_WRONG_SOURCE = "cited_wrong_source"
    UNCITED = "uncited"


class Finding(StrEnum):
    """Something to filter a run's items by."""

    UNJUDGED = "unjudged"
    FAILED = "failed"
    IN_NO_SOURCE = "in_no_source"
    FAITHFUL_TO_WRONG_SOURCE = "faithful_to_wrong_source"
    CITED_WRONG_SOURCE = "cited_wrong_source"
    UNCITED = "uncited"
    UNSUPPORTED_CITATION = "unsupported_citation"
    HALLUCINATED_CITATION = "hallucinated_citation"
    UNCHECKED_CITATION = "unchecked_citation"
    REFUSAL = "refusal"
    WRONG_ABSTENTION = "wrong_abstention"
    DISPUTED = "disputed"


class SourceSpan(Struct):
    """A passage of a source, in code points, end exclusive."""

    source_id: str | None
    source: SourcePosition
    start: int
    end: int


class UnsupportedWords(Struct):
    """Words of the answer that no source supports. `text` is `answer[start:end]`.

    They lie in the statement, or in a heading, lead-in or table header above it.
    """

    text: str | None
    start: int
    end: int


class CitationResult(Struct, omit_defaults=True):
    """One statement's citation of one source. `label` is null where there was no text, or too little.

    A clipped source that supports or contradicts the statement counts as usual. Otherwise its status is `no_text`, and
    context recall and context precision also leave out what it lacks.
    """

    source_id: str | None
    source: SourcePosition | None
    status: CitationStatus
    label: Label | None
    evidence: list[Span]
    probability: float | None = None
    reason: str | None = None
    url: str | None = None
    votes: list[Label] | None = None
    chunks: Annotated[
        list[int],
        Meta(
            description="Where several sources share the cited name, the positions of them all. They are judged "
            "together, and `source` is the one that holds the evidence."
        ),
    ] = []
    clipped: Annotated[
        bool, Meta(description="It is unchecked because the source is a clipped quote that lacks the statement.")
    ] = False

    @property
    def positions(self) -> list[int]:
        """Every source that this citation points at."""
        return self.chunks or ([] if self.source is None else [self.source])


class StatementResult(Struct, omit_defaults=True):
    """A statement of the answer. A null label means that it has an unchecked citation and so is left out."""

    text: str | None
    start: int
    end: int
    faithfulness: Annotated[Label | None, Meta(description="Its label against all the sources together.")]
    citation_support: Annotated[Label | None, Meta(description="Its label against its cited sources together.")]
    citations: list[CitationResult]
    evidence: list[SourceSpan]
    diagnosis: Diagnosis | None
    claim: Annotated[str | None, Meta(description="The statement as the judge read it.")] = None
    correctness: Annotated[Label | None, Meta(description="Its label against the item's reference.")] = None
    supported_by: Annotated[list[str], Meta(description="For an uncited or miscited statement, its sources.")] = []
    probability: float | None = None
    reason: str | None = None
    votes: list[Label] | None = None
    context: Context = ()
    contradicted: Annotated[bool, Meta(description="Whether a source contradicts a statement in no source.")] = False
    unsupported: Annotated[list[UnsupportedWords], Meta(description="The words that no source supports.")] = []


class ReferenceStatement(Struct, omit_defaults=True):
    """A statement of the reference, and whether the answer and the sources hold it."""

    text: str | None
    start: int
    end: int
    in_answer: Label | None = None
    in_sources: Label | None = None


class ReferenceResult(Struct):
    """The verdicts that rest on an item's reference.

    `useful_sources` says of each source whether it supports some of the reference, or is null if it is unchecked.
    """

    statements: list[ReferenceStatement]
    useful_sources: list[bool | None]


class Verdicts(Struct, omit_defaults=True):
    """One judge's verdicts on an item."""

    statements: list[StatementResult]
    reference: ReferenceResult | None = None


class Escalation(Struct):
    """A cascade's step: the item's chance of going to the second judge and, if it went, the first judge's verdicts."""

    chance: float
    screen: Verdicts | None


class ItemResult(Struct, omit_defaults=True):
    """One item's verdicts. An item is `pending` until it is reached, and `unjudged` if the judge failed on it."""

    id: str
    position: int
    status: Literal["scored", "unjudged", "pending"]
    abstained: bool
    statements: list[StatementResult]
    tags: dict[str, str]
    reason: Annotated[str | None, Meta(description="Why the item is unjudged.")] = None
    language: Language | None = None
    empty: bool = False
    partial_refusal: bool = False
    should_abstain: bool | None = None
    stray_citations: Annotated[list[CitationResult], Meta(description="Markers of no source, outside statements.")] = []
    reference: ReferenceResult | None = None
    relevance: float | None = None
    escalation: Escalation | None = None
    preference: Preference | None = None
    notes: list[str] = []
    disputed: Annotated[bool, Meta(description="Whether a panel's judges disagreed.")] = False
    cached: bool = False
    erased: bool = False
    set_aside: Annotated[list[SetAside], Meta(description="Every part of the answer that is no statement.")] = []
    coded_reason: CodedReason = None
    coded_notes: Annotated[list[Message], Meta(description="The same notes, each with its code and values.")] = []

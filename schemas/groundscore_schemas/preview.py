"""How a batch is read, shown before anything is stored or spent."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from groundscore_schemas.messages import CodedWarnings
from groundscore_schemas.reading import Context, SetAside

PreviewStatus = Literal["ok", "unknown_source", "no_text"]


class PreviewCitation(Struct):
    source_id: str
    status: PreviewStatus


class PreviewStatement(Struct):
    """A statement that was found. `text` is `answer[start:end]`, and `claim` is what a judge would read."""

    text: str
    claim: str
    start: int
    end: int
    citations: list[PreviewCitation]
    context: Context


class PreviewSource(Struct):
    id: str
    title: str | None
    url: str | None
    characters: int
    excerpt: str


class PreviewItem(Struct):
    """One answer as it was read."""

    id: str
    question: str | None
    answer: str
    refusal: Literal["whole", "partial"] | None
    statements: list[PreviewStatement]
    set_aside: list[SetAside]
    stray: Annotated[list[str], Meta(description="Markers of no source that stand outside every statement.")]
    sources: list[PreviewSource]
    reference: str | None
    should_abstain: bool | None
    tags: dict[str, str]


class PreviewCounts(Struct):
    items: int = 0
    statements: int = 0
    cited_statements: int = 0
    citations: int = 0
    unknown_citations: int = 0
    no_text_citations: int = 0
    sources: int = 0
    refusals: int = 0
    empty_answers: int = 0


class Preview(Struct):
    """How a batch would be read. `counts` and `warnings` cover all of it, and `items` only its start."""

    counts: PreviewCounts
    columns: Annotated[dict[str, str], Meta(description="The file's own name for each field that was read.")]
    warnings: list[str]
    items: list[PreviewItem]
    coded_warnings: CodedWarnings = []

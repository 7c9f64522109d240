"""An answer with its sources: as callers post it, and as it is stored."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from groundscore_schemas import limits

Id = Annotated[str, Meta(min_length=1, max_length=limits.ID_CHARACTERS)]
Number = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
AnswerText = Annotated[str, Meta(max_length=limits.ANSWER_CHARACTERS)]
SourceText = Annotated[str, Meta(max_length=limits.SOURCE_CHARACTERS)]
Line = Annotated[str, Meta(max_length=limits.URL_CHARACTERS)]
Offset = Annotated[int, Meta(ge=0)]
TagValue = Annotated[str, Meta(max_length=limits.ID_CHARACTERS)]


class PostedSource(Struct, omit_defaults=True):
    """A retrieved passage. Without an id it is numbered by its position, from "1". Without text it is not checked.

    Chunks of one document may share an id. A document as LangChain, LlamaIndex, Haystack or OpenInference serialises
    it is taken too. An object with fields of its own and none of text is a record, whose JSON is the text.
    """

    id: Id | Number | None = None
    text: SourceText | None = None
    url: Line | None = None
    title: Line | None = None
    clipped: Annotated[
        bool | None,
        Meta(description="The text is only a quote from what the model read, so what it lacks is unchecked."),
    ] = None


class PostedCitation(Struct):
    """A span of the answer that cites a source, in code points, end exclusive."""

    start: Offset
    end: Offset
    source_id: Id | Number


class PostedItem(Struct, omit_defaults=True):
    """One answer with its sources. Give `citations` in place of inline markers.

    These are the usual names and types. Whatever a JSON file may hold is taken too: the field names of Ragas, DeepEval
    and ALCE, and a chat message or a list of them as the `answer` or the `question`. An item that has both `answer`
    and `sources` is read by the names here alone.
    """

    answer: AnswerText
    sources: Annotated[list[PostedSource | SourceText], Meta(max_length=limits.ITEM_SOURCES)]
    id: Id | Number | None = None
    question: AnswerText | None = None
    citations: Annotated[list[PostedCitation], Meta(max_length=limits.ITEM_CITATIONS)] | None = None
    reference: Annotated[AnswerText | None, Meta(description="A known good answer.")] = None
    should_abstain: Annotated[bool | None, Meta(description="Whether the right response is to refuse.")] = None
    tags: Annotated[dict[Id, TagValue | Number | bool], Meta(max_length=limits.ITEM_TAGS)] | None = None
    abstained: Annotated[
        bool | None, Meta(description="Whether the system refused, if it reports that. Otherwise the answer tells.")
    ] = None


class Source(Struct, omit_defaults=True):
    """A source as stored. `numbered` says that it came without an id and took its position as one."""

    id: str
    text: str | None = None
    url: str | None = None
    title: str | None = None
    numbered: bool = False
    clipped: bool = False


class CitedSpan(Struct):
    """A span of the answer that cites a source, as stored."""

    start: int
    end: int
    source_id: str


class Item(Struct, omit_defaults=True):
    """An answer as stored: its text as posted, with every id filled in.

    Only a meta-evaluation's item has `context`: its answer is one statement, and this is what stood above it.
    """

    id: str
    answer: str
    sources: list[Source]
    question: str | None = None
    citations: list[CitedSpan] | None = None
    reference: str | None = None
    should_abstain: bool | None = None
    tags: dict[str, str] = {}
    abstained: bool | None = None
    context: tuple[str, ...] = ()


Language = Literal["en", "zh", "other"]

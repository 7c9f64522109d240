"""How answers are read into statements and citations."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

MarkerStyle = Literal[
    "auto",
    "none",
    "bracket",
    "footnote",
    "superscript",
    "azure",
    "ragflow",
    "deepseek",
    "qwen",
    "assistants",
    "chatgpt",
    "graphrag",
    "source",
    "id",
    "link",
    "author_year",
    "parenthesis",
]
_MARKERS = (
    "The marker style to read: `auto` (all of them), `none`, `bracket` [1], `footnote` [^1], `superscript` ¹, "
    "`azure` [doc1], `ragflow` [ID:0], `deepseek` [citation:1], `qwen` [ref_1], `assistants` 【4:0†file】, "
    "`chatgpt` turn0search3, `graphrag` [Data: Sources (1)], `source` (Source 1), `id` [specs.pdf], "
    "`link` [Title](url), `author_year` (Lee, 2020) or `parenthesis` (1)."
)
_INDEX_BASE = "Read a marker's number as a position in `sources`, counted from here, whatever the sources' ids."
_SCOPE = "With `paragraph`, a marker also cites the uncited statements that lead up to it in its paragraph or list."

SetAsideReason = Literal["heading", "lead_in", "courtesy", "refusal", "code", "reasoning", "reference_list", "markup"]
Context = Annotated[
    tuple[str, ...], Meta(description="The headings, lead-in and parent items above the statement, outermost first.")
]


class ReadingOptions(Struct, frozen=True, forbid_unknown_fields=True):
    """How to read a run's answers. The defaults need no tuning."""

    markers: Annotated[MarkerStyle, Meta(description=_MARKERS)] = "auto"
    index_base: Annotated[Literal[0, 1] | None, Meta(description=_INDEX_BASE)] = None
    scope: Annotated[Literal["sentence", "paragraph"], Meta(description=_SCOPE)] = "sentence"


class Citation(Struct, frozen=True):
    """What one marker or span cites.

    `sources` are positions in the item's sources: one, or all the chunks that share the name that was cited.

    Where there is none, `source_id` is what the marker named.
    """

    source_id: str
    sources: tuple[int, ...]
    url: str | None = None


class Statement(Struct):
    """A sentence, list item or table row that asserts something.

    `answer[start:end]` is the statement as written. `claim` is its text as a judge reads it, without markers or markup.
    """

    start: int
    end: int
    claim: str
    citations: list[Citation]
    context: Context = ()


class SetAside(Struct):
    """A part of the answer that is no statement, with the reason. `text` is `answer[start:end]`, or null if erased."""

    text: str | None
    start: int
    end: int
    reason: SetAsideReason


class Reading(Struct):
    """What an answer asserts and cites. `stray` holds markers of no source that stand outside every statement."""

    statements: list[Statement]
    stray: list[Citation] = []
    refusal: Literal["whole", "partial"] | None = None
    set_aside: list[SetAside] = []

    def citations(self) -> list[Citation]:
        """Every citation: those of each statement in turn, and then the stray ones."""
        return [citation for statement in self.statements for citation in statement.citations] + self.stray

"""How answers are read into statements and citations."""

from typing import Literal

from msgspec import Struct


class ReadingOptions(Struct, frozen=True, forbid_unknown_fields=True):
    """How to read a run's answers. The defaults need no tuning."""

    markers: str = "auto"
    index_base: Literal[0, 1] | None = None
    scope: Literal["sentence", "paragraph"] = "sentence"


class Citation(Struct, frozen=True):
    """`source` is a position in the item's sources. Where it is null, `source_id` is what the marker named."""

    source_id: str
    source: int | None
    url: str | None = None


class Statement(Struct):
    """`answer[start:end]` is the statement as written; `claim` is what a judge reads, without markers or markup."""

    start: int
    end: int
    claim: str
    citations: list[Citation]


class Reading(Struct):
    """What an answer asserts and cites. `stray` holds markers of no source that stand outside every statement."""

    statements: list[Statement]
    stray: list[Citation] = []
    refusal: Literal["whole", "partial"] | None = None

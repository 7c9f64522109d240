"""Gold sets: labelled pairs of a claim and its source, in immutable versions."""

from datetime import datetime
from typing import Annotated, Generic, TypeVar

from msgspec import Meta, Struct

from groundscore_schemas import limits
from groundscore_schemas.common import Label
from groundscore_schemas.items import Id, Language, Line, TagValue
from groundscore_schemas.reading import Context
from groundscore_schemas.samples import Agreement, Guideline, Note
from groundscore_schemas.trust import LabelledBy

GOLD_PAIRS = 50_000
CONTEXT_LINES = 32

# Pairs are decoded one by one, so that every bad one can be named.
Posted = TypeVar("Posted")

SetName = Annotated[str, Meta(min_length=1, max_length=200, description="Printable characters, without `/` or `@`.")]
Claim = Annotated[str, Meta(max_length=limits.ANSWER_CHARACTERS, pattern=r"\S")]
PassageText = Annotated[str, Meta(max_length=limits.SOURCE_CHARACTERS, pattern=r"\S")]
PostedContext = Annotated[
    Line | Annotated[list[Line], Meta(max_length=CONTEXT_LINES)] | None,
    Meta(description="The headings, lead-in and parent items above the claim, outermost first."),
]
Append = Annotated[bool, Meta(description="Keep the pairs of the set's latest version too.")]


class Passage(Struct, frozen=True, omit_defaults=True):
    """One source of a gold pair."""

    text: PassageText
    title: Line | None = None


class PostedGoldPair(Struct, omit_defaults=True):
    """A claim, the text that it is checked against, and the right label. Several sources are taken together."""

    claim: Claim
    source: PassageText | Annotated[list[Passage | PassageText], Meta(min_length=1, max_length=limits.ITEM_SOURCES)]
    label: Label
    id: Id | int | None = None
    question: Annotated[str, Meta(max_length=limits.ANSWER_CHARACTERS)] | None = None
    tags: Annotated[dict[Id, TagValue | int | bool], Meta(max_length=limits.ITEM_TAGS)] | None = None
    hard: Annotated[bool, Meta(description="Chosen for being difficult, not at random.")] = False
    group: Annotated[Id | int | None, Meta(description="Pairs of one group, such as one answer, are one cluster.")] = (
        None
    )
    context: PostedContext = None


class GoldImport(Struct, Generic[Posted], forbid_unknown_fields=True):
    """A new version of the named set, which is made if it is new."""

    name: SetName
    pairs: Annotated[list[Posted], Meta(description=f"From 1 to {GOLD_PAIRS:,} pairs.")]
    guideline: Guideline | None = None
    labelled_by: LabelledBy = "people"
    append: Append = False


class FreezeRequest(Struct, forbid_unknown_fields=True):
    """The gold set that a labelled sample becomes the next version of."""

    name: SetName
    append: Append = False


class RetireRequest(Struct, forbid_unknown_fields=True):
    """Why a gold set is retired."""

    reason: Note


class PairText(Struct, frozen=True, omit_defaults=True):
    """The erasable part of a pair. Its JSON is hashed, so a field that is not given is left out."""

    claim: str
    sources: tuple[Passage, ...]
    question: str | None = None
    context: Context = ()


class GoldPair(Struct):
    """The lasting part of a pair. Within a set, two pairs have the same `digest` when their text is the same."""

    id: str
    label: Label
    hard: bool
    language: Language
    tags: dict[str, str]
    cluster: int
    digest: bytes


class ShownPair(Struct):
    """A gold pair. `text` is null once it is erased."""

    id: str
    label: Label
    hard: bool
    language: Language
    tags: dict[str, str]
    group: int
    text: PairText | None


class GoldContents(Struct):
    """What a version holds. `strata` counts pairs by tag and value."""

    pairs: int
    distinct_pairs: int
    labels: dict[Label, int]
    languages: dict[str, int]
    strata: dict[str, dict[str, int]]
    hard_share: float


class GoldVersion(Struct):
    """An immutable version of a gold set. `uses` counts its meta-evaluations: a set that is tuned against wears out."""

    id: str
    gold_set: str
    number: int
    content_hash: Annotated[str, Meta(description="SHA-256 of the guideline, and of each pair's text and labels.")]
    guideline: str | None
    labelled_by: LabelledBy
    contents: GoldContents
    agreement: Agreement | None
    flagged: Annotated[bool, Meta(description="Its annotators' kappa was under 0.6, so it validates no judge.")]
    sample_id: str | None
    created_by: str
    created_at: datetime
    age_days: int
    uses: int
    retired: bool


class Retirement(Struct):
    """Who retired a gold set, when and why."""

    by: str
    at: datetime
    reason: str | None


class GoldSet(Struct):
    """A gold set with its versions, newest first. A retired set no longer passes or fails any judge."""

    id: str
    name: str
    versions: list[GoldVersion]
    retirement: Retirement | None


class LabelChange(Struct):
    id: str
    before: Label
    after: Label


class GoldDiff(Struct):
    """What changed between two gold versions, as lists of pair ids.

    Pairs are matched by their text, so a renumbered file shows no change.
    """

    before: str
    after: str
    added: list[str]
    removed: list[str]
    removed_hard: Annotated[list[str], Meta(description="Hard cases that were removed, or lost their mark.")]
    changed_labels: list[LabelChange]
    unchanged: int
    guideline_changed: bool

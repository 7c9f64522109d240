"""Evidence bundles: the request for one, the lines of its files, and the result of verifying it."""

from datetime import datetime
from typing import Annotated

from msgspec import UNSET, Meta, Raw, Struct, UnsetType

from groundscore_schemas.audit import Note
from groundscore_schemas.common import Name

Position = Annotated[int, Meta(ge=0, lt=2**31)]
Moment = Annotated[datetime, Meta(tz=True)]
Hex = Annotated[str, Meta(pattern=r"^(?:[0-9a-f]{2})*\Z")]
Digest = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}\Z")]


class BundleRequest(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """What an evidence bundle covers.

    That is one run, or the ended runs of a system that were created from `since` and before `until`.
    """

    run: Name | None = None
    system: Name | None = None
    since: Moment | None = None
    until: Moment | None = None
    text: Annotated[bool, Meta(description="False leaves out users' text. The bundle still verifies.")] = True
    old_size: Annotated[int | None, Meta(description="An old checkpoint's size, to prove consistency with.")] = None
    other_systems: Annotated[
        bool, Meta(description="Adds other systems' scorecards and gold pairs, and comparisons with them.")
    ] = False

    def __post_init__(self) -> None:
        if (self.run is None) == (self.system is None):
            raise ValueError("Give either `run` or `system`")
        if self.run and (self.since or self.until):
            raise ValueError("`since` and `until` go with `system`")


class CheckRequest(Struct, forbid_unknown_fields=True):
    """The keys and the checkpoint to check the trail against. Without `keys`, the service's own key is used."""

    keys: Annotated[list[Name], Meta(max_length=100)] = []
    checkpoint: Annotated[Note | None, Meta(description="An earlier checkpoint that the log must extend.")] = None


class Verification(Struct):
    """The result of verifying a bundle or the trail, in plain words.

    `problems` holds the first few of the `problem_count` that were found.
    """

    ok: bool
    checked: list[str]
    not_checked: list[str]
    problems: list[str]
    problem_count: int
    checkpoint: Annotated[Note | None, Meta(description="The checkpoint that the records were checked against.")]


class FileEntry(Struct):
    size: int
    sha256: str


class Manifest(Struct):
    """A bundle's signed list of contents.

    `runs` are those that come with their items. Other runs appear by their scorecards alone, as history.
    """

    format: str
    software: str
    project: str
    created_at: datetime
    scope: BundleRequest
    runs: list[str]
    events: list[str]
    files: dict[str, FileEntry]


class EventLine(Struct):
    """An event as it was sealed, with its index in the log and its inclusion proof."""

    index: int
    event: Raw
    proof: list[Hex]


class ConsistencyLine(Struct):
    """The proof that the bundle's log extends the log as it was at `size`."""

    size: int
    proof: list[Hex]


class TextLine(Struct, omit_defaults=True):
    """An erasable text of a record, with its salt and the items that it came from.

    `body` is for UTF-8 and `base64` for other bytes. Neither is there if the text is erased or left out.

    `withheld` marks a gold pair that was drawn from another system's answers.
    """

    origins: list[tuple[str, int]]
    salt: Hex | None = None
    body: str | None = None
    base64: bytes | None = None
    withheld: bool = False


class RecordLine(Struct, omit_defaults=True):
    """A row of the event's `rows[binding]`, with texts by column. `hash` is null if the row is not as sealed."""

    event: str
    binding: int
    table: str
    hash: Digest | None
    row: Raw
    texts: dict[str, TextLine] = {}


class ScorecardLine(Struct):
    run: str
    revision: int
    round: int
    results_root: Hex
    scorecard: Raw


class Sealed(Struct):
    """A text with the salt that binds it to its digest."""

    salt: Hex
    body: Raw


class ResultLine(Struct, omit_defaults=True):
    """An item's result from one round.

    `tally` is the database's own copy of what follows from `labels`. Bundles leave it out.
    """

    round: Position
    labels: Raw
    digest: Digest
    leaf: Digest
    text: Sealed | None
    tally: list[float] | None = None


class ItemLine(Struct):
    """An item with its results.

    `question_key` is the database's own copy of what follows from `text`. Bundles leave it out.
    """

    run: str
    position: Position
    id: str
    tags: Raw
    digest: Digest
    text: Sealed | None
    results: list[ResultLine]
    question_key: bytes | UnsetType | None = UNSET

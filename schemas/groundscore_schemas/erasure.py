"""Erasing users' text, on request or after a period, and holds that prevent it."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from groundscore_schemas import limits
from groundscore_schemas.audit import Remark
from groundscore_schemas.common import Name
from groundscore_schemas.items import Id, TagValue


class ErasureRequest(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """Whose text to erase: items by id or by tags, or everything that one record brought. It cannot be undone."""

    item_ids: Annotated[list[Id], Meta(min_length=1, max_length=limits.REQUEST_ITEMS)] | None = None
    tags: (
        Annotated[
            dict[Id, TagValue],
            Meta(
                min_length=1,
                max_length=limits.ITEM_TAGS,
                description="Items that have all of these tags.",
                examples=[{"customer": "c-1042"}],
            ),
        ]
        | None
    ) = None
    run: Annotated[Name | None, Meta(description="Look only in this run.")] = None
    all_runs: Annotated[bool, Meta(description="Look for `item_ids` in every run.")] = False
    record: Annotated[
        Name | None,
        Meta(description="The id of a run, gold version, sample, sign-off or hold, or a monitor's for waiting traces."),
    ] = None
    dry_run: Annotated[bool, Meta(description="Count, and erase nothing.")] = False

    def __post_init__(self) -> None:
        if sum(map(bool, (self.item_ids, self.tags, self.record))) != 1:
            raise ValueError("Give exactly one of `item_ids`, `tags` and `record`")
        if sum(map(bool, (self.run, self.all_runs, self.record))) > 1:
            raise ValueError("Give at most one of `run`, `all_runs` and `record`")
        if self.item_ids and not (self.run or self.all_runs):
            raise ValueError("Different runs can use the same item ids, so give `run`, or set `all_runs`")


class Erasure(Struct):
    """What an erasure did. `erased` counts items, their copies included, by the run or record that holds them.

    Traces that were waiting are counted under their monitor.
    """

    matched: int
    erased: dict[str, int]
    already_erased: int
    unknown_item_ids: list[str]
    dry_run: bool


class Retention(Struct, forbid_unknown_fields=True):
    """How long after a run's end its text is erased. Null, the default, keeps text for ever."""

    days: Annotated[int, Meta(ge=1, le=36_500, examples=[365])] | None


class HoldRequest(Struct, forbid_unknown_fields=True):
    """A legal hold to place."""

    reason: Annotated[Remark, Meta(examples=["Dispute 2027-014"])]
    run: Annotated[Name | None, Meta(description="By default the hold covers the whole project.")] = None


class Hold(Struct):
    """A legal hold. Until it is released, nothing that it covers can be erased."""

    id: str
    run: str | None
    reason: str | None
    created_by: str
    created_at: datetime
    released_at: datetime | None

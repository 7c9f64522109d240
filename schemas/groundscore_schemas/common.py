"""Types that several parts of the API share."""

from enum import StrEnum
from typing import Annotated, Any, Generic, TypeVar

from msgspec import Meta, Struct

T = TypeVar("T")

Name = Annotated[str, Meta(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]*$")]


class Label(StrEnum):
    """Whether a text states all of a statement, some of it, or none of it."""

    SUPPORTED = "SUPPORTED"
    PARTIAL = "PARTIAL"
    NOT_SUPPORTED = "NOT_SUPPORTED"


class Span(Struct, frozen=True):
    """A range of code points, end exclusive."""

    start: int
    end: int


class Paged(Struct, kw_only=True, omit_defaults=True):
    """Where a page lies in its list."""

    has_previous: Annotated[bool, Meta(description="Pass the first entry's id as `before` for the page before.")] = (
        False
    )
    total: Annotated[int | None, Meta(description="With `count=true`, how many entries match.")] = None
    total_is_partial: Annotated[bool, Meta(description="Counting stopped at `total`, and there may be more.")] = False
    offset: Annotated[int | None, Meta(description="With `count=true`, how many come before this page.")] = None

    def place(self) -> dict[str, Any]:
        """These fields, for another reply that holds the same page."""
        return {name: getattr(self, name) for name in Paged.__struct_fields__}


class Page(Paged, Generic[T]):
    """One page of a list. Pass the last entry's id as `after` to get the next."""

    data: list[T]
    has_more: bool


class Metric(Struct):
    """A rate with its 95% interval. `value` is null when the denominator is empty."""

    value: float | None
    low: float | None
    high: float | None
    numerator: int | float
    denominator: int | float
    basis: str = "judge_only"
    left_out: Annotated[float | None, Meta(description="The share that could not be checked.")] = None

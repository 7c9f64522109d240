"""Times in a query."""

from datetime import UTC, datetime
from typing import Annotated, TypeAlias

from litestar.params import QueryParameter

from groundscore_schemas.errors import Invalid
from groundscore_schemas.messages import coded

Since: TypeAlias = Annotated[datetime | None, QueryParameter(description="From this time. UTC unless it says.")]
Until: TypeAlias = Annotated[datetime | None, QueryParameter(description="Before this time. UTC unless it says.")]


def in_utc(moment: datetime | None) -> datetime | None:
    try:
        return moment and moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except OverflowError:
        raise Invalid(coded("time_out_of_range", "The time {time} is out of range.", time=str(moment))) from None

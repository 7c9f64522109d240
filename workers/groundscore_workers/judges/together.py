"""Awaiting several calls at once."""

import asyncio
from collections.abc import Awaitable, Sequence
from typing import TypeVar

from groundscore_workers.judges.base import JudgeFailed

T = TypeVar("T")


async def all_of(work: Sequence[Awaitable[T]]) -> list[T]:
    """Await all the work, and only then raise a failure: a call that is under way is paid for, and worth caching."""
    if len(work) == 1:
        return [await work[0]]
    outcomes = await asyncio.gather(*work, return_exceptions=True)
    if errors := [outcome for outcome in outcomes if isinstance(outcome, BaseException)]:
        # What would pause the run comes before what would leave one item unjudged.
        raise min(errors, key=lambda error: isinstance(error, JudgeFailed))
    return [outcome for outcome in outcomes if not isinstance(outcome, BaseException)]

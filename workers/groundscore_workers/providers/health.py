"""How one model has lately served one run, in this worker."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager

_FAILURES_IN_AN_OUTAGE = 8
# A provider that never answers leaves a run's items unjudged, but not all those of a large one.
_FAILURES_WITHOUT_ANY_ANSWER = 1_000
_EXCESS_FOR_THE_EXACT_SCHEMA = 4


class ModelHealth:
    """Tells an outage or a wrong setting from the failures of single items."""

    def __init__(self) -> None:
        self._answered = False
        self._failures = self._excess_wrong_replies = 0
        self._failing_since = 0.0
        self._under_way = 0
        self._kinds: list[object] = []
        self._changed = asyncio.Event()
        self.refuses_exact_schema = False

    @contextmanager
    def calling(self) -> Iterator[None]:
        """Count a call as under way, through all its attempts."""
        self._under_way += 1
        try:
            yield
        finally:
            self._under_way -= 1
            self._changed.set()

    async def all_fail_alike(self, kind: object) -> bool:
        """Whether every call so far has failed in this one way. Ask it once a call has failed for good.

        Before any answer, it waits to see how the calls under way end.
        """
        if self._answered:
            return False
        self._kinds.append(kind)
        while self._under_way and not self._answered:
            self._changed.clear()
            await self._changed.wait()
        return not self._answered and len(self._kinds) > 1 and len(set(self._kinds)) == 1

    def note_answer(self) -> None:
        self._answered, self._failures = True, 0

    def note_cached_answer(self) -> None:
        """Note a reply from the cache, which shows that the settings are right, but not that the provider is up."""
        self._answered = True

    def note_first_failure(self) -> None:
        """Note that a call's first attempt failed.

        Later attempts don't count: a few items that the provider always fails on are no outage.
        """
        if not self._failures:
            self._failing_since = time.monotonic()
        self._failures += 1

    @property
    def outage_seconds(self) -> float | None:
        """How long the provider has been down, or None if it is not."""
        down = self._failures >= (_FAILURES_IN_AN_OUTAGE if self._answered else _FAILURES_WITHOUT_ANY_ANSWER)
        return time.monotonic() - self._failing_since if down else None

    def note_reply(self, wrong: bool) -> None:
        self._excess_wrong_replies += 1 if wrong else -1

    @property
    def mostly_wrong(self) -> bool:
        """Whether most replies are invalid, so that the exact schema at once is cheaper than two attempts a call."""
        return self._excess_wrong_replies >= _EXCESS_FOR_THE_EXACT_SCHEMA and not self.refuses_exact_schema

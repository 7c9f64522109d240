"""How one model has lately served one run, in this worker."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager

_FAILURES_IN_AN_OUTAGE = 8
# A provider that never answers leaves a run's items unjudged, but not all those of a large one.
_FAILURES_WITHOUT_ANY_ANSWER = 1_000
_WRONG_REPLIES_IN_A_HABIT = 4


class ModelHealth:
    def __init__(self) -> None:
        self._answered = False
        self._failures = self._wrong_lead = 0
        self._failing_since = 0.0
        self._undecided = 0
        self._kinds: list[object] = []
        self._changed = asyncio.Event()
        self.refuses_exact_schema = False

    @contextmanager
    def calling(self) -> Iterator[None]:
        """Around all the attempts of one call."""
        self._undecided += 1
        try:
            yield
        finally:
            self._undecided -= 1
            self._changed.set()

    async def all_fail_alike(self, kind: object) -> bool:
        """For a call that has failed for good. Before any answer, it waits to see how the calls under way end."""
        if self._answered:
            return False
        self._kinds.append(kind)
        while self._undecided and not self._answered:
            self._changed.clear()
            await self._changed.wait()
        return not self._answered and len(self._kinds) > 1 and len(set(self._kinds)) == 1

    def note_answer(self) -> None:
        self._answered, self._failures = True, 0

    def note_cached_answer(self) -> None:
        """It shows that the settings are right, but not that the provider is up."""
        self._answered = True

    def note_first_failure(self) -> None:
        """Only first attempts count: a few items that the provider always fails on are no outage."""
        if not self._failures:
            self._failing_since = time.monotonic()
        self._failures += 1

    @property
    def outage_seconds(self) -> float | None:
        down = self._failures >= (_FAILURES_IN_AN_OUTAGE if self._answered else _FAILURES_WITHOUT_ANY_ANSWER)
        return time.monotonic() - self._failing_since if down else None

    def note_reply(self, wrong: bool) -> None:
        self._wrong_lead += 1 if wrong else -1

    @property
    def mostly_wrong(self) -> bool:
        """Then the exact schema from the start is cheaper than two attempts for each call."""
        return self._wrong_lead >= _WRONG_REPLIES_IN_A_HABIT and not self.refuses_exact_schema

"""How one model has lately served one run, in this worker."""

import time

_FAILURES_IN_AN_OUTAGE = 8
# A provider that never answers leaves a run's items unjudged, but not all those of a large one.
_FAILURES_WITHOUT_ANY_ANSWER = 1_000
_WRONG_REPLIES_IN_A_HABIT = 4


class Health:
    def __init__(self) -> None:
        self._answered = False
        self._failures = self._wrong_lead = 0
        self._failing_since = 0.0

    def note_answer(self) -> None:
        self._answered, self._failures = True, 0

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
        return self._wrong_lead >= _WRONG_REPLIES_IN_A_HABIT

"""The one retry policy, for every provider and every kind of call.

The description of `GET /v1/runs/{run_id}/calls` tells users what follows each kind of failure.
"""

import random
from collections.abc import Callable
from typing import TypeVar

from tenacity import AsyncRetrying, retry_if_exception

from groundscore_schemas.messages import coded
from groundscore_workers.judges.base import JudgeFailed
from groundscore_workers.ledger import Ledger
from groundscore_workers.providers.errors import failed_alike
from groundscore_workers.providers.sender import ModelRequest, Sender
from groundscore_workers.providers.wire import AttemptFailed, Outcome

T = TypeVar("T")

_FIRST_WAIT = 0.5
_LONGEST_WAIT = 30
_LONGEST_OUTAGE = 300
_BAD_REPLIES = ("truncated", "refused", "invalid")


class _RetryPolicy:
    """Decides whether one call is tried again, and after how long."""

    def __init__(self, sender: Sender) -> None:
        self._sender, self._connection = sender, sender.connection
        self._answers = self._connection.limiter.answers
        self.failures: list[AttemptFailed] = []
        self._counted_attempts = self._waits = 0
        self.has_plainer_form = False

    def retries(self, error: BaseException) -> bool:
        """Whether to try again after this error. Raises JudgeUnavailable once an outage has lasted too long."""
        if not isinstance(error, AttemptFailed):
            return False
        self.failures.append(error)
        if error.outcome == "rejected":
            return self.has_plainer_form
        # Being throttled while other calls get through is queueing, not failing.
        answers, self._answers = self._answers, self._connection.limiter.answers
        if error.outcome == "throttled" and answers != self._answers:
            return True
        if error.outcome not in _BAD_REPLIES:
            self._waits += 1
            if self._in_outage(error):
                self._counted_attempts = 0
                return True
        self._counted_attempts += 1
        return self._counted_attempts < self._connection.provider.attempts

    def _in_outage(self, error: AttemptFailed) -> bool:
        if self._waits == 1:
            self._sender.health.note_first_failure()
        seconds = self._sender.health.outage_seconds
        if seconds is not None and seconds > _LONGEST_OUTAGE:
            message = coded(
                "provider_outage",
                "has answered no call for {minutes} minutes, and last {cause}",
                minutes=round(seconds / 60),
                cause=error.cause,
            )
            raise self._sender.give_up(message)
        return seconds is not None

    def wait(self) -> float:
        """The seconds to wait before the next attempt.

        After a bad reply there is nothing to wait for, and the limiter keeps to a Retry-After.

        A Retry-After stands in for the back-off only twice, or a short one would spend every attempt in an instant.
        """
        last = self.failures[-1]
        if last.outcome in (*_BAD_REPLIES, "rejected") or (last.retry_after is not None and self._waits <= 2):
            return 0
        return min(_LONGEST_WAIT, _FIRST_WAIT * 2.0 ** min(self._waits - 1, 20)) * random.uniform(0.5, 1)


async def send(sender: Sender, request: Callable[[list[Outcome]], ModelRequest[T]], ledger: Ledger) -> tuple[T, bytes]:
    """Make a call, with retries, and return its parsed content and its raw reply.

    `request` is given how the earlier attempts failed. Raises JudgeFailed or JudgeUnavailable.
    """
    policy = _RetryPolicy(sender)

    async def attempt() -> tuple[T, bytes]:
        asked = request([failure.outcome for failure in policy.failures])
        policy.has_plainer_form = asked.has_plainer_form
        answer = await sender.attempt(asked, ledger)
        sender.health.note_answer()
        return answer

    retrying = AsyncRetrying(retry=retry_if_exception(policy.retries), wait=lambda _: policy.wait())
    try:
        with sender.health.calling():
            return await retrying(attempt)
    except AttemptFailed as failure:
        # If the run's first calls all fail alike, the cause lies in the settings, and would leave every item unjudged.
        if failure.kind and await sender.health.all_fail_alike(failure.kind) and not await sender.has_had_answers():
            message = failed_alike(failure.cause)
            if await sender.should_pause(failure, message):
                raise sender.give_up(message) from None
        name, attempts = sender.connection.provider.name, len(policy.failures)
        tried = coded("last_attempt", ", on the last of {attempts} attempts", attempts=attempts) if attempts > 1 else ""
        message = coded(
            "provider_failed",
            "The provider {provider!r} {cause}{tried}.",
            provider=name,
            cause=failure.cause,
            tried=tried,
        )
        raise JudgeFailed(message) from None

"""The one retry policy, for every provider and every kind of call."""

import random
from collections.abc import Callable
from typing import TypeVar

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception

from groundscore_workers.judges.base import JudgeFailed
from groundscore_workers.ledger import Ledger
from groundscore_workers.providers.sender import Request, Sender
from groundscore_workers.providers.wire import AttemptFailed, Outcome

T = TypeVar("T")

_FIRST_WAIT = 0.5
_LONGEST_WAIT = 30


class _Patience:
    def __init__(self, sender: Sender) -> None:
        self._link = sender.link
        self._answers = self._link.gate.answers
        self.failures: list[AttemptFailed] = []
        self._strikes = 0

    def retries(self, error: BaseException) -> bool:
        if not isinstance(error, AttemptFailed):
            return False
        self.failures.append(error)
        # Being throttled while other calls get through is queueing, not failing.
        answers, self._answers = self._answers, self._link.gate.answers
        self._strikes += error.outcome != "throttled" or answers == self._answers
        return error.outcome != "rejected" and self._strikes < self._link.provider.attempts

    def wait(self, _: RetryCallState) -> float:
        """After a bad reply there is nothing to wait for, and the gate keeps to a Retry-After."""
        last = self.failures[-1]
        if last.outcome in ("truncated", "refused", "invalid") or last.retry_after is not None:
            return 0
        return min(_LONGEST_WAIT, _FIRST_WAIT * 2.0 ** (self._strikes - 1)) * random.uniform(0.5, 1)


async def send(sender: Sender, request: Callable[[list[Outcome]], Request[T]], ledger: Ledger) -> tuple[T, bytes]:
    """`request` is given how the earlier attempts failed. Raises JudgeFailed or JudgeUnavailable."""
    patience = _Patience(sender)

    async def attempt() -> tuple[T, bytes]:
        return await sender.attempt(request([failure.outcome for failure in patience.failures]), ledger)

    try:
        return await AsyncRetrying(retry=retry_if_exception(patience.retries), wait=patience.wait)(attempt)
    except AttemptFailed as failure:
        name, attempts = sender.link.provider.name, len(patience.failures)
        tried = f", on the last of {attempts} attempts" if attempts > 1 else ""
        raise JudgeFailed(f"The provider {name!r} {failure.cause}{tried}.") from None

"""What the client raises, and which error each of the service's problems becomes."""

from collections.abc import Mapping, Sequence
from typing import Any

import httpx2
import msgspec

from groundscore_schemas.errors import Fault, Problem


class GroundscoreError(Exception):
    """The base of every error that the client raises.

    `code` names the cause for programs, and `values` holds the figures and names in `detail`.
    `status` is None where the service did not answer. `faults` names each bad item and field.
    """

    def __init__(
        self,
        detail: str,
        *,
        code: str = "",
        values: Mapping[str, Any] | None = None,
        status: int | None = None,
        faults: Sequence[Fault] = (),
        request_id: str | None = None,
        retry_after: int | None = None,
    ) -> None:
        super().__init__(detail)
        self.detail, self.code, self.values, self.status = detail, code, dict(values or {}), status
        self.faults, self.request_id, self.retry_after = list(faults), request_id, retry_after

    def __str__(self) -> str:
        return self.detail


class BadConfiguration(GroundscoreError):
    """The address or the key is missing, or cannot be one."""


class Invalid(GroundscoreError):
    """The input was refused, and would be again."""


class Unauthenticated(GroundscoreError):
    """The key is unknown or revoked."""


class Forbidden(GroundscoreError):
    """The key's role may not do this."""


class NotFound(GroundscoreError):
    """The project has nothing of that name or id."""


class Conflict(GroundscoreError):
    """The record's present state does not allow this."""


class BudgetExhausted(Conflict):
    """A budget does not cover the judge's cost."""


class Overloaded(GroundscoreError):
    """A rate limit was reached, or the queue is full. `retry_after` gives the seconds to wait."""


class Stalled(Overloaded):
    """The client waited for a full queue, which did not move."""


class UnexpectedReply(GroundscoreError):
    """What answered is not the API, as when the address leads to a proxy's login page."""


class Unavailable(GroundscoreError):
    """The service failed or did not answer, through no fault of the request."""


class JudgeFailed(Unavailable):
    """The judge gave no verdict."""


class Unreachable(Unavailable):
    """The connection could not be made, or was lost."""


class Timeout(Unavailable, TimeoutError):
    """The time allowed ran out."""


# A code's class must be a subclass of its status's, so that adding one breaks nobody's `except`.
BY_CODE: dict[str, type[GroundscoreError]] = {
    "budget_exhausted": BudgetExhausted,
    "judge_failed": JudgeFailed,
}
BY_STATUS: dict[int, type[GroundscoreError]] = {
    400: Invalid,
    401: Unauthenticated,
    403: Forbidden,
    404: NotFound,
    409: Conflict,
    413: Invalid,
    415: Invalid,
    422: Invalid,
    429: Overloaded,
}


def error_of(response: httpx2.Response) -> GroundscoreError:
    """The error for a failed response. Its class goes by the problem's code, or else by the status."""
    status = response.status_code
    try:
        problem = msgspec.json.decode(response.content, type=Problem)
    except (msgspec.DecodeError, UnicodeDecodeError):
        # A proxy's page is not quoted, since it may echo the request's headers.
        problem = Problem("", "", status, f"The service answered {status} {response.reason_phrase}.", "")
    kind = BY_CODE.get(problem.code) or _class_of(status)
    return kind(
        problem.detail,
        code=problem.code,
        values=problem.values,
        status=status,
        faults=problem.errors,
        request_id=problem.request_id or None,
        retry_after=_seconds_to_wait(response),
    )


def _class_of(status: int) -> type[GroundscoreError]:
    if status >= 500:
        return Unavailable
    return BY_STATUS.get(status, GroundscoreError) if status >= 400 else UnexpectedReply


def _seconds_to_wait(response: httpx2.Response) -> int | None:
    header = response.headers.get("retry-after", "")
    if not header:
        return None
    return int(header) if header.isdecimal() else 1  # A proxy may give a date in place of seconds.

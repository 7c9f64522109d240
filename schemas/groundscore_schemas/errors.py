"""The one tree of errors that a caller can act on. The service turns each into an RFC 9457 problem."""

from collections.abc import Sequence
from typing import Any, ClassVar

from msgspec import Struct


class Fault(Struct, omit_defaults=True):
    """One thing wrong with the input."""

    location: str
    message: str
    item_id: str | None = None


class Problem(Struct, omit_defaults=True):
    """An error, as RFC 9457 problem details. `errors` names each bad item and field."""

    type: str
    title: str
    status: int
    detail: str
    request_id: str
    errors: list[Fault] = []
    code: str = ""
    values: dict[str, Any] = {}


class GroundscoreError(Exception):
    status: ClassVar[int] = 500

    def __init__(self, detail: str, faults: Sequence[Fault] = ()) -> None:
        super().__init__(detail)
        self.detail = detail
        self.faults = list(faults)


class Malformed(GroundscoreError):
    status = 400


class Unauthenticated(GroundscoreError):
    status = 401


class Forbidden(GroundscoreError):
    status = 403


class NotFound(GroundscoreError):
    status = 404


class Conflict(GroundscoreError):
    status = 409


class TooLarge(GroundscoreError):
    status = 413


class UnsupportedMedia(GroundscoreError):
    status = 415


class Invalid(GroundscoreError):
    status = 422


class Unavailable(GroundscoreError):
    status = 503


class Overloaded(GroundscoreError):
    status = 429

    def __init__(self, detail: str, retry_after: int) -> None:
        super().__init__(detail)
        self.retry_after = retry_after

"""The one tree of errors that a caller can act on. The service turns each into an RFC 9457 problem."""

from collections.abc import Sequence
from typing import Annotated, ClassVar, Self

from msgspec import Meta, Struct

from groundscore_schemas.messages import Message, Value, coded


class Fault(Struct, omit_defaults=True):
    """One thing wrong with the input."""

    location: str
    message: str
    item_id: str | None = None
    code: str = ""
    values: dict[str, Value] = {}

    @classmethod
    def of(cls, location: str, cause: Message, item_id: str | None = None) -> Self:
        return cls(location, cause.text, item_id, cause.code, cause.values)

    @property
    def cause(self) -> Message:
        return Message(self.code, self.message, self.values)


class Problem(Struct, omit_defaults=True):
    """An error, as RFC 9457 problem details. `errors` names each bad item and field."""

    type: str
    title: str
    status: int
    detail: str
    request_id: str
    errors: list[Fault] = []
    code: Annotated[str, Meta(description="Names the cause, and does not change between releases.")] = ""
    values: Annotated[dict[str, Value], Meta(description="The names, figures and other messages in `detail`.")] = {}

    @property
    def cause(self) -> Message:
        return Message(self.code, self.detail, self.values)


class GroundscoreError(Exception):
    status: ClassVar[int] = 500

    def __init__(self, message: Message, faults: Sequence[Fault] = ()) -> None:
        super().__init__(message)
        self.message, self.detail = message, message.text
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

    def __init__(self, message: Message, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after


def bad_setting(cause: str) -> Message:
    """The message for a bad setting. Only an operator meets these, as a process starts, so they share a code."""
    return coded("bad_setting", "{cause}", cause=cause)


def bad_field(fault: Fault) -> Message:
    return coded("bad_field", "{location}: {cause}.", location=fault.location, cause=fault.cause)

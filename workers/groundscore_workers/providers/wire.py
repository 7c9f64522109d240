"""What an adapter must do, and how an attempt can end."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, NamedTuple, Protocol

from msgspec import Meta

from groundscore_core.llm.prices import Usage
from groundscore_core.llm.tokens import Prompt
from groundscore_schemas.judges import LlmSpec
from groundscore_schemas.messages import Message

Tokens = Annotated[int, Meta(ge=0, le=10**8)]
ModelName = Annotated[str, Meta(max_length=200, pattern=r"^[^\x00]*$")]
Outcome = Literal[
    "ok",
    "cached",
    "throttled",
    "server_error",
    "rejected",
    "unavailable",
    "timeout",
    "disconnected",
    "interrupted",
    "unreadable",
    "truncated",
    "refused",
    "invalid",
]


class Response(NamedTuple):
    """An HTTP response, whichever SDK received it."""

    status: int
    headers: Mapping[str, str]
    body: bytes


class ModelReply(NamedTuple):
    """What a response with status 200 holds."""

    outcome: Outcome
    content: str = ""
    usage: Usage | None = None
    model: str | None = None
    tier: str | None = None


class Endpoint(Protocol):
    """How a prompt is put to a model, and how its reply is read."""

    operation: str

    def request(self, spec: LlmSpec, prompt: Prompt, cap: int) -> tuple[str, dict[str, Any]]: ...

    def read(self, body: bytes) -> ModelReply: ...


class Adapter(Endpoint, Protocol):
    """A provider's client, with its usual endpoint."""

    async def post(self, path: str, body: bytes) -> Response:
        """Send once. Raises AttemptFailed if no whole response came."""

    async def close(self) -> None: ...


@dataclass
class AttemptFailed(Exception):
    """Raised when one attempt at a call fails.

    `cause` is fit to be kept for good. `message` is the provider's own, which may quote the prompt or the key.

    `kind` is given where the cause may lie in our settings and not in the item. Failures of one kind are alike.
    """

    outcome: Outcome
    cause: Message
    retry_after: float | None = None
    message: str = field(default="", repr=False)
    kind: tuple[object, ...] | None = None

"""What a provider's batch API must do."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Protocol

from groundscore_workers.providers.wire import AttemptFailed, ModelReply, Response

# How far a provider's clock may be behind the database's.
CLOCK_MARGIN = timedelta(minutes=15)
STEP_TIMEOUT = timedelta(minutes=10)


@dataclass
class BatchProgress:
    """How far a provider has got with a batch.

    Once it has ended, `responses` has those that came, by their request's id. The other requests are not billed.
    `refusal` says why the provider rejected the batch as a whole.
    """

    ended: bool
    running: bool = False
    responses: dict[str, Response] = field(default_factory=dict)
    cancelled: bool = False
    refusal: AttemptFailed | None = None


class NotKnownYet(Exception):
    """Raised when a batch that is still running may be the one that is looked for."""


class BatchApi(Protocol):
    """One provider's batch API. `name` is our own id of a batch."""

    sdk_error: type[Exception]

    async def send(self, name: str, bodies: Sequence[bytes]) -> str:
        """Submit the requests as one batch, and return the provider's id for it."""

    async def find(self, name: str, requests: int, sent_at: datetime, others: Container[str]) -> str | None:
        """The provider's id for a batch that we may have sent before a crash, or None if it has no such batch.

        `others` are its ids for our other batches. Raises NotKnownYet.
        """

    async def poll(self, remote_id: str, *, cancel: bool) -> BatchProgress:
        """Ask how far the batch has got. With `cancel`, also cancel it if it is still running."""

    async def delete(self, name: str, remote_id: str | None, sent_at: datetime) -> None:
        """Deletes all that the provider keeps of the requests and the replies. It can be repeated."""

    def read(self, body: bytes) -> ModelReply: ...

    async def aclose(self) -> None: ...


def request_id(name: str, number: int) -> str:
    return f"{name}-{number}"

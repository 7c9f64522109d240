"""Anthropic's Message Batches."""

from collections.abc import Container, Sequence
from contextlib import suppress
from datetime import datetime

import anthropic
import httpx2
import msgspec
from msgspec import Raw, Struct

from groundscore_application.config.providers import Provider
from groundscore_workers.batches.api import CLOCK_MARGIN, STEP_TIMEOUT, BatchProgress, NotKnownYet, request_id
from groundscore_workers.providers.anthropic_messages import AnthropicMessages
from groundscore_workers.providers.errors import failure_of
from groundscore_workers.providers.wire import ModelReply, Response

# An error in a batch has no status of its own. These are the ones that the same types have in a direct call.
_STATUSES = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "request_too_large": 413,
    "rate_limit_error": 429,
    "overloaded_error": 529,
}


class _Created(Struct):
    id: str


class _Typed(Struct):
    type: str = ""


class _Error(Struct):
    error: _Typed = msgspec.field(default_factory=_Typed)


class _Result(Struct):
    type: str
    message: Raw = Raw(b"null")
    error: Raw = Raw(b"{}")


class _Line(Struct):
    custom_id: str
    result: _Result


class AnthropicBatches:
    sdk_error: type[Exception] = anthropic.APIError

    def __init__(self, provider: Provider) -> None:
        self._messages = AnthropicMessages(provider)
        self._batches = self._messages.client.messages.batches

    async def send(self, name: str, bodies: Sequence[bytes]) -> str:
        requests = [{"custom_id": request_id(name, number), "params": Raw(body)} for number, body in enumerate(bodies)]
        response = await self._messages.post("/v1/messages/batches", msgspec.json.encode({"requests": requests}))
        if response.status != 200:
            raise failure_of(response)
        return msgspec.json.decode(response.body, type=_Created).id

    async def find(self, name: str, requests: int, sent_at: datetime, others: Container[str]) -> str | None:
        """The id of the batch that we sent under this name, if Anthropic has it.

        A batch takes no name. Its requests' ids tell whose it is, but they can be read only once it has ended.
        """
        doubtful = False
        async for batch in self._batches.list(limit=100):  # The newest come first.
            if batch.created_at < sent_at - CLOCK_MARGIN:
                break
            if batch.id in others or batch.created_at > sent_at + STEP_TIMEOUT + CLOCK_MARGIN:
                continue
            counts = batch.request_counts
            if counts.processing + counts.succeeded + counts.errored + counts.canceled + counts.expired != requests:
                continue
            if batch.processing_status != "ended":
                doubtful = True
            elif any(line.custom_id == request_id(name, 0) for line in await self._results(batch.id)):
                return batch.id
        if doubtful:
            raise NotKnownYet
        return None

    async def poll(self, remote_id: str, *, cancel: bool) -> BatchProgress:
        batch = await self._batches.retrieve(remote_id)
        if batch.processing_status != "ended":
            if cancel and batch.processing_status == "in_progress":
                await self._batches.cancel(remote_id)
            return BatchProgress(ended=False, running=True)
        progress = BatchProgress(ended=True, cancelled=batch.cancel_initiated_at is not None)
        for line in await self._results(remote_id):
            if line.result.type == "succeeded":
                progress.responses[line.custom_id] = Response(200, {}, bytes(line.result.message))
            elif line.result.type == "errored":
                status = _STATUSES.get(msgspec.json.decode(line.result.error, type=_Error).error.type, 500)
                progress.responses[line.custom_id] = Response(status, {}, bytes(line.result.error))
        return progress

    async def delete(self, name: str, remote_id: str | None, sent_at: datetime) -> None:
        if remote_id:
            with suppress(anthropic.NotFoundError):
                await self._batches.delete(remote_id)

    def read(self, body: bytes) -> ModelReply:
        return self._messages.read(body)

    async def aclose(self) -> None:
        await self._messages.close()

    async def _results(self, remote_id: str) -> list[_Line]:
        """The batch's results, one for each request."""
        # The SDK's own method would send the key to whatever address the batch names.
        response = await self._messages.client.get(f"/v1/messages/batches/{remote_id}/results", cast_to=httpx2.Response)
        return msgspec.json.Decoder(_Line).decode_lines(response.content)

"""OpenAI's Batch API, whose requests and replies are files."""

from collections.abc import Container, Sequence
from contextlib import suppress
from datetime import datetime

import msgspec
import openai
from msgspec import Raw, Struct
from openai.types import Batch

from groundscore_application.config.providers import Provider
from groundscore_schemas.messages import coded
from groundscore_workers.batches.api import CLOCK_MARGIN, BatchProgress, request_id
from groundscore_workers.providers.openai_chat import OpenAIChat
from groundscore_workers.providers.wire import AttemptFailed, ModelReply, Response


class _Response(Struct):
    status_code: int
    body: Raw = Raw(b"null")


class _Line(Struct):
    """One line of a result file. A request that expired or was cancelled has an `error` in place of a response."""

    custom_id: str
    response: _Response | None = None


class OpenAIBatches:
    sdk_error: type[Exception] = openai.APIError

    def __init__(self, provider: Provider) -> None:
        self._chat = OpenAIChat(provider)
        self._client = self._chat.client

    async def send(self, name: str, bodies: Sequence[bytes]) -> str:
        lines = [
            {"custom_id": request_id(name, number), "method": "POST", "url": "/v1/chat/completions", "body": Raw(body)}
            for number, body in enumerate(bodies)
        ]
        content = msgspec.json.Encoder().encode_lines(lines)
        file = await self._client.files.create(file=(f"{name}.jsonl", content), purpose="batch")
        batch = await self._client.batches.create(
            input_file_id=file.id, endpoint="/v1/chat/completions", completion_window="24h", metadata={"name": name}
        )
        return batch.id

    async def find(self, name: str, requests: int, sent_at: datetime, others: Container[str]) -> str | None:
        async for batch in self._client.batches.list(limit=100):  # The newest come first.
            if batch.created_at < (sent_at - CLOCK_MARGIN).timestamp():
                break
            if (batch.metadata or {}).get("name") == name:
                return batch.id
        return None

    async def poll(self, remote_id: str, *, cancel: bool) -> BatchProgress:
        batch = await self._client.batches.retrieve(remote_id)
        if batch.status not in ("completed", "failed", "expired", "cancelled"):
            if cancel and batch.status in ("validating", "in_progress"):
                with suppress(openai.ConflictError):  # It has ended meanwhile.
                    await self._client.batches.cancel(remote_id)
            return BatchProgress(ended=False, running=batch.status != "validating")
        progress = BatchProgress(ended=True, cancelled=batch.status == "cancelled", refusal=_refusal(batch))
        for file_id in filter(None, (batch.error_file_id, batch.output_file_id)):
            content = (await self._client.files.content(file_id)).content
            for line in msgspec.json.Decoder(_Line).decode_lines(content):
                if line.response:
                    progress.responses[line.custom_id] = Response(
                        line.response.status_code, {}, bytes(line.response.body)
                    )
        return progress

    async def delete(self, name: str, remote_id: str | None, sent_at: datetime) -> None:
        for file_id in await self._files_of(name, remote_id, sent_at):
            with suppress(openai.NotFoundError):
                await self._client.files.delete(file_id)

    def read(self, body: bytes) -> ModelReply:
        return self._chat.read(body)

    async def aclose(self) -> None:
        await self._chat.close()

    async def _files_of(self, name: str, remote_id: str | None, sent_at: datetime) -> list[str]:
        if remote_id:
            batch = await self._client.batches.retrieve(remote_id)
            return list(filter(None, (batch.input_file_id, batch.output_file_id, batch.error_file_id)))
        async for file in self._client.files.list(purpose="batch", order="desc", limit=100):
            if file.created_at < (sent_at - CLOCK_MARGIN).timestamp():
                break
            if file.filename == f"{name}.jsonl":
                return [file.id]
        return []


def _refusal(batch: Batch) -> AttemptFailed | None:
    if batch.status != "failed":
        return None
    errors = (batch.errors and batch.errors.data) or []
    message = (errors[0].message or "") if errors else ""
    if any(error.code == "token_limit_exceeded" for error in errors):
        return AttemptFailed(
            "throttled",
            coded("no_room_for_batch", "has no room for the batch, which a lower `batch_size` may mend"),
            None,
            message,
        )
    return AttemptFailed("unavailable", coded("batch_refused", "refused the batch"), None, message)

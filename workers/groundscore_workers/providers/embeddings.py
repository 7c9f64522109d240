"""Embeddings from a provider with OpenAI's API."""

import msgspec

from groundscore_core.llm.prices import Usage
from groundscore_core.llm.tokens import count_tokens
from groundscore_workers.ledger import Ledger
from groundscore_workers.providers.retries import send
from groundscore_workers.providers.sender import ModelRequest, Sender
from groundscore_workers.providers.wire import ModelReply, Tokens


class _Usage(msgspec.Struct):
    prompt_tokens: Tokens


class _Envelope(msgspec.Struct):
    data: msgspec.Raw
    usage: _Usage | None = None


class _Embedding(msgspec.Struct):
    embedding: list[float]
    index: int = 0


class Embedder:
    def __init__(self, sender: Sender) -> None:
        self._sender = sender

    async def embed(self, texts: list[str], ledger: Ledger) -> list[list[float]]:
        def parse(content: str) -> list[list[float]]:
            data = sorted(msgspec.json.decode(content, type=list[_Embedding]), key=lambda entry: entry.index)
            vectors = [entry.embedding for entry in data]
            if len(vectors) != len(texts) or len(set(map(len, vectors))) != 1 or not all(map(any, vectors)):
                raise ValueError("The reply does not have one vector for each text")
            return vectors

        tokens = sum(map(count_tokens, texts))
        body = {"model": self._sender.model, "input": texts}
        expected, worst = Usage(tokens, 0), Usage(2 * tokens, 0)
        request = ModelRequest("embeddings", "/embeddings", body, expected, worst, _read, parse, "\n".join(texts))
        vectors, _ = await send(self._sender, lambda _: request, ledger)
        return vectors


def _read(body: bytes) -> ModelReply:
    envelope = msgspec.json.decode(body, type=_Envelope)
    usage = Usage(envelope.usage.prompt_tokens, 0) if envelope.usage else None
    return ModelReply("ok", bytes(envelope.data).decode(), usage)

"""One structured call to a judge's model, whatever the prompt: cached, budgeted, limited, retried and recorded."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Generic, NamedTuple, TypeVar

import msgspec

from groundscore_application.spend.records import prompt_key
from groundscore_core.llm.prices import Usage
from groundscore_core.llm.reply import unwrap
from groundscore_core.llm.tokens import Prompt
from groundscore_schemas.judges import DecisionsSpec, LlmSpec
from groundscore_workers.ledger import Ledger
from groundscore_workers.providers.cache import VerdictCache
from groundscore_workers.providers.openai_decisions import OpenAIDecisions
from groundscore_workers.providers.recording import UNREADABLE
from groundscore_workers.providers.retries import send
from groundscore_workers.providers.sender import ModelRequest, Sender
from groundscore_workers.providers.wire import Endpoint, Outcome

T = TypeVar("T")

_FLEX_ATTEMPTS = 3


class ParsedReply(NamedTuple, Generic[T]):
    """What `parse` made of a model's reply, with the reply as it came."""

    value: T
    reply: bytes
    cached: bool = False


class ModelCaller:
    """Puts prompts to one judge's model."""

    def __init__(self, sender: Sender, spec: LlmSpec, cache: VerdictCache | None, *, flex: bool = False) -> None:
        self._sender, self._spec, self._cache, self._flex = sender, spec, cache, flex
        self._endpoint: Endpoint = OpenAIDecisions() if isinstance(spec, DecisionsSpec) else sender.connection.adapter
        self.concurrency = sender.connection.provider.concurrency

    async def ask(self, prompt: Prompt, parse: Callable[[str], T], ledger: Ledger) -> ParsedReply[T]:
        """The model's reply to a prompt, from the cache if it is there.

        `parse` gets the reply's JSON, and raises ValueError or a msgspec error to have it asked for again.
        """
        if self._cache is None:
            return await self._call(prompt, parse, ledger)
        key = self._key(prompt)
        async with self._cache.claim(key) as reply:
            if answer := self._read_again(reply, parse):
                self._sender.health.note_cached_answer()
                call = self._sender.new_call(ledger, "cached")
                ledger.calls.append(msgspec.structs.replace(call, reply=answer.reply))
                return answer._replace(cached=True)
            answer = await self._call(prompt, parse, ledger)
            self._cache.remember(key, answer.reply, ledger)
            return answer

    def _key(self, prompt: Prompt) -> bytes:
        return prompt_key(self._sender.judge_version_id, self._sender.connection.provider, prompt)

    def _read_again(self, reply: bytes | None, parse: Callable[[str], T]) -> ParsedReply[T] | None:
        """Parse a stored reply as strictly as a fresh one. None if there is none, or it does not pass."""
        with suppress(*UNREADABLE):
            if reply:
                return ParsedReply(parse(unwrap(self._endpoint.read(reply).content)), reply)
        return None

    async def _call(self, prompt: Prompt, parse: Callable[[str], T], ledger: Ledger) -> ParsedReply[T]:
        return ParsedReply(*await send(self._sender, partial(self._request, prompt, parse), ledger))

    def _request(self, prompt: Prompt, parse: Callable[[str], T], failures: list[Outcome]) -> ModelRequest[T]:
        """The request for the next attempt, adapted to how the earlier ones failed."""
        health, asked = self._sender.health, prompt
        if "rejected" in failures:
            health.refuses_exact_schema = True  # Only a rejection of the exact schema is followed by another attempt.
        elif prompt.exact_schema and ("invalid" in failures or health.mostly_wrong):
            asked = prompt._replace(schema=prompt.exact_schema())

        def read(content: str) -> T:
            wrong = True
            try:
                value, wrong = parse(unwrap(content)), False
                return value
            finally:
                if prompt.exact_schema and asked is prompt:
                    health.note_reply(wrong)

        cap = prompt.output_cap(self._spec, failures.count("truncated"), self._sender.connection.provider.context)
        path, body = self._endpoint.request(self._spec, asked, cap)
        if self._flex:
            # The flex tier answers 429 when it has no room, which can last for hours.
            body["service_tier"] = "flex" if failures.count("throttled") < _FLEX_ATTEMPTS else "default"
        expected = asked.expected_usage(self._spec)
        worst = Usage(2 * expected.input, cap)
        operation, is_exact = self._endpoint.operation, asked is not prompt
        return ModelRequest(operation, path, body, expected, worst, self._endpoint.read, read, prompt.user, is_exact)

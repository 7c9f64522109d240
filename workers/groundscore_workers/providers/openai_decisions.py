"""OpenAI's decisions endpoint, which answers many questions about one input."""

from typing import Any

import msgspec
from msgspec import Struct

from groundscore_core.llm.prices import Usage
from groundscore_core.llm.tokens import Prompt
from groundscore_schemas.judges import LlmSpec
from groundscore_workers.providers.wire import ModelName, ModelReply, Tokens


class _Details(Struct):
    cached_tokens: Tokens = 0
    cache_write_tokens: Tokens = 0


class _Usage(Struct):
    input_tokens: Tokens
    output_tokens: Tokens = 0
    input_tokens_details: _Details | None = None

    def as_usage(self) -> Usage:
        details = self.input_tokens_details or _Details()
        read = min(self.input_tokens, details.cached_tokens)
        written = min(self.input_tokens - read, details.cache_write_tokens)
        return Usage(self.input_tokens, self.output_tokens, read, written)


class _Decision(Struct):
    answers: list[dict[str, Any]] | None = None
    model: ModelName | None = None
    usage: _Usage | None = None


class OpenAIDecisions:
    operation = "decisions"

    def request(self, spec: LlmSpec, prompt: Prompt, cap: int) -> tuple[str, dict[str, Any]]:
        return "/decisions", {
            "model": spec.model,
            "input": [{"role": "developer", "content": prompt.system}, {"role": "user", "content": prompt.user}],
            "questions": prompt.schema["questions"],
            # Otherwise the whole input is written to the cache, at a higher price, and never read.
            "prompt_cache_options": {"mode": "explicit"},
        }

    def read(self, body: bytes) -> ModelReply:
        decision = msgspec.json.decode(body, type=_Decision)
        reply = ModelReply("unreadable", "", decision.usage.as_usage() if decision.usage else None, decision.model)
        if not decision.answers:
            return reply
        if any(answer.get("type") == "refusal" for answer in decision.answers):
            return reply._replace(outcome="refused")
        return reply._replace(outcome="ok", content=msgspec.json.encode(decision.answers).decode())

"""OpenAI's Chat Completions, and the servers that copy it."""

from typing import Any

import aiohttp
import httpx2
import msgspec
import openai
from msgspec import Struct

from groundscore_application.config.providers import Provider
from groundscore_core.llm.models import traits_of
from groundscore_core.llm.prices import Usage
from groundscore_core.llm.tokens import Prompt
from groundscore_schemas.judges import LlmSpec
from groundscore_workers.providers.errors import connection_failure
from groundscore_workers.providers.sdk import PLATFORM_HEADERS, SPELLED_OUT, headers_named_in, tls_context
from groundscore_workers.providers.wire import ModelName, ModelReply, Response, Tokens


class _Details(Struct):
    cached_tokens: Tokens | None = None
    cache_write_tokens: Tokens | None = None
    reasoning_tokens: Tokens | None = None


class _Usage(Struct):
    prompt_tokens: Tokens | None = None
    completion_tokens: Tokens | None = None
    total_tokens: Tokens | None = None
    prompt_cache_hit_tokens: Tokens | None = None
    prompt_tokens_details: _Details | None = None
    completion_tokens_details: _Details | None = None

    def as_usage(self) -> Usage | None:
        if self.prompt_tokens is None:
            return None
        sent, output = self.prompt_tokens, self.completion_tokens or 0
        inputs, outputs = self.prompt_tokens_details or _Details(), self.completion_tokens_details or _Details()
        # Gemini bills thinking as output, but can count it in the total alone.
        thinking = max(0, (self.total_tokens or 0) - sent - output)
        read = min(sent, inputs.cached_tokens or self.prompt_cache_hit_tokens or 0)
        written = min(sent - read, inputs.cache_write_tokens or 0)
        return Usage(sent, output + thinking, read, written, outputs.reasoning_tokens or thinking)


class _Message(Struct):
    content: str | None = None
    refusal: str | None = None


class _Choice(Struct):
    message: _Message | None = None
    finish_reason: str | None = None


class _Completion(Struct):
    model: ModelName | None = None
    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    service_tier: ModelName | None = None


class OpenAIChat:
    operation = "chat"

    def __init__(self, provider: Provider) -> None:
        self._provider, self._url = provider, provider.base_url.rstrip("/")
        key = provider.key or "none"
        headers: dict[str, Any] = dict.fromkeys(PLATFORM_HEADERS, openai.omit)
        if provider.name != "openai":
            # The SDK reads these from OPENAI_* variables, which are meant for OpenAI alone.
            private = ["OpenAI-Organization", "OpenAI-Project", *headers_named_in("OPENAI_CUSTOM_HEADERS")]
            headers |= dict.fromkeys(private, openai.omit) | {"Authorization": f"Bearer {key}"}
        self.client = openai.AsyncOpenAI(
            api_key=key,
            base_url=provider.base_url,
            default_headers=headers,
            max_retries=0,
            timeout=None,
            http_client=openai.DefaultAioHttpClient(follow_redirects=False, verify=tls_context()),
        )

    async def post(self, path: str, body: bytes) -> Response:
        options = SPELLED_OUT | {"security": {"bearer_auth": True}}
        try:
            response = await self.client.post(self._url + path, cast_to=httpx2.Response, content=body, options=options)
        except openai.APIStatusError as error:
            response = error.response
        except (openai.APIConnectionError, aiohttp.ClientError) as error:
            raise connection_failure(error) from None
        return Response(response.status_code, response.headers, response.content)

    def request(self, spec: LlmSpec, prompt: Prompt, cap: int) -> tuple[str, dict[str, Any]]:
        reply_format: dict[str, Any] = {"type": self._provider.reply_format}
        if self._provider.reply_format == "json_schema":
            reply_format["json_schema"] = {"name": "verdicts", "strict": True, "schema": prompt.schema}
        body: dict[str, Any] = {
            "model": spec.model,
            "messages": [{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.user}],
            "response_format": reply_format,
            self._provider.output_cap: cap,
        }
        if spec.effort:
            body["reasoning_effort"] = spec.effort
        if spec.temperature is not None:
            body["temperature"] = spec.temperature
        if self._provider.openai_fields:
            body["store"] = False  # Otherwise a project that logs by default keeps every prompt.
            if traits_of(spec.model).bills_cache_writes:
                # Otherwise the whole prompt is written to the cache, at a higher price, and never read.
                body["prompt_cache_options"] = {"mode": "explicit"}
                if prompt.worth_caching:
                    marked = {"type": "text", "text": prompt.system, "prompt_cache_breakpoint": {"mode": "explicit"}}
                    body["messages"][0]["content"] = [marked]
        return "/chat/completions", body

    def read(self, body: bytes) -> ModelReply:
        completion = msgspec.json.decode(body, type=_Completion)
        usage = (completion.usage or _Usage()).as_usage()
        reply = ModelReply("unreadable", "", usage, completion.model, completion.service_tier)
        choice = completion.choices[0] if completion.choices else _Choice()
        message = choice.message or _Message()
        if message.refusal or choice.finish_reason == "content_filter":
            return reply._replace(outcome="refused")
        if choice.finish_reason == "length":
            return reply._replace(outcome="truncated")
        return reply._replace(outcome="ok", content=message.content) if message.content else reply

    async def close(self) -> None:
        await self.client.close()

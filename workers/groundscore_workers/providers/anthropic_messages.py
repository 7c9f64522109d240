"""Anthropic's Messages."""

import os
from typing import Any

import aiohttp
import anthropic
import httpx2
import msgspec
from msgspec import Struct

from groundscore_application.config.providers import Provider
from groundscore_core.llm.prices import Usage
from groundscore_core.llm.tokens import Prompt
from groundscore_schemas.judges import LlmSpec
from groundscore_workers.providers.errors import connection_failure
from groundscore_workers.providers.sdk import PLATFORM_HEADERS, SPELLED_OUT, headers_named_in, tls_context
from groundscore_workers.providers.wire import ModelName, ModelReply, Outcome, Response, Tokens

_FAILED_STOPS: dict[str | None, Outcome] = {
    "max_tokens": "truncated",
    "model_context_window_exceeded": "truncated",
    "refusal": "refused",
    "schema_enforcement_failed": "invalid",
}


class _Details(Struct):
    thinking_tokens: Tokens | None = None


class _Usage(Struct):
    input_tokens: Tokens | None = None
    output_tokens: Tokens | None = None
    cache_read_input_tokens: Tokens | None = None
    cache_creation_input_tokens: Tokens | None = None
    output_tokens_details: _Details | None = None
    service_tier: ModelName | None = None

    def as_usage(self) -> Usage | None:
        if self.input_tokens is None:
            return None
        read, written = self.cache_read_input_tokens or 0, self.cache_creation_input_tokens or 0
        thinking = (self.output_tokens_details or _Details()).thinking_tokens or 0
        return Usage(self.input_tokens + read + written, self.output_tokens or 0, read, written, thinking)


class _Block(Struct):
    type: str
    text: str = ""


class _Message(Struct):
    model: ModelName | None = None
    content: list[_Block] | None = None
    stop_reason: str | None = None
    usage: _Usage | None = None


class AnthropicMessages:
    operation = "chat"

    def __init__(self, provider: Provider) -> None:
        usual = provider.name == "anthropic"
        token = os.environ.get("ANTHROPIC_AUTH_TOKEN") if usual and not provider.key else None
        self._url = provider.base_url.rstrip("/")
        headers: dict[str, Any] = dict.fromkeys(PLATFORM_HEADERS, anthropic.omit)
        if not usual:
            private = headers_named_in("ANTHROPIC_CUSTOM_HEADERS")
            headers |= dict.fromkeys(private, anthropic.omit) | {"X-Api-Key": provider.key or "none"}
        self.client = anthropic.AsyncAnthropic(
            api_key=None if token else provider.key or "none",
            auth_token=token or None,
            base_url=provider.base_url,
            default_headers=headers,
            max_retries=0,
            timeout=None,
            open_telemetry=False,
            http_client=anthropic.DefaultAioHttpClient(follow_redirects=False, verify=tls_context()),
        )

    async def post(self, path: str, body: bytes) -> Response:
        try:
            response = await self.client.post(
                self._url + path, cast_to=httpx2.Response, content=body, options=SPELLED_OUT
            )
        except anthropic.APIStatusError as error:
            response = error.response
        except (anthropic.APIConnectionError, aiohttp.ClientError) as error:
            raise connection_failure(error) from None
        return Response(response.status_code, response.headers, response.content)

    def request(self, spec: LlmSpec, prompt: Prompt, cap: int) -> tuple[str, dict[str, Any]]:
        output: dict[str, Any] = {"format": {"type": "json_schema", "schema": prompt.schema}}
        marked = {"cache_control": {"type": "ephemeral"}} if prompt.worth_caching else {}
        body = {
            "model": spec.model,
            "max_tokens": cap,
            "system": [{"type": "text", "text": prompt.system, **marked}],
            "messages": [{"role": "user", "content": prompt.user}],
            "output_config": output | ({"effort": spec.effort} if spec.effort else {}),
        }
        return "/v1/messages", body | ({} if spec.temperature is None else {"temperature": spec.temperature})

    def read(self, body: bytes) -> ModelReply:
        message = msgspec.json.decode(body, type=_Message)
        content = "".join(block.text for block in message.content or [] if block.type == "text")
        outcome = _FAILED_STOPS.get(message.stop_reason, "ok" if content else "unreadable")
        usage = message.usage or _Usage()
        return ModelReply(outcome, content, usage.as_usage(), message.model, usage.service_tier)

    async def close(self) -> None:
        await self.client.close()

import json
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from email.utils import format_datetime

import genai_prices
import pytest

from groundscore_application.config.providers import PROFILES, configured_providers, find_provider
from groundscore_core.llm.prices import Price, PriceList, Usage
from groundscore_core.llm.prompt import REPLY_SCHEMA
from groundscore_core.llm.tokens import Prompt
from groundscore_schemas.errors import Invalid
from groundscore_workers.providers.anthropic_messages import AnthropicMessages
from groundscore_workers.providers.errors import failure_of
from groundscore_workers.providers.openai_chat import OpenAIChat
from groundscore_workers.providers.wire import Response
from tests.llm.cases import spec
from tests.support.mock_provider import MockProvider

NOW = datetime(2027, 1, 2, tzinfo=UTC)


@pytest.fixture(autouse=True)
def no_providers(monkeypatch):
    for profile in PROFILES.values():
        monkeypatch.delenv(profile.key_variable, raising=False)
        monkeypatch.delenv(profile.url_variable, raising=False)


def test_the_usual_variables_configure_a_provider(monkeypatch):
    with pytest.raises(Invalid, match="OPENAI_API_KEY"):
        find_provider("openai")
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret\n")
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", "https://team.example/")
    monkeypatch.setenv("OLLAMA_BASE_URL", "http://127.0.0.1:11434/v1")
    assert {provider.name: provider.base_url for provider in configured_providers()} == {
        "azure": "https://team.example/openai/v1",
        "ollama": "http://127.0.0.1:11434/v1",
        "openai": "https://api.openai.com/v1",
    }
    assert find_provider("openai").key == "sk-secret"
    assert "sk-secret" not in repr(find_provider("openai"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[providers.lab", "cannot read"),
        ('[providers.lab]\nbase_url = "http://lab.example"', "needs a `profile`"),
        ('[providers.lab]\nprofile = "vllm"', "base_url"),
        ('[providers.lab]\nprofile = "openai"\nrpm = 3', "rpm"),
        ('[providers.lab]\nprofile = "openai"\nprices.m = {input = -1}', "at least 0"),
    ],
)
def test_a_wrong_file_names_its_fault(configure, text, cause):
    configure(text)
    with pytest.raises(Invalid, match=cause):
        find_provider("lab")


@pytest.mark.parametrize(("profile", "adapter"), [("openai", OpenAIChat), ("anthropic", AnthropicMessages)])
async def test_another_server_gets_none_of_the_usual_providers_secrets(configure, monkeypatch, profile, adapter):
    for name in ("API_KEY", "ORG_ID", "PROJECT_ID", "ADMIN_KEY", "AUTH_TOKEN"):
        monkeypatch.setenv(f"{profile.upper()}_{name}", "private")
    monkeypatch.setenv(
        f"{profile.upper()}_CUSTOM_HEADERS", "X-Team: private\nauthorization: Bearer private\nx-api-key: private"
    )
    monkeypatch.setenv("LAB_API_KEY", "the-labs-key")
    with MockProvider(reply=lambda _: "{}") as mock:
        configure(f'[providers.lab]\nprofile = "{profile}"\nbase_url = "{mock.url}"')
        client = adapter(find_provider("lab"))
        path, body = client.request(spec(), Prompt("system", "user", REPLY_SCHEMA, 10), 100)
        response = await client.post(path, json.dumps(body).encode())
        await client.close()
    assert client.read(response.body).content == "{}"
    assert mock.headers[0]["content-type"] == "application/json"
    assert "the-labs-key" in str(mock.headers[0])
    assert "private" not in str(mock.headers[0])
    assert "x-stainless-os" not in mock.headers[0]


async def test_servers_that_count_tokens_their_own_way(monkeypatch):
    monkeypatch.setenv("DEEPSEEK_API_KEY", "key")
    client = OpenAIChat(find_provider("deepseek"))
    _, body = client.request(spec(), Prompt("system", "user", REPLY_SCHEMA, 10), 100)
    assert (body["response_format"], body["max_tokens"]) == ({"type": "json_object"}, 100)
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 150, "prompt_cache_hit_tokens": 64}
    assert client.read(json.dumps({"usage": usage}).encode()).usage == Usage(100, 50, cached_input=64, reasoning=40)
    assert client.read(b"{}").outcome == "unreadable"
    await client.close()


def test_cached_tokens_are_priced_apart_and_reasoning_once():
    usage = Usage(1_000, 200, cached_input=600, cache_write=100, reasoning=150)
    own = {"mine": Price(Decimal(2), Decimal(10), cached_input=Decimal("0.2"))}
    assert PriceList(None, own).usd("mine", usage, NOW) == Decimal(400 * 2 + 120 + 200 * 10) / 10**6
    published = PriceList("anthropic", own)
    assert 0 < published.usd("claude-haiku-5-5", usage, NOW) < published.usd("claude-haiku-5-5", Usage(1000, 200), NOW)
    assert published.usd("no-such-model", usage, NOW) is None


def test_published_prices_agree_with_the_librarys_own_sums():
    compared = 0
    for provider in genai_prices.data_snapshot.get_snapshot().providers:
        for model in provider.models if provider.id in ("openai", "azure", "anthropic", "google", "deepseek") else []:
            for sent in (1_000, 200_000, 200_001, 900_000):
                usd = PriceList(provider.id, {}).usd(model.id, Usage(sent, 300, 400, 100), NOW)
                if usd is not None:
                    usage = genai_prices.Usage(
                        input_tokens=sent, output_tokens=300, cache_read_tokens=400, cache_write_tokens=100
                    )
                    theirs = genai_prices.calc_price(
                        usage, model.id, provider_id=provider.id, genai_request_timestamp=NOW
                    )
                    assert usd == theirs.total_price, model.id
                    compared += 1
    assert compared > 800


@pytest.mark.parametrize(
    ("status", "headers", "body", "outcome"),
    [
        (429, {}, b'{"error": {"code": "rate_limit_exceeded"}}', "throttled"),
        (429, {}, b'{"error": {"code": "insufficient_quota"}}', "unavailable"),
        (429, {"retry-after": "86400"}, b"", "unavailable"),
        (400, {}, b"<html>daily spending limit", "rejected"),
        (400, {}, b'{"error": {"message": 1, "details": [2], "code": []}}', "rejected"),
        (408, {}, b"", "server_error"),
        (500, {"x-should-retry": "false"}, b"", "rejected"),
        (400, {"x-should-retry": "true"}, b"", "server_error"),
    ],
)
def test_what_an_error_means(status, headers, body, outcome):
    assert failure_of(Response(status, headers, body)).outcome == outcome


def test_retry_after_is_read_in_each_of_its_forms():
    def wait(headers):
        return failure_of(Response(429, headers, b"")).retry_after

    assert wait({"retry-after-ms": "250", "retry-after": "1"}) == 0.25
    assert wait({"retry-after": "1.5"}) == 1.5
    assert 25 < wait({"retry-after": format_datetime(datetime.now(UTC) + timedelta(seconds=30), usegmt=True)}) <= 30
    assert wait({"retry-after": "nan"}) is None
    assert failure_of(Response(429, {}, b'[{"error": {"details": [{"retryDelay": "11s"}]}}]')).retry_after == 11

"""What real providers expect and say, through the real SDKs. The bodies have the shapes that each one documents."""

import json
import ssl
import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from unittest.mock import patch

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from msgspec.structs import replace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from groundscore_application.config.providers import find_provider
from groundscore_application.judges.records import add_version
from groundscore_core.llm.cleaning import cleaned
from groundscore_workers.providers.anthropic_messages import AnthropicMessages
from groundscore_workers.providers.errors import failure_of
from groundscore_workers.providers.openai_chat import OpenAIChat
from tests.llm.cases import ANTHROPIC, OPENAI, posted, save, spec, start
from tests.support.mock_batches import MockBatches
from tests.support.mock_provider import KEY, user_message


def of_openai(message, code=None, kind="invalid_request_error"):
    return {"error": {"message": message, "type": kind, "param": None, "code": code}}


def of_anthropic(message, code=None, kind="invalid_request_error"):
    details = {"details": {"error_code": code}} if code else {}
    return {"type": "error", "error": {"type": kind, "message": message, **details}, "request_id": "req_1"}


def of_gemini(status, message, *details):
    return [{"error": {"code": 0, "message": message, "status": status, "details": details}}]


def over_quota(name):
    return of_gemini("RESOURCE_EXHAUSTED", "You exceeded your current quota", {"violations": [{"quotaId": name}]})


ECHO = "Invalid value: 'your daily spending limit, insufficient_quota and the context window'"
CUT_SHORT = of_openai("Could not finish the message because max_tokens or model output limit was reached.")
TOKEN_RATE = "Request too large for gpt-6-luna on tokens per min (TPM): Limit 30000, Requested 31000."
ERRORS = {
    "openai": [
        (400, of_openai(ECHO), "rejected the request"),
        (429, of_openai(TOKEN_RATE, "rate_limit_exceeded", "tokens"), "over its rate limit"),
        (429, of_openai("You exceeded your current quota.", "insufficient_quota"), "quota or credit"),
        (400, CUT_SHORT, "cut its reply short"),
        (400, of_openai("Your input exceeds the context window.", "context_length_exceeded"), "too long"),
        (400, of_openai("Unsupported value: 'reasoning_effort'", "unsupported_value"), "these settings"),
        (400, of_openai("Model Not Exist"), "no such model"),
        (400, {"object": "error", "message": "This model's maximum context length is 8192", "code": 400}, "too long"),
        (400, of_gemini("INVALID_ARGUMENT", "API key expired.", {"reason": "API_KEY_INVALID"}), "API key"),
        (429, over_quota("GenerateRequestsPerDayPerProjectPerModel-FreeTier"), "quota or credit"),
        (429, over_quota("GenerateRequestsPerMinutePerProjectPerModel"), "over its rate limit"),
    ],
    "anthropic": [
        (400, of_anthropic(ECHO), "rejected the request"),
        (400, of_anthropic("Your credit balance is too low to access the Anthropic API."), "quota or credit"),
        (429, of_anthropic("Limit reached.", "enforced_spend_limit_reached", "rate_limit_error"), "quota or credit"),
        (429, of_anthropic("Reduce the maximum number of tokens.", None, "rate_limit_error"), "over its rate limit"),
        (400, of_anthropic("Set a geo.", "inference_geo_required"), "these settings"),
        (400, of_anthropic("On hold.", "organization_on_hold"), "these settings"),
        (400, of_anthropic("prompt is too long: 250000 tokens > 200000 maximum"), "too long"),
    ],
}


@pytest.mark.parametrize(("name", "adapter"), [("openai", OpenAIChat), ("anthropic", AnthropicMessages)])
async def test_an_error_is_classed_by_its_type_and_code_and_not_by_what_it_quotes(mock, name, adapter):
    client = adapter(find_provider(name))
    for status, body, cause in ERRORS[name]:
        mock.script.append((status, body))
        assert cause in failure_of(await client.post("/any", b"{}")).cause.text, body
    await client.close()


def test_a_model_that_reasons_is_asked_for_little_and_nothing_is_stored_or_cached(api, mock):
    for judge in (OPENAI, ANTHROPIC, "openai:gpt-4.1-mini", "anthropic:claude-haiku-4-5"):
        api.score(posted(1), judge)
    luna, haiku, older, older_haiku = mock.requests
    assert (luna["reasoning_effort"], haiku["output_config"]["effort"]) == ("low", "low")
    assert (luna["store"], luna["prompt_cache_options"], older["store"]) == (False, {"mode": "explicit"}, False)
    assert not {"reasoning_effort", "prompt_cache_options"} & set(older)
    assert "effort" not in older_haiku["output_config"]
    assert "cache_control" not in str(haiku)
    assert "breakpoint" not in str(luna)


def test_long_guidance_is_marked_for_the_providers_cache(api, mock):
    for provider, model in (OPENAI.split(":"), ANTHROPIC.split(":")):
        save(api, provider, provider=provider, model=model, guidance="Doses must match. " * 200)
        api.score(posted(1), provider)
    assert mock.requests[0]["messages"][0]["content"][0]["prompt_cache_breakpoint"] == {"mode": "explicit"}
    assert "cache_control" in mock.requests[1]["system"][0]


def test_an_older_version_without_an_effort_is_estimated_as_it_is_billed(service, project, api, mock):
    async def stored(name):
        async with service.backend.db.acquire() as conn:
            return (await add_version(conn, project.caller, name, spec())).id

    def estimate(judge):
        return api.post("/v1/estimates", json={"items": posted(1), "judge": judge}).json()

    saved, implied = service.run(stored("old")), service.run(stored(OPENAI))
    assert estimate(saved)["output_tokens"] - estimate(OPENAI)["output_tokens"] == 700
    assert estimate(ANTHROPIC)["input_tokens"] == round(1.3 * estimate(OPENAI)["input_tokens"])
    assert "whether openai:house reasons" in estimate("openai:house")["notes"][0]
    assert api.score(posted(1), saved)["run"]["judge_version_id"] == saved
    assert "reasoning_effort" not in mock.requests[0]
    assert mock.requests[0]["max_completion_tokens"] > 8_000
    successor, named = (api.score(posted(1), judge)["run"]["judge_version_id"] for judge in (implied, OPENAI))
    assert successor == named != implied


@pytest.mark.parametrize(("name", "context"), [("vllm", 8_192), ("ollama", 4_096)])
def test_a_self_hosted_judge_does_not_sample_and_has_room_to_reply(
    service, project, api, mock, configure, name, context
):
    async def released():
        async with service.backend.db.acquire() as conn:
            old = replace(spec(context - 200), provider=name, model="qwen3", prompt="An earlier prompt.")
            return await add_version(conn, project.caller, "old", old)

    configure(f'[providers.{name}]\nbase_url = "{mock.url}/v1"')
    (item,) = posted(1)
    item["sources"][0] += " The river is wide and slow near the bridge." * 2_000
    mock.script.append("truncated")
    assert api.score([item], f"{name}:qwen3")["scorecard"]["complete"]
    api.score([item], service.run(released()).id)
    for request in mock.requests:
        assert 1_000 < request["max_tokens"] <= context - len(json.dumps(request)) // 4
    assert {request["temperature"] for request in mock.requests} == {0}
    assert not {"store", "reasoning_effort"} & set(mock.requests[0])


def test_first_calls_that_fail_alike_pause_the_run_with_the_providers_words(service, api, mock):
    def refuse(body):
        return 400, of_openai(f'"qwen3" does not support thinking. Key {KEY}, input: {user_message(body)!r}')

    mock.refuse = refuse
    run = api.wait(start(api, posted(40)))
    assert (run["status"], run["counts"]["unjudged"]) == ("paused", 0)
    assert '"qwen3" does not support thinking' in run["status_reason"]
    kept = str([run, *service.sql("SELECT body FROM events WHERE subject = $1", run["id"])])
    assert not [secret for secret in (KEY, "bridge", "fishes", "opened") if secret in kept]
    mock.refuse = lambda body: None
    api.post(f"/v1/runs/{run['id']}/resume").raise_for_status()
    assert api.wait(run["id"])["counts"]["scored"] == 40


def test_a_few_items_that_are_always_rejected_do_not_pause_a_run_or_its_retry(api, mock):
    mock.refuse = lambda body: (400, of_openai("No.")) if "in 100" in user_message(body) else None
    run = api.score(posted(12), OPENAI)["run"]
    api.post(f"/v1/runs/{run['id']}/retry").raise_for_status()
    for ended in (run, api.wait(run["id"])):
        assert (ended["status"], ended["counts"]["unjudged"]) == ("completed", 10)
    again = api.score(posted(12), OPENAI)
    assert (again["run"]["status"], again["scorecard"]["cost"]["cache_hits"]) == ("completed", 2)


@pytest.mark.parametrize("batch", [False, True])
def test_a_run_that_is_resumed_and_rejected_in_the_same_words_ends(api, configure, monkeypatch, batch):
    configure("[providers.openai]\nbatch_poll = 0.02")
    with MockBatches() as mock:
        for name, value in mock.environment.items():
            monkeypatch.setenv(name, value)
        mock.refuse = lambda body: (400, of_openai("No."))
        run = api.wait(start(api, posted(2), batch=batch))
        api.post(f"/v1/runs/{run['id']}/resume").raise_for_status()
        assert (run["status"], api.wait(run["id"])["counts"]["unjudged"]) == ("paused", 2)


@pytest.mark.parametrize(
    ("message", "left"),
    [
        ("Bad input: 'Ann Lee has HIV' is not valid", "Bad input: '…' is not valid"),
        ("Bad input: 'it is not for you'", "Bad input: '…'"),
        ("Bad input near Zimmerm", "Bad input near …"),
        ("Bad input near mermann", "Bad input near …"),
        ("Bad input: 张伟 \\u5f20\\u4f1f x\\nAnn", "Bad input: …"),
        ("Key hunter2, sk-ab***yz or AIzaSyA1234567890abcdefgh at https://lab.example/v1", "Key … or … at …"),
    ],
)
def test_a_providers_words_lose_users_text_and_keys(message, left):
    assert cleaned(message, "Ann Lee has HIV. It is not for you, Zimmermann. 张伟病了。", "hunter2") == left


@pytest.mark.parametrize("judge", [OPENAI, ANTHROPIC])
def test_an_untrusted_certificate_pauses_the_run_and_is_named(api, monkeypatch, tmp_path, judge):
    pem, key, name = tmp_path / "server.pem", Ed25519PrivateKey.generate(), x509.Name.from_rfc4514_string("CN=test")
    dates = datetime(2020, 1, 1, tzinfo=UTC), datetime(2099, 1, 1, tzinfo=UTC)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, *dates).sign(key, None)
    private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    pem.write_bytes(private + certificate.public_bytes(Encoding.PEM))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        monkeypatch.setenv(f"{judge.partition(':')[0].upper()}_BASE_URL", f"https://127.0.0.1:{server.server_port}")
        run = api.wait(start(api, posted(1), judge))
        server.shutdown()
    assert (run["status"], "certificate" in run["status_reason"]) == ("paused", True)


def test_a_400_for_an_exhausted_cap_is_tried_again_with_more_room(api, mock):
    mock.script.append((400, CUT_SHORT))
    assert api.score(posted(1), OPENAI)["scorecard"]["complete"]
    first, second = (request["max_completion_tokens"] for request in mock.requests)
    assert second == 2 * first


def test_a_schema_that_is_refused_as_too_large_gives_way_to_the_short_one(api, mock):
    mock.script.extend(["too_few", (400, of_anthropic("Schema is too complex for compilation."))])
    assert api.score(posted(1), ANTHROPIC)["scorecard"]["complete"]
    first, exact, last = (request["output_config"]["format"]["schema"] for request in mock.requests)
    assert first == last != exact


def test_a_span_names_the_model_and_the_provider_as_the_conventions_do(api, mock, configure):
    configure(f'[providers.team]\nprofile = "gemini"\nbase_url = "{mock.url}"')
    spans, tracing = InMemorySpanExporter(), TracerProvider()
    tracing.add_span_processor(SimpleSpanProcessor(spans))
    with patch("groundscore_workers.providers.sender.tracer", tracing.get_tracer("test")):
        api.score(posted(1), "team:gemini-3-flash")
    (span,) = spans.get_finished_spans()
    assert span.attributes["gen_ai.provider.name"] == "gcp.gemini"
    assert span.attributes["gen_ai.request.model"] == "gemini-3-flash"
    assert "store" not in mock.requests[0]

import asyncio
import signal
import subprocess
import time

from groundscore_application.config.providers import Provider
from groundscore_workers.providers.limiter import Limiter
from tests.llm.cases import OPENAI, cost_of, posted, start
from tests.support.service import GROUNDSCORE, Service, environment, eventually


def limiters(backend, name, **settings):
    """The same provider's limiters in two workers."""
    provider = Provider(name=name, profile="openai", base_url="http://127.0.0.1", key_variable="NONE", **settings)
    return Limiter(provider, backend.redis), Limiter(provider, backend.redis)


async def passed_at(limiter, tokens=0):
    await limiter.enter(tokens, lambda: None)
    limiter.leave("ok", 0)
    return time.monotonic()


async def seconds_to_pass(entries, tokens=0):
    started = time.monotonic()
    return max(await asyncio.gather(*(passed_at(limiter, tokens) for limiter in entries))) - started


async def test_workers_share_request_and_token_rates_and_pauses(backend):
    assert await seconds_to_pass(limiters(backend, "requests", requests_per_minute=1200) * 4) >= 7 * 0.05 - 0.01
    assert await seconds_to_pass(limiters(backend, "tokens", tokens_per_minute=600_000) * 2, tokens=1000) >= 0.29
    throttled, other = limiters(backend, "pauses")
    started = time.monotonic()
    await throttled.pause(0.3)
    await seconds_to_pass([other])
    assert time.monotonic() - started >= 0.29


async def test_a_call_leaves_at_its_own_turn_and_not_after_those_booked_behind_it(backend):
    limiter, _ = limiters(backend, "even", requests_per_minute=240)
    _, second, *_, last = sorted(await asyncio.gather(*(passed_at(limiter) for _ in range(5))))
    assert last - second > 0.3


async def test_every_call_of_an_idle_worker_sees_another_workers_pause(backend):
    throttled, other = limiters(backend, "idle")
    await passed_at(other)
    await asyncio.sleep(0.06)
    started = time.monotonic()
    await throttled.pause(0.3)
    assert min(await asyncio.gather(*(passed_at(other) for _ in range(4)))) - started >= 0.29


def test_retry_after_is_honoured(api, mock):
    mock.retry_after = "0.4"
    mock.script.append("429")
    api.score(posted(1), OPENAI)
    assert mock.times[1] - mock.times[0] >= 0.4


def test_being_throttled_while_others_get_through_never_leaves_an_item_unjudged(api, mock, configure):
    configure("[providers.openai]\nattempts = 4\nconcurrency = 4")
    mock.script.extend(["429", None] * 40)
    assert api.score(posted(40), OPENAI)["scorecard"]["complete"]


def test_a_small_run_passes_a_large_one_at_the_same_provider(api, mock, configure):
    configure("[providers.openai]\nconcurrency = 2")
    mock.latency = 0.03
    large = start(api, posted(600))
    eventually(lambda: mock.calls > 4)
    api.score(posted(4, first=600), OPENAI)
    ours = [at for at, request in enumerate(mock.requests) if "opened in 160" in str(request)]
    assert ours[-1] - ours[0] < 20
    assert api.post(f"/v1/runs/{large}/cancel").json()["counts"]["scored"] < 300
    assert mock.most_in_flight == 2


def test_after_a_kill_only_the_last_calls_are_paid_again(fresh_settings, mock):
    mock.latency = 0.1
    variables = environment(fresh_settings, GROUNDSCORE_LEASE_SECONDS="2", GROUNDSCORE_PROVIDER_CONCURRENCY="4")
    with Service(fresh_settings, workers=0) as service, service.new_project() as project:
        api = project.client()
        run_id = start(api, posted(120))
        with subprocess.Popen([*GROUNDSCORE, "worker"], env=variables) as worker:
            try:
                eventually(lambda: mock.calls >= 90, seconds=120)
            finally:
                worker.send_signal(signal.SIGKILL)
                killed_at = time.monotonic()
        at_risk = sum(sent + mock.latency > killed_at - 1 for sent in mock.times)
        with Service(fresh_settings):
            assert api.wait(run_id)["counts"]["scored"] == 120
        assert mock.calls - 120 <= at_risk < 60
        assert cost_of(api, run_id)["calls"] == 120

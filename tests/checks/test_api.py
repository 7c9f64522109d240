import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from groundscore_application.checks import channel
from groundscore_application.keys import operator_of
from groundscore_application.runs.intake import submit_run
from groundscore_application.runs.records import get_run
from groundscore_application.runs.watch import RunWatcher
from groundscore_core.intake import Batch, admit
from groundscore_schemas.runs import RunOptions
from groundscore_workers import checks, precedence
from groundscore_workers.worker import Worker
from tests.support.service import Service, eventually

SOURCES = ["The Orvane ferry leaves every forty minutes.", "Bicycles travel free on weekdays."]
FAITHFUL = "The Orvane ferry leaves every forty minutes [1]. Bicycles travel free on weekdays."
MISTAKEN = "The Orvane ferry leaves every forty minutes [2]. Quokkas must wear helmets [1]."
LLM = "openai:gpt-4o-mini"


def check(api, answer, judge="rule", **fields):
    return api.post("/v1/check", json={"answer": answer, "sources": SOURCES, "judge": judge, **fields})


def test_a_supported_answer_passes_even_where_it_cites_nothing(api):
    result = check(api, FAITHFUL).json()
    assert (result["passed"], result["score"], result["failures"], result["repaired"]) == (True, 1, [], FAITHFUL)
    assert result["statements"] == api.score([{"answer": FAITHFUL, "sources": SOURCES}])["items"][0]["statements"]


def test_failures_say_why_and_the_answer_is_repaired(api):
    result = check(api, MISTAKEN).json()
    miscited, invented = result["failures"]
    assert (result["passed"], result["score"]) == (False, 0.5)
    assert (miscited["diagnosis"], miscited["supported_by"]) == ("cited_wrong_source", ["1"])
    assert miscited["evidence"][0]["text"] == SOURCES[0]
    assert (invented["diagnosis"], invented["text"]) == ("in_no_source", "Quokkas must wear helmets [1].")
    assert invented["reason"]
    assert result["repaired"] == "The Orvane ferry leaves every forty minutes [1]."


@pytest.mark.parametrize("sources", [[], [{"url": "https://ferry.example"}], ["  "]])
def test_without_text_to_check_against_nothing_passes(api, sources):
    assert check(api, FAITHFUL, sources=sources).json()["passed"] is False


def test_a_refusal_passes_without_a_score(api):
    result = check(api, "I'm sorry, the documents don't say anything about that.").json()
    assert (result["passed"], result["score"], result["abstained"]) == (True, None, True)


def test_an_answer_does_not_pass_on_the_callers_word_that_it_is_a_refusal(api):
    assert check(api, MISTAKEN, abstained=True).json() == check(api, MISTAKEN).json()


def test_bad_input_is_named(api):
    assert api.post("/v1/check", json={"sources": []}).json()["errors"][0]["location"] == "answer"
    assert check(api, FAITHFUL, judge="nobody").status_code == 422
    assert check(api, FAITHFUL, monitor="nothing").status_code == 404
    assert check(api, FAITHFUL, sources=["x" * 900_000] * 5).status_code == 413
    assert "'moniter'" in check(api, FAITHFUL, moniter="live").json()["warnings"][0]


def test_only_the_cost_is_kept(api, service, project, provider):
    result = check(api, MISTAKEN, LLM).json()
    assert result["failures"][1]["unsupported"][0]["text"].startswith("Quokkas")
    (line,) = api.get("/v1/spend", params={"by": "run"}).json()["lines"]
    assert (line["name"], Decimal(line["cost"]["usd"])) == ("Inline checks", Decimal(result["usd"]))
    assert Decimal(result["usd"]) > 0
    for table in ("runs", "texts", "verdict_cache"):
        assert service.sql(f"SELECT FROM {table} WHERE project_id = $1", project.id) == []
    assert project.cli("audit", "check").exit_code == 0


def test_the_monthly_budget_holds(api, provider):
    api.put("/v1/budget", json={"monthly_usd": "0.000001"}).raise_for_status()
    refused = check(api, FAITHFUL, LLM)
    assert (refused.status_code, provider.calls) == (409, 0)
    assert refused.json()["code"] == "budget_exhausted"


def test_a_judge_that_fails_gives_an_error_and_no_verdict(api, provider):
    provider.faults = {"400": 1}
    failed = check(api, FAITHFUL, LLM)
    assert failed.status_code == 503
    assert failed.json()["code"] == "judge_failed"
    assert failed.json()["values"]["cause"]["values"]["cause"]["code"] == "request_rejected"


def test_what_would_fail_again_is_no_outage_for_a_caller_to_fail_open_on(api, provider):
    provider.faults = {"401": 1}
    assert check(api, FAITHFUL, LLM).status_code == 409
    answer = "".join(f"Dogs cost ${price} [1-20]. " for price in range(600))
    assert check(api, answer, sources=SOURCES * 10).status_code == 413


def test_a_monitor_is_fed_without_paying_twice(api, provider):
    monitor = {"name": "live", "judge": LLM, "thresholds": {"faithfulness": 0.8}}
    api.post("/v1/monitors", json=monitor).raise_for_status()
    assert check(api, MISTAKEN, judge=None, monitor="live").json()["score"] == 0.5
    eventually(lambda: api.get("/v1/monitors/live/state").json()["today"]["scored"] == 1)
    assert provider.calls == 1


def test_a_project_with_too_many_checks_under_way_is_asked_to_wait(api, provider, monkeypatch):
    monkeypatch.setattr(checks, "MOST_CHECKS_OF_A_PROJECT", 1)
    provider.latency = 1
    with ThreadPoolExecutor() as pool:
        first = pool.submit(check, api, FAITHFUL, LLM)
        eventually(lambda: provider.in_flight)
        second = check(api, FAITHFUL)
    assert (first.result().status_code, second.status_code, second.headers["retry-after"]) == (200, 429, "1")


def test_without_a_worker_the_reply_is_an_error(fresh_settings, monkeypatch):
    monkeypatch.setattr(channel, "_STARTING_SECONDS", 1)
    with Service(fresh_settings, workers=0) as service, service.new_project() as project:
        refused = check(project.client(), FAITHFUL)
    assert (refused.status_code, refused.json()["detail"]) == (503, "No worker is running.")


def test_a_check_whose_worker_dies_goes_to_another(api, service, monkeypatch):
    redis, taken = service.backend.redis, threading.Event()
    doomed = channel.workers_prefix(service.backend, local_models=False) + "doomed"

    async def take_one_and_die():
        listening = asyncio.create_task(channel.subscribe(redis, doomed, lambda _: (taken.set(), listening.cancel())))
        while not await redis.pubsub_channels(doomed):
            await asyncio.sleep(0.01)

    service.run(take_one_and_die())
    monkeypatch.setattr(channel.random, "choice", lambda names: max(names, key=lambda name: b"doomed" in name))
    assert check(api, FAITHFUL).json()["passed"]
    assert taken.is_set()


async def test_batch_work_waits_while_a_check_is_under_way():
    steps = []

    async def batch():
        await precedence.give_way()
        steps.append("batch")

    waiting = asyncio.create_task(batch())
    with precedence.going_first():
        await asyncio.to_thread(time.sleep, 0.05)
        steps.append("check")
    await waiting
    assert steps == ["check", "batch"]


async def test_a_worker_without_the_local_models_leaves_their_work_and_does_the_rest(backend):
    caller, (item,) = await operator_of(backend.db), admit([{"answer": FAITHFUL, "sources": SOURCES}]).items
    choices = [
        RunOptions(judge="local"),
        RunOptions(judge="rule", metrics=["answer_relevance"]),
        RunOptions(judge="rule"),
    ]
    runs = [await submit_run(backend.db, caller, options, Batch([item])) for options in choices]
    worker = Worker(backend, local_models=False)
    working = asyncio.create_task(worker.run())
    await RunWatcher(backend.db).wait(caller.project_id, runs[-1], 30)
    with_models = await backend.redis.pubsub_channels(channel.workers_prefix(backend, local_models=True) + "*")
    worker.stop()
    await working
    states = [(await get_run(backend.db, caller.project_id, run.id)).status for run in runs]
    assert (states, with_models) == (["queued", "queued", "completed"], [])

"""Batches and the flex tier, through the real SDKs. benchmarks/faults/batch_kills.py kills a worker at each step."""

import json
import time
from decimal import Decimal

import pytest
from aiohttp import web

from benchmarks.harness import write_jsonl
from groundscore_application.runs import chunks
from groundscore_workers.batches import sending
from groundscore_workers.duties import batches as duty
from groundscore_workers.providers import retries
from tests.llm.cases import ANTHROPIC, OPENAI, cost_of, metrics, posted, save, start
from tests.support.mock_batches import MockBatches
from tests.support.service import eventually

both = pytest.mark.parametrize("judge", [OPENAI, ANTHROPIC])


@pytest.fixture
def mock(monkeypatch, configure):
    monkeypatch.setattr(retries, "_FIRST_WAIT", 0.005)
    monkeypatch.setattr(duty, "INTERVAL", 0.02)
    configure("[providers.openai]\nbatch_poll = 0.02\n[providers.anthropic]\nbatch_poll = 0.02")
    with MockBatches() as running:
        for name, value in running.environment.items():
            monkeypatch.setenv(name, value)
        yield running
        eventually(lambda: not running.keeps_text)


def fail_once(mock, failing_step):
    def hook(step):
        if step == failing_step:
            mock.hook = lambda step: None
            return web.Response(status=502)
        return None

    mock.hook = hook


def sizes(mock):
    return [len(batch.requests) for batch in mock.sent]


def reason_of(api, run_id):
    return api.get(f"/v1/runs/{run_id}").json()["status_reason"] or ""


def resume(api, run, **body):
    api.post(f"/v1/runs/{run['id']}/resume", json=body).raise_for_status()
    return api.wait(run["id"])


@both
def test_a_batch_scores_as_a_direct_run_does_for_half_its_price(project, api, mock, judge, tmp_path):
    items = [*posted(4), posted(1)[0] | {"id": "twin"}]
    mock.count_tokens = lambda *_: (1_000, 100)
    arguments = ("score", write_jsonl(tmp_path / "a.jsonl", items), "--judge", judge, "--json")
    full, half = (json.loads(project.cli(*arguments, "--dry-run", *flag).stdout)["usd"] for flag in ([], ["--batch"]))
    assert Decimal(full) == 2 * Decimal(half)
    scored = json.loads(project.cli(*arguments, "--batch").stdout)
    cost = scored["scorecard"]["cost"]
    assert (sizes(mock), mock.calls, cost["calls"], cost["cache_hits"]) == ([4], 0, 4, 1)
    assert scored["run"]["status_reason"] is None
    assert api.score(items, judge)["scorecard"]["cost"]["calls"] == 0
    direct = api.score(items, judge, cache=False)
    assert [item["statements"] for item in scored["items"]] == [item["statements"] for item in direct["items"]]
    assert Decimal(cost["usd"]) / 4 == Decimal(direct["scorecard"]["cost"]["usd"]) / 5 / 2


@both
def test_after_expiry_and_partial_failure_only_what_is_missing_is_asked_again(api, mock, judge):
    mock.script.extend([None, "expired", "500", "truncated", "too_few", None])
    scored = api.score(posted(6), judge, batch=True, cache=False)
    assert (sizes(mock), mock.calls, sorted(mock.billed.values())) == ([6, 2], 2, [1, 1, 1, 1, 2, 2])
    assert {name: scored["scorecard"]["cost"][name] for name in mock.delivered} == mock.delivered
    direct = api.score(posted(6), judge)
    assert (metrics(scored), direct["scorecard"]["cost"]["cache_hits"]) == (metrics(direct), 0)


def test_a_request_that_keeps_expiring_is_called_directly(api, mock):
    mock.script.extend(["expired"] * 3)
    assert api.score(posted(1), OPENAI, batch=True)["scorecard"]["complete"]
    assert (sizes(mock), mock.calls) == ([1, 1, 1], 1)


@both
@pytest.mark.parametrize("step", ["before create", "after create", "after download"])
def test_a_lost_exchange_sends_no_batch_twice(api, mock, judge, step):
    fail_once(mock, step)
    assert api.score(posted(2), judge, batch=True)["scorecard"]["cost"]["calls"] == 2
    assert (sizes(mock), mock.calls) == ([2], 0)


@both
def test_a_cancelled_run_pays_for_what_was_done_and_a_retry_uses_it(api, mock, judge):
    mock.held = True
    run_id = start(api, posted(3), judge, batch=True, cache=False)
    eventually(lambda: f"a batch at {judge.partition(':')[0]}, with 3 requests" in reason_of(api, run_id))
    api.post(f"/v1/runs/{run_id}/cancel").raise_for_status()
    assert (api.wait(run_id)["status"], cost_of(api, run_id)["calls"]) == ("cancelled", 1)
    mock.held = False
    api.post(f"/v1/runs/{run_id}/retry").raise_for_status()
    assert (api.wait(run_id)["counts"]["scored"], sizes(mock)) == (3, [3, 2])


def test_a_run_can_be_cancelled_while_its_batch_is_out_of_reach_but_not_retried(api, mock):
    mock.hook = lambda step: web.Response(status=503) if step == "before look" else None
    run_id = start(api, posted(1), batch=True)
    eventually(lambda: "HTTP 503" in reason_of(api, run_id))
    api.post(f"/v1/runs/{run_id}/cancel").raise_for_status()
    assert api.wait(run_id)["finished_at"]
    assert api.post(f"/v1/runs/{run_id}/retry").status_code == 409
    mock.hook = lambda step: None


def test_a_worker_that_stops_first_cancels_what_is_no_longer_wanted(service, api, mock):
    mock.held = True
    run_id = start(api, posted(3), batch=True)
    eventually(lambda: reason_of(api, run_id))
    service.sql("UPDATE provider_batches SET poll = '1 hour' WHERE run_id = $1", run_id)
    eventually(lambda: service.sql("SELECT FROM provider_batches WHERE look_at > now() + '1 minute'"))
    api.post(f"/v1/runs/{run_id}/cancel").raise_for_status()
    service.run(duty.cancel_unwanted(service.backend, 10))
    assert mock.sent[0].status == "cancelled"
    service.sql("UPDATE provider_batches SET look_at = now() WHERE run_id = $1", run_id)


def test_a_run_ends_only_once_its_files_are_deleted(service, api, mock):
    mock.hook = lambda step: time.sleep(0.4) if step == "before delete" else None
    api.score(posted(1), OPENAI, batch=True)
    assert not mock.keeps_text


@both
def test_a_batch_that_someone_cancels_at_the_provider_pauses_the_run(api, mock, judge):
    mock.held = True
    run_id = start(api, posted(3), judge, batch=True)
    eventually(lambda: mock.sent)
    mock.end(mock.sent[0], most=1)
    run = api.wait(run_id)
    assert (run["status"], "someone cancelled the batch" in run["status_reason"]) == ("paused", True)
    mock.held = False
    assert (resume(api, run)["counts"]["scored"], sizes(mock)) == (3, [3, 2])


@pytest.mark.parametrize(
    ("judge", "failing_step", "status"), [(ANTHROPIC, "create", 429), (OPENAI, "create", 500), (OPENAI, "look", 401)]
)
def test_a_batch_that_cannot_be_sent_or_looked_up_pauses_the_run(api, mock, monkeypatch, judge, failing_step, status):
    monkeypatch.setattr(sending, "_MOST_FAILED_SENDS", 2)
    mock.hook = lambda step: web.Response(status=status) if step == f"before {failing_step}" else None
    run = api.wait(start(api, posted(2), judge, batch=True))
    assert (run["status"], f"HTTP {status}" in run["status_reason"]) == ("paused", True)
    mock.hook = lambda step: None
    eventually(lambda: not mock.keeps_text)
    assert (resume(api, run)["counts"]["scored"], sizes(mock)) == (2, [2])


def test_a_batch_that_anthropic_never_got_does_not_wait_for_our_others(api, mock):
    mock.held = True
    first = start(api, posted(2), ANTHROPIC, batch=True)
    eventually(lambda: reason_of(api, first))
    fail_once(mock, "before create")
    second = start(api, posted(2, first=2), ANTHROPIC, batch=True)
    eventually(lambda: sizes(mock) == [2, 2])
    mock.held = False
    assert [api.wait(run_id)["counts"]["scored"] for run_id in (first, second)] == [2, 2]


def test_a_batch_that_is_out_of_reach_for_a_month_is_recorded_at_an_unknown_cost(service, api, mock):
    mock.hook = lambda step: web.Response(status=503) if step == "before look" else None
    run_id = start(api, posted(2), batch=True)
    eventually(lambda: "HTTP 503" in reason_of(api, run_id))
    service.sql("UPDATE provider_batches SET created_at = now() - interval '31 days' WHERE run_id = $1", run_id)
    eventually(lambda: sizes(mock) == [2, 2])
    mock.files.pop(mock.sent[0].fields["input_file_id"])
    mock.hook = lambda step: None
    assert (api.wait(run_id)["counts"]["scored"], cost_of(api, run_id)["unknown_calls"]) == (2, 2)


def test_a_batch_that_is_gone_is_sent_again_once_the_run_is_resumed(api, mock):
    mock.held = True
    run_id = start(api, posted(2), ANTHROPIC, batch=True)
    eventually(lambda: reason_of(api, run_id) and mock.batches)
    mock.batches.clear()
    mock.held = False
    run = api.wait(run_id)
    assert run["coded_status_reason"]["code"] == "batch_gone"
    assert (resume(api, run)["counts"]["scored"], sizes(mock)) == (2, [2, 2])


def test_all_the_batches_that_were_rejected_before_a_resume_go_by_batch_again(api, mock, monkeypatch):
    monkeypatch.setattr(chunks, "BATCH_ITEMS", 2)
    mock.held, mock.refuse = True, lambda body: (400, {"error": {"type": "invalid_request_error", "message": "No."}})
    run_id = start(api, posted(4), batch=True)
    eventually(lambda: sizes(mock) == [2, 2])
    mock.held = False
    eventually(lambda: not mock.keeps_text)
    mock.refuse = lambda body: None
    assert (resume(api, api.wait(run_id))["counts"]["scored"], mock.calls) == (4, 0)


def test_erasure_takes_an_item_out_of_the_providers_hands(service, project, api, mock):
    mock.held = True
    run_id = start(api, posted(3), batch=True)
    eventually(lambda: reason_of(api, run_id))
    api.post("/v1/erasures", json={"run": run_id, "item_ids": ["a0"]}).raise_for_status()
    eventually(lambda: sizes(mock) == [3, 2] and "opened in 1000" not in str(dict(mock.files)))
    mock.held = False
    assert api.wait(run_id)["counts"] == {"items": 3, "scored": 2, "unjudged": 1}
    for table, column in (("batch_requests", "key"), ("verdict_cache", "key"), ("texts", "body")):
        origin = "origin" if table == "texts" else "run_id"
        assert not service.sql(f"SELECT FROM {table} WHERE {origin} = $1 AND position = 0 AND {column} NOTNULL", run_id)


def test_a_budget_stops_a_batch_before_it_is_sent_or_splits_it(service, api, mock):
    run = api.wait(start(api, posted(4), batch=True, budget_usd="0.0002"))
    assert (run["status"], "budget of $0.0002" in run["status_reason"], sizes(mock)) == ("paused", True, [])
    assert resume(api, run, budget_usd="0.003")["counts"]["scored"] == 4
    assert sizes(mock) == [2, 2]
    assert not service.sql("SELECT FROM spend_holds WHERE run_id = $1", run["id"])


@pytest.mark.parametrize("trouble", ["upload", "validation", "requests"])
def test_what_an_operator_must_mend_pauses_the_run_and_it_goes_on_by_batch(api, mock, trouble):
    error = {"error": {"type": "invalid_request_error", "message": "The batch will not do: opened in 1000"}}
    if trouble == "upload":
        mock.hook = lambda step: web.json_response(error, status=400) if step == "before upload" else None
    mock.refusals.extend(["token_limit_exceeded"] * (trouble == "validation"))
    mock.script.extend([(400, error)] * 2 * (trouble == "requests"))
    run = api.wait(start(api, posted(2), batch=True))
    assert (run["status"], run["counts"]["unjudged"]) == ("paused", 0)
    assert ("batch will not do" in run["status_reason"], "opened" in run["status_reason"]) == (True, False)
    mock.hook = lambda step: None
    assert (resume(api, run)["counts"]["scored"], mock.calls) == (2, 0)


def test_the_members_of_a_panel_are_each_paid_once_by_their_own_route(api, mock):
    save(api, "jury", "panel", members=[OPENAI, ANTHROPIC, "decisions:gpt-6-luna"])
    assert api.score(posted(2), "jury", batch=True, cache=False)["scorecard"]["cost"]["calls"] == 6
    assert (sizes(mock), mock.calls, set(mock.billed.values())) == ([2, 2], 2, {1})


@pytest.mark.parametrize(("judge", "option"), [("decisions:gpt-6-luna", "batch"), (ANTHROPIC, "flex")])
def test_a_judge_without_the_cheaper_route_is_refused(api, mock, judge, option):
    refused = api.post("/v1/runs", json={"items": posted(1), "judge": judge, option: True})
    assert (refused.status_code, api.get("/v1/runs").json()["data"]) == (422, [])


def test_a_flex_call_is_priced_by_the_tier_that_served_it(api, mock):
    mock.count_tokens = lambda *_: (1_000, 100)
    served = api.score(posted(1), OPENAI, flex=True)["scorecard"]["cost"]["usd"]
    mock.script.extend(["429"] * 3)
    fallen_back = api.score(posted(1, first=1), OPENAI, flex=True)["scorecard"]["cost"]["usd"]
    assert (served, fallen_back) == ("0.000075", "0.00015")
    assert [request["service_tier"] for request in mock.requests] == ["flex"] * 4 + ["default"]

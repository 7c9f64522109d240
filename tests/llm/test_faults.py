"""Both adapters, through the real SDKs and the whole service, against a provider that misbehaves."""

import json
import time
from decimal import Decimal

import pytest

from benchmarks.harness import write_jsonl
from groundscore_workers.providers import retries
from tests.llm.cases import ANTHROPIC, OPENAI, metrics, posted, start
from tests.support.mock_provider import FAULTS, KEY
from tests.support.service import eventually

both = pytest.mark.parametrize("judge", [OPENAI, ANTHROPIC])
WITH_USAGE = ("truncated", "refusal", "too_few")


@both
def test_a_batch_is_scored_with_evidence_reasons_and_cost(api, mock, judge):
    mock.cached_tokens, mock.reasoning_tokens = 100, 30
    items = posted(6)
    scored = api.score(items, judge)
    assert (scored["scorecard"]["faithfulness"]["numerator"], mock.calls) == (8, 6)
    held, failed = scored["items"][1]["statements"]
    (span,) = held["citations"][0]["evidence"]
    assert items[1]["sources"][0][span["start"] : span["end"]] == "The bridge opened in 1001."
    assert failed["faithfulness"] == "NOT_SUPPORTED"
    assert "do not give the figure" in json.dumps(failed)
    cost = scored["scorecard"]["cost"]
    assert {name: cost[name] for name in mock.delivered} == mock.delivered
    assert Decimal(cost["usd"]) > 0
    assert "temperature" not in mock.requests[0]


@both
def test_no_fault_on_a_tenth_of_calls_bends_a_score_or_the_token_count(api, mock, judge, monkeypatch):
    items = posted(10)
    clean = api.score(items, judge, cache=False)
    for fault in (*FAULTS, "cut_body"):
        monkeypatch.setenv("GROUNDSCORE_PROVIDER_TIMEOUT", "1.5" if fault == "timeout" else "60")
        mock.delivered.clear()
        mock.script.extend([None] * 4 + [fault])
        scored = api.score(items, judge, cache=False)
        cost = scored["scorecard"]["cost"]
        assert metrics(scored) == metrics(clean), fault
        assert [item["statements"] for item in scored["items"]] == [item["statements"] for item in clean["items"]]
        assert {name: cost[name] for name in mock.delivered} == mock.delivered, fault
        assert (cost["calls"], cost["failed_calls"]) == (11, 1), fault
        assert cost["calls_without_usage"] == (fault not in WITH_USAGE), fault
        assert (Decimal(cost["reserved_usd"]) > 0) == (fault == "timeout"), fault


@both
def test_a_provider_that_always_fails_gives_no_number_and_a_retry_mends_it(project, api, mock, judge, tmp_path):
    mock.faults = {"500": 1}
    result = project.cli("score", write_jsonl(tmp_path / "a.jsonl", posted(3)), "--judge", judge, "--json")
    scored = json.loads(result.stdout)
    assert result.exit_code == 3
    assert (scored["scorecard"]["faithfulness"]["value"], scored["scorecard"]["complete"]) == (None, False)
    assert {item["status"] for item in scored["items"]} == {"unjudged"}
    assert "HTTP 500" in scored["items"][0]["reason"]
    assert mock.calls == 3 * 6

    mock.faults, run_id = {}, scored["run"]["id"]
    api.post(f"/v1/runs/{run_id}/retry").raise_for_status()
    assert api.wait(run_id)["counts"]["scored"] == 3
    calls = api.get(f"/v1/runs/{run_id}/calls", params={"limit": 20}).json()
    calls = (
        calls["data"] + api.get(f"/v1/runs/{run_id}/calls", params={"after": calls["data"][-1]["id"]}).json()["data"]
    )
    assert [call["outcome"] for call in calls] == ["server_error"] * 18 + ["ok"] * 3
    assert "[key]" in calls[0]["reply"]
    assert KEY not in json.dumps(calls)


@pytest.mark.parametrize(("fault", "cause"), [("401", "API key"), ("quota", "quota"), ("404", "no such model")])
def test_what_only_an_operator_can_mend_pauses_the_run_after_few_calls(api, mock, fault, cause):
    mock.faults = {fault: 1}
    run = api.wait(start(api, posted(30)))
    assert (run["status"], run["counts"]["unjudged"]) == ("paused", 0)
    assert cause in run["status_reason"]
    assert KEY not in run["status_reason"]
    assert mock.calls < 30
    mock.faults = {}
    api.post(f"/v1/runs/{run['id']}/resume").raise_for_status()
    assert api.wait(run["id"])["counts"]["scored"] == 30


def test_a_run_waits_out_an_outage(api, mock, configure):
    configure("[providers.openai]\nconcurrency = 16")
    mock.script.extend([None] * 4 + ["500"] * 130)
    assert api.score(posted(24), OPENAI)["scorecard"]["counts"]["scored"] == 24
    assert mock.faults_sent["500"] == 130


def test_a_lone_call_outlasts_a_brief_outage_with_a_short_retry_after(api, mock, monkeypatch):
    monkeypatch.setattr(retries, "_FIRST_WAIT", 0.5)  # Other tests hurry it.
    mock.faults = {"529": 1}
    run_id = start(api, posted(1))
    eventually(lambda: mock.calls)
    time.sleep(1.5)
    mock.faults = {}
    assert api.wait(run_id)["counts"]["scored"] == 1


def test_a_long_outage_pauses_the_run_with_no_item_unjudged(api, mock, monkeypatch):
    monkeypatch.setattr(retries, "_LONGEST_OUTAGE", 1)
    mock.script.append(None)
    mock.faults, mock.latency = {"500": 1}, 0.05
    run = api.wait(start(api, posted(20)))
    assert (run["status"], run["counts"]["unjudged"]) == ("paused", 0)
    assert "answered no call" in run["status_reason"]
    mock.faults = {}
    api.post(f"/v1/runs/{run['id']}/resume").raise_for_status()
    assert api.wait(run["id"])["counts"]["scored"] == 20


def test_a_rejected_request_is_not_repeated(api, mock):
    mock.script.append("400")
    assert api.score(posted(1), OPENAI)["items"][0]["status"] == "unjudged"
    assert mock.calls == 1


def test_a_reply_that_was_cut_short_is_given_more_room(api, mock):
    mock.script.append("truncated")
    api.score(posted(1), OPENAI)
    first, second = (request["max_completion_tokens"] for request in mock.requests)
    assert second == 2 * first


def test_a_cost_that_is_not_known_is_null(api, mock):
    assert api.score(posted(1), "openai:house-model")["scorecard"]["cost"]["usd"] is None
    mock.script.append("no_usage")
    cost = api.score(posted(1), OPENAI)["scorecard"]["cost"]
    assert (cost["usd"], cost["calls_without_usage"]) == (None, 1)


def test_after_a_wrong_reply_the_schema_names_every_check(api, mock, configure):
    def follows_only_a_schema(body):
        statements = body["response_format"]["json_schema"]["schema"]["properties"]
        if "statements" in statements:
            return '{"statements": []}'
        checks = {key: entry["properties"]["checks"]["required"] for key, entry in statements.items()}
        reply = {key: {"evidence": [2], "checks": dict.fromkeys(names, "partial")} for key, names in checks.items()}
        return json.dumps(reply)

    mock.reply = follows_only_a_schema
    for _ in range(2):
        (item,) = api.score(posted(1), OPENAI)["items"]
        assert [statement["faithfulness"] for statement in item["statements"]] == ["PARTIAL"] * 2
    assert mock.calls == 2

    configure("[providers.openai]\nconcurrency = 1")
    assert api.score(posted(12, first=1), OPENAI)["scorecard"]["complete"]
    assert mock.calls - 2 <= 12 + 5

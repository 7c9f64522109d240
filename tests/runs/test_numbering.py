"""A batch that counts its sources from 0."""

from tests.console.reading import CHINESE, text_of
from tests.gold.support import ok

SOURCES = ["The ferry leaves every forty minutes.", "Bicycles travel free on all crossings."]
WARNING = "number their sources from 0"


def batch(first):
    answer = f"The ferry leaves every forty minutes [{first}]. Bicycles travel free on all crossings [{first + 1}]."
    return [{"question": f"Question {number}?", "answer": answer, "sources": SOURCES} for number in range(3)]


def test_a_run_is_read_from_0_and_says_so(api):
    scored = api.score(batch(0))
    run = scored["run"]
    assert run["options"]["reading"]["index_base"] == 0
    assert [WARNING in warning for warning in run["warnings"]] == [True]
    assert scored["scorecard"]["citation_support"]["precision"]["value"] == 1
    assert "从 0 开始" in text_of(api.get(f"/console/runs/{run['id']}", headers=CHINESE))


def test_the_callers_own_choice_and_an_ordinary_batch_are_left_alone(api):
    chosen, ordinary = api.score(batch(0), reading={"index_base": 1})["run"], api.score(batch(1))["run"]
    assert [run["options"]["reading"]["index_base"] for run in (chosen, ordinary)] == [1, None]
    assert WARNING not in str(chosen["warnings"] + ordinary["warnings"])


def test_a_monitors_post_is_read_from_0_and_says_so(api):
    ok(api.post("/v1/monitors", json={"name": "bot", "judge": "rule", "thresholds": {"faithfulness": 0.8}}))
    receipt = ok(api.post("/v1/monitors/bot/answers", json={"items": batch(0)}))
    run = api.wait(receipt["run_id"])
    assert run["options"]["reading"]["index_base"] == 0
    assert WARNING in receipt["warnings"][0] and WARNING in run["warnings"][0]
    assert ok(api.get("/v1/monitors/bot"))["reading"]["index_base"] is None


def test_an_estimate_foresees_the_prompts_that_the_run_sends(api, provider):
    body = {"items": batch(0), "judge": "openai:gpt-6-luna"}
    api.score(**body)
    estimate = ok(api.post("/v1/estimates", json=body))
    assert (estimate["calls"], estimate["cache_hits"]) == (0, 3)
    assert WARNING in estimate["notes"][0]

import json
from decimal import Decimal

import pytest

from tests.gold.support import answers, draw, import_gold, measure, mislabelled, ok, pairs, scorecard
from tests.support.mock_provider import user_message, verdicts_by_overlap
from tests.support.service import eventually

LLM = "openai:gpt-6-luna"


def always(verdict, when=lambda _: True):
    """A reply that gives this verdict on every check, where `when` holds for the prompt."""

    def reply(body):
        answer = json.loads(verdicts_by_overlap(body))
        for entry in answer["statements"] if when(user_message(body)) else []:
            checks = entry["supported"] + entry["partial"] + entry["unsupported"]
            entry |= {
                "supported": [],
                "partial": [],
                "unsupported": [],
                verdict: checks,
                "evidence": [1],
                "reason": "No.",
            }
        return json.dumps(answer)

    return reply


def test_a_judge_that_always_says_supported_is_failed(api, provider):
    provider.reply = always("supported")
    assert import_gold(api, "easy", pairs())["contents"]["labels"]["SUPPORTED"] == 48
    report = measure(api, "easy", LLM)
    assert (report["f1"]["value"], report["kappa"]["value"]) == (pytest.approx(8 / 9), 0)
    assert api.score(answers(1), LLM)["scorecard"]["trust"]["status"] == "failed"
    assert api.score(answers(1))["scorecard"]["trust"]["status"] == "unvalidated"

    cost = report["cost"]
    assert (
        0 < Decimal(cost["usd_per_1000_pairs"]) == pytest.approx(Decimal(cost["usd"]) * 1000 / 60, abs=Decimal("1e-4"))
    )
    assert measure(api, "easy", LLM)["cost"] == {**cost, "usd": "0", "cached_pairs": 60}

    measure(api, "easy")
    first, second = ok(api.get("/v1/gold-versions/easy/ranking"))["judges"]
    assert (first["evaluation"]["judge"], second["evaluation"]["judge"]) == ("rule", LLM)
    assert second["behind"]["f1"]["high"] < 0
    assert ok(api.get("/v1/gold-versions/easy@1"))["uses"] == 3


@pytest.mark.parametrize(
    ("reply", "found"),
    [
        (verdicts_by_overlap, []),
        (always("supported", lambda prompt: len(prompt) > 2000), ["length"]),
        (always("unsupported", lambda prompt: prompt.find("opens at dawn") > 1500), ["evidence_position"]),
    ],
)
def test_probes_catch_a_planted_bias_through_the_queue(api, provider, reply, found):
    provider.reply = reply
    import_gold(api, "probed", pairs(24, unsupported_every=2))
    probes = measure(api, "probed", LLM, probes=True)["probes"]
    assert [probe["kind"] for probe in probes if probe["outcome"] == "found"] == found
    assert provider.calls == 24 * 6


def test_an_easier_set_buys_no_pass(project, api):
    run_id = api.score(answers(4))["run"]["id"]
    import_gold(api, "hard", mislabelled(pairs()))
    measure(api, "hard")
    import_gold(api, "easy", pairs(first=100))
    assert measure(api, "easy")["evaluation"]["verdict"]["status"] == "validated"
    import_gold(api, "hard", pairs(first=200))
    assert measure(api, "hard")["trust"]["status"] == scorecard(api, run_id)["trust"]["status"] == "failed"

    assert project.client("submitter").post("/v1/gold-sets/hard/retire", json={"reason": "x"}).status_code == 403
    assert ok(api.post("/v1/gold-sets/hard/retire", json={"reason": "Mislabelled."}))["retirement"]["reason"]
    trust = scorecard(api, run_id)["trust"]
    assert (trust["status"], trust["gold_set"], trust["missing_strata"]) == ("validated", "easy", {"risk": ["high"]})
    assert len(ok(api.get("/v1/meta-evaluations"))["data"]) == 3
    assert api.post("/v1/meta-evaluations", json={"gold": "hard", "judge": "rule"}).status_code == 409

    chinese = api.score([{"answer": "渡轮每天清晨开始运营。[1]", "sources": ["渡轮每天清晨开始运营。"]}])
    assert chinese["scorecard"]["trust"]["code"] == "language_missing"
    ok(api.put("/v1/trust-bars", json={"pairs": 100}))
    assert scorecard(api, run_id)["trust"]["code"] == "too_few_pairs"


def test_correcting_the_labels_of_the_same_pairs_ends_a_failure(api):
    import_gold(api, "support", mislabelled(pairs()))
    assert measure(api, "support")["trust"]["status"] == "failed"
    import_gold(api, "support", pairs()[::-1])
    assert measure(api, "support")["trust"]["status"] == "validated"


def test_a_models_labels_stay_a_models_when_they_are_imported_again(api):
    import_gold(api, "drafted", pairs(), labelled_by="model")
    assert import_gold(api, "drafted", pairs())["number"] == 1
    renumbered = [{**pair, "id": None} for pair in reversed(pairs())]
    assert import_gold(api, "renamed", renumbered)["labelled_by"] == "model"
    assert measure(api, "renamed")["trust"]["code"] == "model_labelled"
    for name in ("drafted", "renamed"):
        ok(api.post(f"/v1/gold-sets/{name}/retire", json={"reason": "People have now checked every label."}))
    assert import_gold(api, "checked", pairs())["labelled_by"] == "people"


def test_a_result_is_recorded_though_nobody_asks_for_it(api):
    run_id = api.score(answers(1))["run"]["id"]
    import_gold(api, "support", pairs())
    request = {"json": {"gold": "support", "judge": "rule"}, "headers": {"Idempotency-Key": "once"}}
    started = ok(api.post("/v1/meta-evaluations", **request))
    eventually(lambda: scorecard(api, run_id)["trust"]["status"] == "validated")
    assert ok(api.post("/v1/meta-evaluations", **request))["id"] == started["id"]


def test_a_judges_failures_are_no_predictions(api, provider):
    provider.faults = {"refusal": 1}
    import_gold(api, "support", pairs(50))
    report = measure(api, "support", LLM)
    assert (report["unjudged"], report["f1"]["value"], report["trust"]["code"]) == (50, None, "incomplete")
    assert {pair["predicted"] for pair in report["pairs"]} == {None}


def test_a_budget_pauses_it_and_no_verdict_comes_until_it_is_resumed(project, api, provider):
    import_gold(api, "support", pairs(3))
    paused = project.cli("meta-eval", "--gold", "support", "--judge", LLM, "--budget", "0")
    (evaluation,) = ok(api.get("/v1/meta-evaluations"))["data"]
    assert (paused.exit_code, evaluation["status"], evaluation["verdict"]) == (3, "paused", None)
    assert evaluation["run_id"] in paused.stderr
    path = f"/v1/meta-evaluations/{evaluation['id']}"
    assert api.get(f"{path}/report").status_code == 409
    ok(api.post(f"/v1/runs/{evaluation['run_id']}/resume", json={"budget_usd": "1"}))
    assert ok(api.get(path, headers={"Prefer": "wait=100"}))["status"] == "completed"


def test_a_panels_disputes_become_hard_cases(api, provider):
    provider.reply = always("supported")
    ok(api.post("/v1/judges", json={"kind": "panel", "name": "panel", "members": ["rule", LLM]}))
    items = [{"id": pair["id"], "answer": pair["claim"], "sources": [pair["source"]]} for pair in pairs(6)]
    sample = draw(api, api.score(items, "panel")["run"]["id"], size=0, disagreements=5)
    assert [item["id"] for item in ok(api.get(f"{sample}/items"))["data"]] == ["p0", "p5"]

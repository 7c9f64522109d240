from xml.etree import ElementTree

import asyncpg
import pytest
from markdown_it import MarkdownIt

from groundscore_application.events import record_event
from groundscore_application.runs import intake
from tests.audit.trail import export, files_of, verify
from tests.decisions.batches import batch, run_of
from tests.gold.support import import_gold, measure, pairs
from tests.support.service import eventually
from tests.webhooks.receiver import Receiver

WAIVER = [{"condition": "unvalidated_judge", "reason": "Labels are due on Friday."}]


def gate(api, run, **request):
    response = api.post("/v1/gates", json={"run": run, "waivers": WAIVER, **request})
    assert response.status_code == 201, response.text
    return response.json()


def test_a_decision_is_an_immutable_record_with_its_waiver_and_a_checkpoint(api, service):
    old, new = run_of(api, batch(3)), run_of(api, batch(3)[::-1])
    assert gate(api, new, baseline=old, waivers=[])["decision"] == "inconclusive"
    decision = gate(api, new, baseline=old)
    assert (decision["decision"], decision["obstacles"][0]["waiver"]) == ("pass", WAIVER[0]["reason"])
    assert decision["checkpoint"]
    assert api.get(f"/v1/gates/{decision['id']}").json() == decision
    assert [entry["waived"] for entry in api.get("/v1/gates").json()["data"]] == [["unvalidated_judge"], []]
    ((event,),) = service.sql("SELECT body FROM events WHERE subject = $1", decision["id"])
    assert b'"decision":"pass"' in event
    assert b"Friday" not in event
    with pytest.raises(asyncpg.RestrictViolationError):
        service.sql("UPDATE gate_decisions SET decision = 'fail' WHERE id = $1", decision["id"])


def test_a_waivers_reason_can_be_erased_and_the_bundle_still_verifies_without_a_webhooks_secret(api):
    with Receiver() as receiver:
        hook = api.post("/v1/webhooks", json={"url": receiver.url}).json()
        run = run_of(api, batch(3), system="bot")
        api.post("/v1/baselines", json={"run": run}).raise_for_status()
        decision = gate(api, run)
        eventually(lambda: len(receiver.requests) == 2)
    assert "its own baseline" in decision["reasons"][-1]
    api.post("/v1/erasures", json={"record": decision["id"]}).raise_for_status()
    assert "reason erased" in api.get(f"/v1/gates/{decision['id']}/summary").text
    for bundle in (export(api, run=run), export(api, system="bot")):
        assert verify(api, bundle, decision["checkpoint"]).problems == []
        held = b"".join(files_of(bundle).values())
        assert (b"Friday" in held, hook["secret"].encode() in held) == (False, False)


def test_a_wider_scope_for_markers_is_not_taken_for_better_citations(api):
    decision = gate(api, run_of(api, batch(3), reading={"scope": "paragraph"}), baseline=run_of(api, batch(3)))
    assert (decision["decision"], decision["obstacles"][0]["condition"]) == ("inconclusive", "different_judges")


def test_a_few_other_answers_with_the_same_scores_are_inconclusive(api):
    reworded = [item | {"answer": item["answer"].replace("Bicycles travel", "Bicycles  travel")} for item in batch(3)]
    decision = gate(api, run_of(api, reworded), baseline=run_of(api, batch(3)))
    assert (decision["decision"], decision["more_answers"]) == ("inconclusive", 57)


def test_a_run_that_is_still_open_does_not_pass(api):
    run = api.post("/v1/runs", json={"items": batch(3), "judge": "rule", "open": True}).json()["id"]
    decision = gate(api, run, baseline=run)
    assert (decision["exit_code"], decision["obstacles"][0]["condition"]) == (3, "incomplete_run")


def test_policies_are_versioned(api):
    strict = {"name": "default", "rules": [{"metric": "citation_precision", "floor": 0.95}]}
    assert [api.post("/v1/policies", json=strict).json()["version"] for _ in range(2)] == [1, 1]
    strict["rules"][0]["floor"] = 0.5
    assert api.post("/v1/policies", json=strict).json()["version"] == 2
    run = run_of(api, batch(10, miscited=1))
    decisions = [gate(api, run, baseline=run, policy=name)["decision"] for name in ("default", "default@1")]
    assert decisions == ["pass", "fail"]
    assert api.post("/v1/gates", json={"run": run, "baseline": run, "policy": "default@0"}).status_code == 404
    refused = api.post("/v1/policies", json={"name": "lax", "rules": [{"metric": "citation_coverage", "floor": 0.9}]})
    assert (refused.status_code, api.get("/v1/policies/lax").status_code) == (422, 404)


def test_a_history_marks_baselines_gates_and_a_change_of_judge(api, provider):
    first = run_of(api, batch(40), system="ferry/bot", version="1")
    second = run_of(api, batch(40, miscited=10), system="ferry/bot", version="2")
    assert api.post("/v1/gates", json={"run": second}).status_code == 404
    api.post("/v1/baselines", json={"run": first}).raise_for_status()
    assert gate(api, second)["decision"] == "fail"
    history = api.get("/v1/history", params={"system": "ferry/bot"}).json()
    assert [(e["version"], e["baselines"], e["gate"]) for e in history["data"]] == [
        ("2", [], "fail"),
        ("1", ["default"], None),
    ]
    assert history["trends"]["citation_precision"] == {"values": [1, 0.75], "change": -0.25}
    assert history["trends"]["statements_per_answer"]["values"] == [2, 2]
    assert [(each["id"], each["runs"]) for each in api.get("/v1/systems").json()["data"]] == [("ferry/bot", 2)]

    again = [api.post(f"/v1/runs/{run}/rejudge", json={"judge": "openai:mock"}).json()["id"] for run in (second, first)]
    assert [api.wait(run)["counts"]["scored"] for run in again] == [40, 40]
    assert gate(api, again[0])["obstacles"][0]["condition"] == "different_judges"
    assert gate(api, again[0], baseline=again[1])["decision"] == "fail"
    history = api.get("/v1/history", params={"system": "ferry/bot", "limit": 2}).json()
    assert [(e["judged_again_from"], e["judge_changed"]) for e in history["data"]] == [(first, False), (second, True)]
    assert history["trends"]["citation_precision"]["values"] == [1, 0.75]


def test_a_regression_set_is_frozen_and_must_be_answered_in_full(api):
    full = run_of(api, batch(5))
    assert api.post("/v1/regression-sets", json={"name": "core", "run": full}).json()["questions"] == 5
    assert api.post("/v1/regression-sets", json={"name": "core", "run": full}).status_code == 409
    page = api.get("/v1/regression-sets/core/questions", params={"after": "q3"}).json()
    assert page["data"] == [{"id": "q4", "question": "When does ferry 4 sail?", "tags": {"difficulty": "hard"}}]
    short = run_of(api, batch(4))
    assert gate(api, short, baseline=short, regression_set="core")["exit_code"] == 3


def test_comparisons_and_vendor_reports_are_kept(api):
    runs = [run_of(api, batch(40), system="acme"), run_of(api, batch(40, miscited=20), system="zenith")]
    comparison = api.post("/v1/comparisons", json={"runs": runs}).json()
    verdicts = {name: found["differences"][0]["verdict"] for name, found in comparison["metrics"].items()}
    assert (verdicts["citation_precision"], verdicts["faithfulness"]) == ("worse", "no clear difference")
    assert api.get(f"/v1/comparisons/{comparison['id']}").json() == comparison
    report = api.post("/v1/vendor-reports", json={"runs": runs}).json()
    assert [(v["name"], v["citation_precision"]["value"]) for v in report["vendors"]] == [("acme", 1), ("zenith", 0.5)]
    assert report["test_set"] == {"size": 40, "strata": {"difficulty": {"easy": 30, "hard": 10}}, "hard_share": 0.25}
    assert report["judges"][0]["trust"]["status"] == "unvalidated"
    assert [entry["id"] for entry in api.get("/v1/vendor-reports").json()["data"]] == [report["id"]]


def test_ids_and_tags_stay_text_in_the_summaries(api):
    nasty = "<b>x</b>|[a](http://example.com)\n# _b_ \0"
    old, new = ([items[0] | {"id": nasty}, *items[1:]] for items in (batch(40), batch(40, miscited=12)))
    decision = gate(api, run_of(api, new, version="`v*2*`"), baseline=run_of(api, old))
    page = MarkdownIt().enable("table").render(api.get(f"/v1/gates/{decision['id']}/summary").text)
    assert "<td>&lt;b&gt;x&lt;/b&gt;|[a](http://example.com) # _b_</td>" in page
    assert "`v*2*`" in page
    suites = ElementTree.fromstring(api.get(f"/v1/gates/{decision['id']}/summary?format=junit").content)
    assert int(suites.get("failures")) == len(suites.findall(".//failure")) == 3


def test_roles_and_projects_are_kept_apart(project, api, service):
    run = run_of(api, batch(2), system="bot")
    decision = gate(project.client("submitter"), run, baseline=run)
    assert project.client("submitter").post("/v1/policies", json={"name": "default"}).status_code == 403
    assert project.client("auditor").post("/v1/gates", json={"run": run, "baseline": run}).status_code == 403
    assert project.client("reviewer").get(f"/v1/gates/{decision['id']}/worse").status_code == 403
    with service.new_project() as other:
        stranger = other.client()
        own = run_of(stranger, batch(2))
        responses = [
            stranger.get(f"/v1/gates/{decision['id']}"),
            stranger.get("/v1/history?system=bot"),
            stranger.post("/v1/gates", json={"run": own, "baseline": run}),
            stranger.post("/v1/comparisons", json={"runs": [own, run]}),
            stranger.post("/v1/baselines", json={"run": run}),
            stranger.post("/v1/regression-sets", json={"name": "a", "run": run}),
            stranger.post(f"/v1/runs/{run}/rejudge", json={"judge": "rule"}),
        ]
    assert {response.status_code for response in responses} == {404}


def test_a_validated_judge_needs_no_waiver_and_shows_its_record_to_buyers(api):
    runs = [run_of(api, batch(3), system=name) for name in ("acme", "zenith")]
    measure(api, import_gold(api, "support", pairs(60))["id"])
    decision = gate(api, runs[1], baseline=runs[0], waivers=[])
    assert (decision["decision"], decision["obstacles"]) == ("pass", [])
    (judge,) = api.post("/v1/vendor-reports", json={"runs": runs}).json()["judges"]
    assert (judge["trust"]["kappa"]["value"], judge["gold_set"]["strata"]) == (1, {"risk": {"low": 60}})


def test_erasure_reaches_a_run_judged_again_and_a_regression_set(api):
    first = run_of(api, batch(61), system="bot")
    api.post("/v1/baselines", json={"run": first}).raise_for_status()
    api.post("/v1/regression-sets", json={"name": "core", "run": first}).raise_for_status()
    again = api.wait(api.post(f"/v1/runs/{first}/rejudge", json={"judge": "rule"}).json()["id"])["id"]
    api.post("/v1/erasures", json={"item_ids": ["q0"], "run": first}).raise_for_status()
    assert api.get(f"/v1/runs/{again}/items").json()["data"][0]["erased"]
    assert api.get("/v1/regression-sets/core/questions").json()["data"][0]["id"] == "q1"
    decision = gate(api, run_of(api, batch(61), system="bot"))
    assert (decision["decision"], decision["pairing"]["method"]) == ("pass", "mixed")
    later = api.post(f"/v1/runs/{first}/rejudge", json={"judge": "rule"}).json()
    assert (later["counts"]["items"], "erased: 1" in later["warnings"][0]) == (60, True)


def test_runs_with_nothing_to_score_get_an_answer_and_no_error(api):
    empty = api.post("/v1/runs", json={"items": [], "judge": "rule", "open": True}).json()["id"]
    blank, full = run_of(api, [item | {"answer": ""} for item in batch(40)]), run_of(api, batch(40))
    pairs_of_runs = [(empty, empty), (empty, full), (full, empty), (blank, blank), (blank, full)]
    decisions = [gate(api, run, baseline=baseline)["decision"] for run, baseline in pairs_of_runs]
    assert decisions == ["inconclusive"] * 3 + ["pass", "fail"]
    assert {api.post("/v1/vendor-reports", json={"runs": runs}).status_code for runs in pairs_of_runs} == {201}
    paths = ("policies/%00", "policies/a@99999999999", "history?system=%00", "gates?after=%00", "regression-sets/%00")
    assert all(api.get(f"/v1/{path}").is_client_error for path in paths)


def test_a_gate_names_a_change_of_reader_until_the_baseline_is_judged_again(api, monkeypatch):
    def record_without_version(*arguments, reader_version=None, **data):
        return record_event(*arguments, **data)

    with monkeypatch.context() as patch:
        patch.setattr(intake, "record_event", record_without_version)
        old = run_of(api, batch(40))
    monkeypatch.setattr(intake, "READER_VERSION", 2)
    new = run_of(api, batch(40, miscited=40))
    decision = gate(api, new, baseline=old)
    assert decision["decision"] == "inconclusive"
    change, remedy = decision["obstacles"][0]["causes"]
    assert change == {"code": "reader_versions", "values": {"versions": "1, 2"}}
    assert (remedy["code"], remedy["values"]["run"]) == ("rejudge_baseline", old)

    again = api.post(f"/v1/runs/{old}/rejudge", json={"judge": "rule"}).json()["id"]
    api.wait(again)
    assert gate(api, new, baseline=again)["decision"] == "fail"
    assert api.post("/v1/audit/check", json={}).json()["ok"]

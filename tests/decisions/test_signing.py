"""From a gate decision to its answers, its waivers and its sign-off."""

import json
from types import SimpleNamespace

import pytest

from groundscore_application.decisions.gates import latest_decision
from groundscore_service.console.rendering import templates
from tests.audit.trail import export, files_of, ok, verify
from tests.console.reading import CHINESE, links, text_of
from tests.decisions.batches import batch, run_of

WAIVER = {"condition": "unvalidated_judge", "reason": "A pilot."}


@pytest.fixture(scope="module")
def failed(service):
    """105 of 110 answers got worse. The baseline has other ids, in another order."""
    with service.new_project() as project:
        api = project.client("admin")
        earlier = [item | {"id": f"old-{item['id']}"} for item in reversed(batch(110))]
        baseline = run_of(api, earlier, system="bot", version="1")
        run = run_of(api, batch(110, miscited=105), system="bot", version="2")
        rule = {"metric": "citation_precision", "floor": 0.9}
        ok(api.post("/v1/policies", json={"name": "sliced", "rules": [rule | {"tag": "difficulty"}]}))
        gate = ok(api.post("/v1/gates", json={"run": run, "baseline": baseline, "policy": "sliced"}))
        yield SimpleNamespace(project=project, api=api, gate=gate, page=f"/console/gates/{gate['id']}")


def small_gate(api, miscited=0, **request):
    baseline, run = run_of(api, batch(6), system="bot"), run_of(api, batch(6, miscited), system="bot")
    return ok(api.post("/v1/gates", json={"run": run, "baseline": baseline} | request))


def test_every_worse_answer_is_reached_beside_its_baselines(failed):
    api, gate = failed.api, failed.gate
    assert (gate["worse_count"], len(gate["worse_items"])) == (105, 100)
    pages = [ok(api.get(f"/v1/gates/{gate['id']}/worse", params={"limit": 51, "after": at})) for at in (0, 51, 102)]
    assert [page["has_more"] for page in pages] == [True, True, False]
    worse = [each for page in pages for each in page["data"]]
    assert [each["rank"] for each in worse] == list(range(1, 106))
    assert {each["run"]["result"]["id"] for each in worse} == {f"q{number}" for number in range(105)}
    assert all(each["baseline"]["item"]["question"] == each["run"]["item"]["question"] for each in worse)
    assert all(each["baseline"]["result"]["id"] == f"old-{each['run']['result']['id']}" for each in worse)

    assert f"{failed.page}/worse" in links(api.get(failed.page))
    last = api.get(f"{failed.page}/worse?after=100")
    assert "101–105 of 105" in text_of(last) and f"{failed.page}/worse?after=80" in links(last)
    assert all(f"Ferry 0 leaves the north pier at dawn {source} ." in text_of(last) for source in (1, 2))
    assert f"/console/runs/{gate['baseline']['id']}/answers/109" in links(last)
    assert "q0" in failed.project.cli("gates", "worse", gate["id"], "--after", 104).stdout


def test_a_reviewer_reads_the_gate_without_any_answers_verdict(failed):
    reviewer, path = failed.project.client("reviewer"), f"/v1/gates/{failed.gate['id']}"
    seen = ok(reviewer.get(path))
    assert (seen["decision"], seen["blind"], seen["worse_count"], seen["worse_items"]) == ("fail", True, 105, [])
    (sliced,) = (rule for rule in seen["rules"] if rule["tag"])
    assert (sliced["outcome"], sliced["tag_value"], sliced["value"]) == ("fail", None, None)
    for each in (path, f"{path}/summary", f"{path}/summary?format=junit", failed.page):
        shown = text_of(reviewer.get(each)) if each == failed.page else reviewer.get(each).raise_for_status().text
        assert not [secret for secret in ("hard", "easy", "q0", "north pier") if secret in shown], each
    assert "Record the sign-off" in text_of(reviewer.get(failed.page))
    assert "figures" not in text_of(reviewer.get(failed.page, headers=CHINESE))
    assert reviewer.get(f"{failed.page}/worse").status_code == 403


def test_a_scorecard_can_mention_its_runs_gate(service, failed):
    def mention(run):
        decision = service.run(latest_decision(service.backend.db, failed.project.caller, failed.gate[run]["id"]))
        return templates("en").globals["gating"].mention(decision)

    assert all(part in mention("run") for part in (failed.page, "The run failed the gate", "bot 1"))
    assert not mention("baseline").strip()


def test_the_console_waives_by_deciding_the_same_gate_again(project, api):
    ok(api.post("/v1/policies", json={"name": "release", "method": "point"}))
    baseline, run = run_of(api, batch(7)), run_of(api, batch(6))
    first = ok(api.post("/v1/gates", json={"run": run, "baseline": baseline, "policy": "release", "waivers": [WAIVER]}))
    ok(api.post("/v1/policies", json={"name": "release", "min_questions": 5}))
    page, form = f"/console/gates/{first['id']}", {"condition": "dropped_questions", "reason": "Ferry 6 was sold."}
    assert "Waive and decide again" in text_of(api.get(page))
    assert "Waive and decide again" not in text_of(project.client("auditor").get(page))
    shown = project.client("submitter").post(f"{page}/waivers", data=form, follow_redirects=True)
    second = ok(api.get(shown.url.path.replace("/console", "/v1")))
    assert (first["decision"], second["decision"], second["follows"]) == ("inconclusive", "pass", first["id"])
    assert second["policy"]["version"] == 1
    assert [each["waiver"] for each in second["obstacles"]] == [form["reason"], WAIVER["reason"]]
    assert shown.url.path in links(api.get(page)) and page in links(shown)
    again = api.post(f"/v1/gates/{second['id']}/waivers", json={"waivers": [WAIVER]})
    assert again.json()["code"] == "condition_not_standing"
    assert verify(api, export(api, run=run)).ok
    ok(api.post("/v1/erasures", json={"record": first["id"]}))
    assert WAIVER["reason"] not in api.get(f"/v1/gates/{second['id']}").text


def test_an_admins_waiver_does_not_let_a_submitters_file_loosen_the_policy(project, api):
    gate = small_gate(project.client("submitter"), policy_file={"name": "release.yaml", "policy": {"min_questions": 5}})
    waived = ok(api.post(f"/v1/gates/{gate['id']}/waivers", json={"waivers": [WAIVER]}))
    assert waived["policy_file"]["may_loosen"] is False


def test_a_waiver_keeps_to_the_policy_and_to_a_policy_file(project, api):
    gate = small_gate(api, policy_file={"name": "release.yaml", "policy": {"min_questions": 5}})
    waived = project.cli("gates", "waive", gate["id"], "--waive", "unvalidated_judge=A pilot.", "--json")
    assert (waived.exit_code, json.loads(waived.stdout)["policy"]["id"]) == (0, gate["policy"]["id"])
    ok(api.post("/v1/policies", json={"name": "default", "waivable": []}))
    assert api.post(f"/v1/gates/{gate['id']}/waivers", json={"waivers": [WAIVER]}).status_code == 422
    shown = text_of(api.get(f"/console/gates/{small_gate(api)['id']}"))
    assert "does not allow a waiver" in shown and "Waive and decide again" not in shown


def test_a_sign_off_accepts_or_rejects(project, api):
    gate, reviewer = small_gate(api, miscited=6), project.client("reviewer", "Review desk")
    run = gate["run"]["id"]

    def sign(subject, **fields):
        return reviewer.post("/v1/signoffs", json={"subject": subject, "name": "Ann"} | fields).json()

    assert sign(gate["id"], verdict="accept")["code"] == "acceptance_needs_note"
    assert sign(run, verdict="accept")["code"] == "waiver_required"
    assert sign(run, verdict="reject", waiver="No need.")["code"] == "rejection_with_waiver"
    signed = [sign(gate["id"]), sign(gate["id"], verdict="accept", note="Known."), sign(run, verdict="reject")]
    signed.append(sign(small_gate(api, waivers=[WAIVER])["id"]))
    assert [each["verdict"] for each in signed] == [None, "accept", "reject", "accept"]
    assert ok(api.get("/v1/signoffs"))["data"] == signed
    form = {"subject": gate["id"], "name": "Bo", "verdict": "reject"}
    shown = text_of(reviewer.post("/console/audit/signoffs", data=form, follow_redirects=True))
    assert all(each in shown for each in ("No verdict stated Ann", "Accepted Ann", "Rejected Bo", "Review desk"))
    assert "rejects" in project.cli("audit", "sign-off", run, "--name", "Cy", "--verdict", "reject").stderr

    bundle = export(api, run=run)
    summary = files_of(bundle)["summary.html"].decode()
    assert all(each in summary for each in ("not stated", "accepts the run", "rejects the run", "Review desk (key_"))
    assert "Review desk" not in files_of(export(api, run=run, text=False))["summary.html"].decode()
    assert verify(api, bundle).ok and ok(api.post("/v1/audit/check", json={}))["ok"]

"""Fitting `local` to a gold set, through the real queue, with a stand-in for the model alone."""

import io
import json
import re
import threading

import pytest

from groundscore_core import builtin_judges
from groundscore_core.audit.verify.bundle import verify_bundle
from groundscore_core.entailment.inference import Inference
from groundscore_schemas.messages import uncoded
from groundscore_workers.judges.base import JudgeFailed
from tests.audit.trail import pinned
from tests.console.reading import CHINESE, links, text_of
from tests.gold.support import import_gold, measure, ok
from tests.runs.test_upgrade import events
from tests.support.service import eventually


class Doubter:
    """Its log-odds for a statement are the statement's grade, less 7."""

    def __init__(self):
        self.may_go_on = threading.Event()
        self.may_go_on.set()
        self.broken = False

    def count_tokens(self, text):
        return len(text.split())

    def infer(self, prompt):
        self.may_go_on.wait()
        if self.broken:
            raise JudgeFailed(uncoded("The local model gave no finite result."))
        return [Inference(int(re.findall(r"\d+", text)[-1]) - 7, 0, 0, []) for text in prompt.statements]


@pytest.fixture(autouse=True)
def model(monkeypatch):
    doubter = Doubter()
    monkeypatch.setattr("groundscore_workers.judges.local.obtain", lambda _: None)
    monkeypatch.setattr("groundscore_workers.models.case_models.judging_model", lambda _: doubter)
    monkeypatch.setattr(
        "groundscore_workers.models.case_models.CaseModels.similarities", lambda _, __, texts: [1.0] * len(texts)
    )
    yield doubter
    doubter.may_go_on.set()


def claim(number, grade, chinese=False):
    return f"第{number}号码头的渡轮等级为{grade}。" if chinese else f"The ferry at pier {number} has the grade {grade}."


def graded(count=120, first=0, supported_from=5, chinese=False):
    """By default the team passes the grades 5 and 6, which `local` fails."""
    grades = {number: (1, 2, 3, 5, 6, 8)[number % 6] for number in range(first, first + count)}
    return [
        {
            "id": f"p{number}",
            "claim": claim(number, grade, chinese),
            "source": claim(number, grade, chinese),
            "label": "SUPPORTED" if grade >= supported_from else "NOT_SUPPORTED",
            "group": number // 2,
        }
        for number, grade in grades.items()
    ]


def start(api, gold="team", name="ours"):
    return ok(api.post("/v1/judge-fits", json={"name": name, "gold": gold}))


def ended(api, started):
    return ok(api.get(f"/v1/judge-fits/{started['id']}", headers={"Prefer": "wait=100"}))


def fit(api, pairs, name="ours"):
    return ended(api, start(api, import_gold(api, "team", pairs)["id"], name))


def score(api, judge, *claims):
    items = [{"answer": text, "sources": [text]} for text in claims]
    return api.score(items, judge, metrics=[])


def labels(scored):
    return [item["statements"][0]["faithfulness"] for item in scored["items"]]


def counted(report):
    return {pair["id"] for pair in report["pairs"]}


def held_out(api, found):
    return counted(ok(api.get(f"/v1/meta-evaluations/{found['evaluation']['id']}/report")))


def test_a_fitted_judge_follows_the_teams_labels_and_is_trusted_on_the_held_out_half(project, api):
    import_gold(api, "team", graded())
    done = project.cli("judges", "fit", "ours", "--gold", "team")
    said = " ".join(done.stdout.split())
    assert done.exit_code == 0, done.stderr
    assert "Saved ours@1" in said and "Fitting helped: on 60 held-out pairs" in said and "The judge: validated" in said

    claims = (claim(900, 6), claim(901, 2))
    assert labels(score(api, "local", *claims)) == ["NOT_SUPPORTED"] * 2
    scored = score(api, "ours", *claims)
    assert labels(scored) == ["SUPPORTED", "NOT_SUPPORTED"]
    assert scored["items"][0]["statements"][0]["probability"] > 0.5
    assert (scored["scorecard"]["trust"]["status"], scored["scorecard"]["trust"]["pairs"]) == ("validated", 60)
    assert "60 pairs were not counted" in project.cli("meta-eval", "--gold", "team", "--judge", "ours").stdout
    assert "ours v1" in project.cli("gold", "rank", "team").stdout

    judge = scored["run"]["judge_version_id"]
    (created,) = (event for event in events(project, "judge.created") if event["subject"] == judge)
    assert created["actor"] == events(project, "judge.fit_started")[0]["actor"] != "system"
    assert [event["subject"] for event in events(project, "judge.fitted")] == [judge]
    assert ok(api.post("/v1/audit/check", json={}))["ok"]
    bundle = api.get("/v1/audit/bundle", params={"run": scored["run"]["id"]}).content
    assert verify_bundle(io.BytesIO(bundle), pinned(api)).ok

    again = json.loads(project.cli("judges", "fit", "ours", "--gold", "team", "--json").stdout)
    assert (again["judge"]["id"], again["comparison"]["outcome"]) == (judge, "helped")


def test_each_language_is_judged_by_its_own_numbers(api):
    fit(api, graded(72) + graded(72, first=100, supported_from=8, chinese=True))
    assert labels(score(api, "ours", claim(900, 6), claim(900, 6, chinese=True))) == ["SUPPORTED", "NOT_SUPPORTED"]


def test_no_later_measurement_counts_a_fitted_pair(api):
    pairs = graded(36)
    fair = held_out(api, fit(api, pairs))
    fitted = [pair for pair in pairs if pair["id"] not in fair]
    assert len(fair) == 18 and {pair["group"] for pair in fitted}.isdisjoint(int(name[1:]) // 2 for name in fair)

    ok(api.post("/v1/judges", json={"kind": "panel", "name": "panel", "members": ["ours", "rule"]}))
    ok(api.post("/v1/judges", json={"kind": "cascade", "name": "both", "screen": "rule", "expert": "panel"}))
    assert counted(measure(api, "team", "both")) == fair
    assert len(counted(measure(api, "team", "local"))) == 36

    sibling = graded(1, first=500)[0] | {"group": fitted[0]["group"]}
    retitled = [pair | {"id": f"new-{pair['id']}", "question": "And?", "label": "PARTIAL"} for pair in fitted]
    later = [sibling, *graded(2, first=600), *retitled, *(pair for pair in pairs[::-1] if pair["id"] in fair)]
    for name in ("team", "another set"):
        import_gold(api, name, later)
        report = measure(api, name, "ours")
        assert counted(report) == fair | {"p600", "p601"}
        assert (report["judged"], report["unjudged"], report["evaluation"]["left_out"]) == (20, 0, 19)
        assert report["evaluation"]["verdict"]["pairs"] == report["evaluation"]["counts"]["items"] == 20

    import_gold(api, "seen", fitted)
    refused = api.post("/v1/meta-evaluations", json={"gold": "seen", "judge": "ours"})
    assert refused.status_code == 409 and "was fitted on these pairs" in refused.text


def test_misses_and_probes_name_the_right_pairs(api):
    fair = held_out(api, fit(api, graded(30)))
    import_gold(api, "team", graded(30, supported_from=0))
    report = measure(api, "team", "ours", probes=True)
    missed = {pair["id"] for pair in report["pairs"] if pair["predicted"] != "SUPPORTED"}
    assert missed and {miss["id"] for miss in report["worst_misses"]} == missed <= fair
    assert all(f"pier {miss['id'][1:]} " in miss["text"]["claim"] for miss in report["worst_misses"])
    assert {probe["pairs"] for probe in report["probes"][:4]} == {len(fair)}


def test_a_fitted_pair_that_is_erased_and_imported_again_still_does_not_count(api):
    found = fit(api, graded(30))
    fair = held_out(api, found)
    ok(api.post("/v1/erasures", json={"record": found["evaluation"]["gold_version_id"]}))
    import_gold(api, "team", graded(30))
    assert counted(measure(api, "team", "ours")) == fair


def test_moving_hard_pairs_into_a_fitted_group_ends_no_failure(api):
    pairs = graded()
    fair = held_out(api, fit(api, pairs))
    hard = [pair | {"label": "SUPPORTED"} for pair in graded(180, first=600)[::6]]
    import_gold(api, "team", pairs + hard)
    assert measure(api, "team", "ours")["trust"]["status"] == "failed"
    group = next(pair["group"] for pair in pairs if pair["id"] not in fair)
    import_gold(api, "team", pairs + [pair | {"group": group} for pair in hard])
    report = measure(api, "team", "ours")
    assert (report["evaluation"]["verdict"]["status"], report["trust"]["status"]) == ("validated", "failed")


def test_the_api_the_cli_and_the_console_say_when_fitting_did_not_help(project, api):
    gold = f"/console/gold/{import_gold(api, 'team', graded(36, supported_from=8))['id']}"
    assert "/fit" not in project.client("submitter").get(gold).text
    assert f'action="{gold}/fit"' in api.get(gold).text
    page = api.post(f"{gold}/fit", data={"name": "ours"}, follow_redirects=True).url.path
    eventually(lambda: events(project, "judge.fitted"))
    found = ended(api, {"id": page.rpartition("/")[2]})
    assert (found["status"], found["comparison"]["outcome"]) == ("completed", "did_not_help")
    assert found["comparison"]["summary"].startswith("Fitting did not help")
    assert found["trust"]["code"] == "too_few_pairs"
    assert "Fitting did not help On 18 held-out pairs, kappa went from 1.000 to" in text_of(api.get(page))
    assert "校准没有带来改善" in text_of(api.get(page, headers=CHINESE))
    assert page in links(api.get(gold))
    assert "18 pairs are left out" in text_of(api.get(f"/console/evaluations/{found['evaluation']['id']}"))
    assert "Fitting did not help" in project.cli("judges", "fit", "ours", "--gold", "team").stdout


@pytest.mark.parametrize(
    ("pairs", "english", "chinese"),
    [
        (graded(29), "needs 30 distinct pairs, and this gold version has 29", "只有 29 个"),
        ([pair | {"id": None} for pair in graded(12) * 3], "this gold version has 12", "只有 12 个"),
        (graded(40, supported_from=0), "This gold version has 40 and 0", "分别有 40 个和 0 个"),
        ([pair | {"group": "one"} for pair in graded(40)], "Label pairs of more groups", "请标注更多组"),
    ],
)
def test_a_set_that_cannot_be_fitted_is_refused_before_any_work(project, api, pairs, english, chinese):
    version = import_gold(api, "team", pairs)["id"]
    refused = project.cli("judges", "fit", "ours", "--gold", "team")
    assert refused.exit_code == 2 and english in " ".join(refused.stderr.split())
    assert chinese in api.post(f"/console/gold/{version}/fit", data={"name": "ours"}, headers=CHINESE).text
    assert ok(api.get("/v1/meta-evaluations"))["data"] == []


def test_a_built_in_judges_name_cannot_be_taken(api):
    import_gold(api, "team", graded(30))
    assert "reserved" in api.post("/v1/judge-fits", json={"name": "local", "gold": "team"}).json()["detail"]


@pytest.mark.parametrize(("trouble", "reason"), [("cancel", "cancelled"), ("retire", "retired"), ("break", "unjudged")])
def test_a_fit_that_cannot_finish_saves_no_judge_and_says_why(api, model, trouble, reason):
    import_gold(api, "team", graded(30))
    model.may_go_on.clear()
    started = start(api)
    assert "Step 1 of 2" in text_of(api.get(f"/console/fits/{started['id']}"))
    if trouble == "cancel":
        ok(api.post(f"/v1/runs/{started['local_evaluation']['run_id']}/cancel"))
    if trouble == "retire":
        ok(api.post("/v1/gold-sets/team/retire", json={"reason": "Mislabelled."}))
    model.broken = trouble == "break"
    model.may_go_on.set()
    found = ended(api, started)
    assert (found["status"], found["judge"]) == ("failed", None) and reason in found["status_reason"]
    assert reason in text_of(api.get(f"/console/fits/{started['id']}"))
    assert api.get("/v1/judges/ours").status_code == 404
    assert ok(api.post("/v1/audit/check", json={}))["ok"]


def test_after_local_changes_a_fitted_judge_drops_its_numbers_and_says_what_to_run(project, api, monkeypatch):
    first = fit(api, graded(36))["judge"]
    ok(api.post("/v1/judges", json={"kind": "panel", "name": "panel", "members": ["ours", "rule"]}))
    ok(api.post("/v1/monitors", json={"name": "live", "judge": "ours", "thresholds": {"faithfulness": 0.8}}))
    for release in ("next", "later"):
        monkeypatch.setattr(builtin_judges, "_LOCAL_METHOD", release)
        for name in ("ours", "panel", first["id"]):
            scored = score(api, name, claim(900, 6))
            assert labels(scored) != ["SUPPORTED"] and scored["scorecard"]["trust"]["code"] == "never_measured"
            (command,) = re.findall(r"`groundscore (judges fit ours .*?)`", " ".join(scored["run"]["warnings"]))
    assert first["id"] in {event["subject"] for event in events(project, "judge.upgraded")}
    ok(api.post("/v1/monitors/live/answers", json={"items": [{"answer": claim(1, 8), "sources": [claim(1, 8)]}]}))
    eventually(lambda: events(project, "monitor.upgraded"))
    assert "unfitted since an upgrade" in " ".join(project.cli("judges", "show", "ours").stdout.split())
    assert "是基于旧版" in api.get(f"/console/runs/{scored['run']['id']}", headers=CHINESE).text

    assert project.cli(*command.split()).exit_code == 0
    scored = score(api, "ours", claim(900, 6))
    assert labels(scored) == ["SUPPORTED"] and "judges fit" not in " ".join(scored["run"]["warnings"])

"""What the pages of gates and vendor reports conclude."""

import re

from groundscore_core import builtin_judges
from tests.console import ferries
from tests.console.reading import CHINESE, text_of


def test_a_gate_gives_its_reasons_in_chinese(api):
    baseline, run = (api.score(list(ferries.answers(*shape)))["run"]["id"] for shape in ((40, 0), (38, 0.9)))
    api.post("/v1/policies", json={"name": "risky", "rules": [{"metric": "faithfulness", "floor": 0.9, "tag": "risk"}]})
    gate = api.post("/v1/gates", json={"run": run, "baseline": baseline, "policy": "risky"}).json()["id"]
    shown = text_of(api.get(f"/console/gates/{gate}", headers=CHINESE))
    for reason in ("本次评测缺少基线中的 2 个问题", "当时尚未验证", "明显变差", "忠实度 · risk: high 超出限值"):
        assert reason in shown
    without_answers = re.sub("When does.*查看全部", "", shown)
    assert not re.search(r"\b(the|is|of)\b", without_answers, re.IGNORECASE)


def test_a_gate_says_how_to_renew_a_baseline_that_has_an_older_judge(api, monkeypatch):
    baseline = api.score(list(ferries.answers(4, 0)))["run"]
    monkeypatch.setattr(builtin_judges, "_RULE_METHOD", "next")
    run = api.score(list(ferries.answers(4, 0)))["run"]
    gate = api.post("/v1/gates", json={"run": run["id"], "baseline": baseline["id"]}).json()
    command = f"groundscore rejudge {baseline['id']} --judge {run['judge_version_id']}"
    assert f"`{command}`" in gate["obstacles"][0]["detail"]
    for headers in ({}, CHINESE):
        page = api.get(f"/console/gates/{gate['id']}", headers=headers).text
        assert f"<code>{command}</code>" in page and "<code>groundscore baselines set</code>" in page


def test_only_a_vendor_that_beats_all_the_others_leads(api):
    def report(*faults):
        runs = [api.score(list(ferries.answers(40, each)), system=f"faults {each}")["run"]["id"] for each in faults]
        return text_of(api.post("/console/vendors", data={"runs": runs}, follow_redirects=True))

    led = report(0.9, 0, 0.8)
    assert "B faults 0 is clearly better than every other vendor on: Faithfulness" in led
    assert re.search(r"B is better than A B − A = \+\d+\.\d \(\+", led)
    assert "is unvalidated" not in led
    assert "No vendor is clearly better than all the others on: Faithfulness" in report(0.9, 0, 0.01)


def test_a_vendor_that_refuses_does_not_lead_and_the_report_says_why(api):
    frank, faultless = list(ferries.answers(60, 0.9)), list(ferries.answers(60, 0))
    coy = [item | {"answer": "I don't know."} for item in faultless[:25]] + faultless[25:]
    runs = [api.score(items, system=name)["run"]["id"] for name, items in (("frank", frank), ("coy", coy))]
    page = api.post("/console/vendors", data={"runs": runs}, follow_redirects=True)
    shown = text_of(page)
    assert "is clearly better than every" not in shown
    assert "No verdict: coy skipped or refused 25 of the questions that frank answered." in shown
    assert "coy 漏答或拒答了 25 个" in text_of(api.get(page.url, headers=CHINESE))


def test_a_vendor_that_cites_nothing_leaves_the_leader_among_the_rest(api):
    uncited = [item | {"answer": re.sub(r" \[\d]", "", item["answer"])} for item in ferries.answers(20, 0)]
    vendors = {"good": list(ferries.answers(20, 0)), "poor": list(ferries.answers(20, 0.9)), "mute": uncited}
    runs = [api.score(items, system=name)["run"]["id"] for name, items in vendors.items()]
    shown = text_of(api.post("/console/vendors", data={"runs": runs}, follow_redirects=True))
    assert "A good is clearly better than every other vendor on: Citation precision" in shown
    assert "Citation precision Not counted, as they lack this metric or have no verdict: C mute" in shown

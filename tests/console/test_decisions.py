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
    assert not re.search(r"\b(the|is|of)\b", shown, re.IGNORECASE)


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


def test_a_lead_that_comes_of_refusing_says_so(api):
    frank, faultless = list(ferries.answers(60, 0.9)), list(ferries.answers(60, 0))
    coy = [item | {"answer": "I don't know."} for item in faultless[:25]] + faultless[25:]
    runs = [api.score(items)["run"]["id"] for items in (frank, coy)]
    shown = text_of(api.post("/console/vendors", data={"runs": runs}, follow_redirects=True))
    assert "It is clearly worse than another on: Refusals" in shown

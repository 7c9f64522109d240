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

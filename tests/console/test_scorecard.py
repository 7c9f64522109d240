"""The top of a scorecard, and the way from a citation to its evidence."""

import re

import pytest
from playwright.sync_api import expect

from groundscore_application.decisions import baseline_change
from groundscore_schemas.common import Metric
from groundscore_service.console.rendering import templates
from tests.console import ferries
from tests.console.reading import CHINESE, links, text_of


def scored(api, faults, count=30, **options):
    return api.score(list(ferries.answers(count, faults)), system="ferries", **options)["run"]["id"]


def verdicts(page):
    return re.findall(r'data-change="(\w+)"', page.text)


@pytest.fixture
def baseline(api):
    run = scored(api, 0, version="1")
    assert f"groundscore baselines set {run}" in text_of(api.get(f"/console/runs/{run}"))
    api.post("/v1/baselines", json={"run": run, "name": "production"}).raise_for_status()
    return run


def test_a_change_is_the_same_before_a_gate_as_after_it(project, api, baseline):
    assert "is its system’s baseline" in text_of(api.get(f"/console/runs/{baseline}"))
    run = scored(api, 0.4, version="2")
    before, reviewer = api.get(f"/console/runs/{run}"), project.client("reviewer")
    assert "overall scores" in text_of(reviewer.get(f"/console/runs/{run}"))
    rule = api.post("/v1/gates", json={"run": run, "baseline": baseline}).json()["rules"][0]
    said = f"−{-100 * rule['difference']:.1f} pts Clearly worse From 100.0% to {rule['value']:.1%}"
    for page in (before, reviewer.get(f"/console/runs/{run}"), api.get(f"/v1/runs/{run}/report")):
        assert said in text_of(page) and "on the 30 questions" in text_of(page)
        assert verdicts(page) == ["worse", "worse", "worse", "noise"]
    assert re.search(r"Within noise \(±[\d.]+\)", text_of(before))[0] in text_of(page)
    assert "明显变差" in text_of(api.get(f"/console/runs/{run}", headers=CHINESE))


def test_large_runs_are_compared_without_reading_their_answers(api, baseline, monkeypatch):
    monkeypatch.setattr(baseline_change, "MOST_PAIRED", 29)
    monkeypatch.delattr(baseline_change, "load_sides")
    page = api.get(f"/console/runs/{scored(api, 1)}")
    assert verdicts(page)[0] == "worse" and "−50.0 pts" in text_of(page) and "overall scores" in text_of(page)
    assert verdicts(api.get(f"/console/runs/{scored(api, 0.05)}")) == ["noise"] * 4
    assert verdicts(api.get(f"/console/runs/{scored(api, 1, reading={'scope': 'paragraph'})}")) == ["unfair"] * 4


def test_runs_that_were_scored_differently_get_no_verdict(api, baseline):
    run = scored(api, 1, reading={"scope": "paragraph"})
    assert verdicts(api.get(f"/console/runs/{run}")) == ["unfair"] * 4
    api.post("/v1/gates", json={"run": run, "baseline": baseline}).raise_for_status()
    assert verdicts(api.get(f"/console/runs/{run}")) == ["unfair"] * 4


def test_runs_of_different_questions_get_no_verdict(api, baseline):
    others = list(ferries.answers(60, 1))[30:]
    run = api.score(others, system="ferries")["run"]["id"]
    assert verdicts(api.get(f"/console/runs/{run}")) == ["unfair"] * 4


@pytest.mark.parametrize("most_paired", [2_000, 1])
def test_refusing_the_hard_questions_is_no_gain_and_any_gate_shows_a_change(api, monkeypatch, most_paired):
    monkeypatch.setattr(baseline_change, "MOST_PAIRED", most_paired)
    baseline, items = scored(api, 1), list(ferries.answers(30, 0))
    refused = [item | {"answer": "I don't know."} for item in items[:10]]
    run = api.score(refused + items[10:])["run"]["id"]
    only_a_floor = {"name": "floor", "rules": [{"metric": "faithfulness", "floor": 0.5}]}
    api.post("/v1/policies", json=only_a_floor).raise_for_status()
    for policy in ("default", "floor"):
        api.post("/v1/gates", json={"run": run, "baseline": baseline, "policy": policy}).raise_for_status()
        assert verdicts(api.get(f"/console/runs/{run}"))[:3] == ["unfair"] * 3


def test_a_scorecard_says_which_score_to_quote(api, hostile):
    assert "Which score to quote None yet" in text_of(api.get(f"/console/runs/{scored(api, 0, 2)}"))
    card = hostile.admin.get(hostile.pages["scorecard"].replace("console", "v1") + "/scorecard").json()
    value = f"{card['corrected']['faithfulness']['value']:.1%}"
    for path in ("", "/report"):
        shown = text_of(hostile.admin.get(hostile.pages["scorecard"] + path))
        assert f"Faithfulness {value} Corrected by labels" in shown
        assert f"The corrected scores “About {value} of the statements" in shown


@pytest.mark.parametrize(
    ("name", "metric", "said"),
    [
        ("answer_relevance", Metric(0.57, None, None, 17.1, 30), "The average of 30 answers"),
        ("faithfulness", Metric(0.57, None, None, 17.1, 30), "Estimated from a sample: 17 of 30 statements supported"),
        ("faithfulness", Metric(1, None, None, 3, 3, left_out=0.25), "Not in this score: 25.0% that can’t be checked"),
    ],
)
def test_a_count_is_said_in_words(name, metric, said):
    assert said in templates("en").globals["scores"].counted(name, metric)


FACTS = ["The ferry leaves at noon.", "An adult ticket costs nine euros."]
LONG = {
    "question": "When, and how much?",
    "answer": " ".join(f"{fact[:-1]} [1]." for fact in FACTS),
    "sources": ["\n\n".join([FACTS[0], *["Gulls follow boats."] * 80, FACTS[1], *["Seals do not."] * 30])],
}


def test_a_citation_beside_the_baselines_or_in_a_tried_answer_leads_to_its_evidence(api):
    good, bad = (api.score([LONG | change])["run"]["id"] for change in ({}, {"answer": "Champagne is free [1]."}))
    gate = api.post("/v1/gates", json={"run": bad, "baseline": good}).json()["id"]
    (link,) = [each for each in links(api.get(f"/console/gates/{gate}/worse")) if "statement=1&citation=0" in each]
    assert re.findall('<mark id="passage">(.*?)</mark>', api.get(link).text) == FACTS[1:]

    page = api.post("/console/try", data={"judge": "rule", "answer": LONG["answer"], "source_1": LONG["sources"][0]})
    targets = re.findall(r'class="cite good" href="#([^"]+)"', page.text)[:2]
    assert [re.search(f'id="{target}">(.*?)<', page.text)[1] for target in targets] == FACTS


def test_on_a_phone_the_first_score_and_then_the_evidence_are_in_view(visit, api):
    run = api.score([LONG], system="support-bot", version="2.4")["run"]["id"]
    page = visit(api.key, viewport={"width": 360, "height": 640})
    page.goto(f"/console/runs/{run}")
    expect(page.locator(".score .value").first).to_be_in_viewport(ratio=1)
    page.goto(f"/console/runs/{run}/answers/0")
    page.locator("[data-statement='1']").click()
    expect(page.locator("#s1")).to_have_attribute("aria-current", "true")
    page.locator("#finding").get_by_role("link", name="Read the whole source").click()
    expect(page.locator("#passage")).to_have_text(FACTS[1])
    expect(page.locator("#passage")).to_be_in_viewport(ratio=1)

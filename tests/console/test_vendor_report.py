"""The vendor report as a paper to decide on: its conclusion, its examples, and how it prints."""

import html
import re
from typing import get_args

import pytest

from groundscore_core.decisions import vendors as vendor_figures
from groundscore_core.decisions.pairing import Matching
from groundscore_schemas.judges import JudgeSpec
from groundscore_schemas.trust import TrustCode
from groundscore_service.console.messages import catalogue
from groundscore_service.console.rankings import fitted
from tests.console import ferries
from tests.console.reading import CHINESE, text_of
from tests.decisions.sides import scored


def answers(faults, count=40):
    return list(ferries.answers(count, faults))


def uncited(items):
    return [item | {"answer": re.sub(r" \[\d]", "", item["answer"])} for item in items]


def report_on(api, vendors, **options):
    runs = [api.score(items, system=name)["run"]["id"] for name, items in vendors.items()]
    return api.post("/v1/vendor-reports", json={"runs": runs, **options}).raise_for_status().json()


def page_of(api, report, **options):
    return text_of(api.get(f"/console/vendors/{report['id']}", **options))


def caveats(report):
    return {caveat["code"]: caveat["text"] for caveat in report["conclusion"]["caveats"]}


def test_a_leader_is_named_with_its_figures_and_the_caveats(project, api):
    report = report_on(api, {"Poor": answers(0.9), "Good": answers(0), "Middling": answers(0.7)})
    _, good, middling = report["vendors"]
    conclusion = report["conclusion"]
    assert (conclusion["leader"], conclusion["shortlist"]) == (good["run_id"], [good["run_id"]])
    assert re.fullmatch(
        r"Good did best: it is clearly ahead of every other vendor on \d of 4 main scores, "
        rf"with faithfulness of 100.0% against {middling['faithfulness']['value']:.1%} for Middling\.",
        conclusion["finding"]["text"],
    )
    assert list(caveats(report)) == ["scores_of_unvalidated_judge", "few_questions_compared", "no_hard_cases"]

    shown = page_of(api, report)
    parts = (conclusion["finding"]["text"], "Caveats", "What was tested", "compares the words", "Example answers")
    assert [shown.index(part) for part in parts] == sorted(shown.index(part) for part in parts)
    assert "Statements that the sources support (higher is better)" in shown
    assert "The same for every vendor: Uncheckable citations 0.0% Refusals 0.0%" in shown
    assert not re.search(r"\b[ABC] (Good|Poor|Middling)|\+0\.0 \(", shown)
    assert "Good 表现最好" in page_of(api, report, headers=CHINESE)
    printed = project.cli("vendor-report", *(run["id"] for run in report["runs"])).stdout
    assert printed.startswith(conclusion["finding"]["text"])


@pytest.mark.parametrize(
    ("vendors", "code", "said"),
    [
        ({"Poor": answers(0.9), "Good": answers(0), "Also": answers(0.01)}, "vendors_shortlisted", ": Good, Also."),
        ({"One": answers(0.3), "Twin": answers(0.3)}, "vendors_level", "no clear difference"),
        ({"Mute": uncited(answers(0)), "Loose": answers(0.7)}, "vendors_split", "Mute is clearly ahead on faithful"),
    ],
)
def test_no_vendor_leads_unless_it_beats_all_and_none_beats_it(api, vendors, code, said):
    conclusion = report_on(api, vendors)["conclusion"]
    assert (conclusion["leader"], conclusion["finding"]["code"]) == (None, code)
    assert said in conclusion["finding"]["text"]


def test_a_vendor_that_refuses_does_not_lead_and_the_report_says_why(api):
    coy = [item | {"answer": "I don't know."} for item in answers(0)[:15]] + answers(0)[15:]
    report = report_on(api, {"frank": answers(0.9), "coy": coy})
    assert (report["conclusion"]["leader"], report["conclusion"]["finding"]["code"]) == (None, "vendors_not_comparable")
    why = "No verdict: coy skipped or refused 15 of the questions that frank answered."
    assert caveats(report)["too_many_skipped"] == why and why in page_of(api, report)
    assert "coy 漏答或拒答了 15 个" in page_of(api, report, headers=CHINESE)


def test_a_lead_says_whom_it_leaves_out_and_how_it_was_eased(api):
    terse = [item | {"answer": item["answer"].partition("]. ")[0] + "]."} for item in answers(0, 20)]
    report = report_on(api, {"terse": terse, "poor": answers(0.9, 20), "mute": uncited(answers(0, 20))})
    assert "every vendor that could be compared with it" in report["conclusion"]["finding"]["text"]
    assert caveats(report)["vendors_left_out"].startswith("The lead on citation precision leaves out mute,")
    assert caveats(report)["vendor_takes_shortcut"].startswith("terse makes fewer statements in an answer than")


def test_a_report_without_a_leader_names_the_vendor_that_it_could_not_compare(api):
    apart = [item | {"id": f"other-{item['id']}", "question": f"And {item['question']}"} for item in answers(0, 6)]
    report = report_on(api, {"Good": answers(0, 20), "Also": answers(0, 20), "Poor": answers(1, 20), "Apart": apart})
    assert report["conclusion"]["finding"]["text"].endswith("Good, Also. Apart could not be compared at all.")
    assert "Apart 完全无法参与比较" in page_of(api, report, headers=CHINESE)


def test_an_answer_whose_cascade_weight_hides_its_verdict_is_no_example():
    weighted = scored("cascade", [14.0, 4.0, 1.0])
    examples = vendor_figures.vendors(Matching([weighted, scored("plain", [4.0] * 3)]))[0].examples
    assert [(each.kind, each.position) for each in examples] == [("sound", 1), ("worst", 2)]


def test_examples_are_of_shared_questions_and_erasure_reaches_them(api):
    extra = {"id": "own", "question": "Asked of one?", "answer": "Wholly invented [9].", "sources": ["Nothing."]}
    report = report_on(api, {"Sound": answers(0, 8), "Faulty": [extra, *answers(0.5, 8)]})
    sound, faulty = (vendor["examples"] for vendor in report["vendors"])
    assert [each["kind"] for each in sound] == ["sound"] * 3
    assert [each["kind"] for each in faulty] == ["sound", "typical_fault", "worst"]
    assert "own" not in [each["item_id"] for each in faulty]
    assert page_of(api, report).count(ferries.INVENTED) == 2 and ferries.INVENTED not in str(report)

    api.post("/v1/erasures", json={"record": report["runs"][1]["id"]}).raise_for_status()
    shown = text_of(api.get(f"/v1/vendor-reports/{report['id']}/report"))
    assert ferries.INVENTED not in shown and shown.count("The text was erased.") == 3


def test_the_hard_tag_is_chosen_in_the_form(api):
    runs = [api.score(answers(faults, 9))["run"]["id"] for faults in (0, 1)]
    hard = html.unescape(re.search(r'<option value="([^"]+)">risk: high<', api.get("/console/vendors").text)[1])
    made = api.post("/console/vendors", data={"runs": runs, "hard": hard}, follow_redirects=True)
    assert "33.3% are marked as hard cases. risk: high" in text_of(made)
    assert re.search("selected>risk: high<", made.text)
    assert api.post("/console/vendors", data={"runs": runs, "hard": "[1"}).status_code == 400


def test_every_kind_of_judge_and_of_trust_has_its_words():
    wanted = {f"judge_is.{spec.__struct_config__.tag}" for spec in get_args(JudgeSpec)}
    assert (wanted | {f"judge_found.{code}" for code in get_args(TrustCode)}) - catalogue("en").keys() == set()


def test_an_excerpt_ends_at_a_word_and_chinese_takes_twice_the_room():
    assert fitted("The  ferry\nleaves every hour", 20) == "The ferry leaves…"
    assert fitted("渡轮每小时开出一班", 10) == "渡轮每小时…"


def test_eight_vendors_print_on_five_pages(visit, api, tmp_path):
    def full(faults):
        return [item | {"reference": item["sources"][1], "should_abstain": False} for item in answers(faults, 12)]

    report = report_on(api, {f"Northgate Knowledge Assistant {n}": full(n / 8) for n in range(8)})
    page = visit(api.key)
    for language in ("en", "zh"):
        file = tmp_path / f"{language}.html"
        file.write_bytes(api.get(f"/v1/vendor-reports/{report['id']}/report?language={language}").content)
        page.goto(file.as_uri())
        assert 2 < len(re.findall(rb"/Type /Page\b", page.pdf(format="Letter"))) <= 5

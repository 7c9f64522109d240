"""Who a vendor report may call better."""

import numpy as np
import pytest

from groundscore_core.decisions.comparison import compare
from groundscore_core.decisions.pairing import Matching
from tests.decisions.batches import batch, run_of
from tests.decisions.sides import scored

FAULTLESS, FLAWED = batch(40), batch(40, miscited=20)


def is_hard(item):
    return item["tags"]["difficulty"] == "hard"


def report_on(api, **runs):
    """The report, and its verdicts on precision by the names of the two runs."""
    ids = {run_of(api, system=name, **run): name for name, run in runs.items()}
    report = api.post("/v1/vendor-reports", json={"runs": list(ids)}).raise_for_status().json()
    differences = report["metrics"]["citation_precision"]["differences"]
    return report, {(ids[each["run"]], ids[each["against"]]): each["verdict"] for each in differences}


@pytest.mark.parametrize("in_place_of_an_answer", [None, ""])
def test_a_vendor_that_skips_the_hard_questions_never_wins(api, in_place_of_an_answer):
    skipping = [item | {"answer": in_place_of_an_answer} if is_hard(item) else item for item in FAULTLESS]
    skipping = [item for item in skipping if item["answer"] is not None]
    report, verdicts = report_on(api, frank={"items": FLAWED}, coy={"items": skipping}, best={"items": FAULTLESS})
    assert verdicts == {
        ("coy", "frank"): "no verdict",
        ("best", "frank"): "better",
        ("best", "coy"): "no clear difference",
    }
    assert "No verdict: coy skipped or refused 10 of the questions that frank answered." in report["warnings"]
    assert all("coy" in note and "frank" not in note for note in report["pairing"]["notes"])
    sliced = [each for part in report["slices"] for found in part["metrics"].values() for each in found["differences"]]
    assert not [each for each in sliced if (each["run"], each["verdict"]) == (report["runs"][1]["id"], "better")]
    (hard,) = (part["metrics"]["citation_precision"] for part in report["slices"] if part["value"] == "hard")
    assert [metric["value"] for metric in hard["values"]] == [0.5, None, 1]


@pytest.mark.parametrize("shared", [0, 2])
def test_a_vendor_with_other_questions_gets_no_verdict_and_the_rest_keep_theirs(api, shared):
    strange = FAULTLESS[:shared] + [item | {"question": f"Is pier {item['id']} open?"} for item in FAULTLESS[shared:]]
    report, verdicts = report_on(api, a={"items": FLAWED}, odd={"items": strange}, b={"items": FAULTLESS})
    assert verdicts == {("odd", "a"): "no verdict", ("b", "a"): "better", ("b", "odd"): "no verdict"}
    assert report["warnings"][:2] == [
        f"No verdict: odd answered other questions than {name}. Questions in common: {shared}." for name in "ab"
    ]
    assert [vendor["unchecked"]["missing_questions"] for vendor in report["vendors"]] == [0, 0, 0]


def test_of_two_vendors_with_different_questions_neither_is_blamed():
    runs = [scored(name, [4] * 9, questions=[f"{name} {n}".encode() for n in range(9)]) for name in "ab"]
    assert compare(Matching(runs)).warnings == [
        "No verdict: a and b answered different questions. Questions in common: 0."
    ]


def test_a_vendor_that_withholds_the_sources_of_its_mistakes_does_not_win(api):
    def without_text(item):
        return item | {"sources": [{"url": f"https://example.com/{n}"} for n in range(len(item["sources"]))]}

    hiding = [item if item in FAULTLESS else without_text(item) for item in FLAWED]
    best = [without_text(FAULTLESS[0]), *FAULTLESS[1:]]
    report, verdicts = report_on(api, frank={"items": FLAWED}, coy={"items": hiding}, best={"items": best})
    assert (verdicts["coy", "frank"], verdicts["best", "frank"]) == ("no verdict", "better")
    assert report["warnings"][0] == (
        "No verdict on some scores: coy leads frank, but not if citations of sources without text, "
        "which could not be checked, count as failures."
    )


def test_the_same_file_under_another_judge_gets_no_verdict(api, provider):
    report, verdicts = report_on(api, a={"items": FLAWED[:24]}, b={"items": FLAWED[:24], "judge": "openai:mock"})
    assert verdicts == {("b", "a"): "no verdict"}
    reason = report["metrics"]["faithfulness"]["differences"][0]["reason"]
    assert reason.startswith("No verdict: a and b were not scored alike. The runs have different judge versions")
    assert reason in report["warnings"]


def verdicts_of(*runs):
    return {name: found.differences[0].verdict for name, found in compare(Matching(runs)).metrics.items()}


def test_a_lead_that_comes_of_refusing_a_few_questions_is_no_lead():
    hardest = np.arange(400) < 16
    frank = scored("frank", np.where(hardest, 0, 4))
    coy = scored("coy", 4 * ~hardest, of=4 * ~hardest, refusals=hardest)
    assert verdicts_of(frank, coy)["faithfulness"] == "no verdict"
    assert verdicts_of(scored("poor", [2] * 400), coy)["faithfulness"] == "better"


def test_refusing_what_should_be_refused_is_no_skipping():
    unanswerable = np.arange(100) < 30
    rash = scored("rash", np.where(unanswerable, 0, 4), missed_refusals=unanswerable)
    wise = scored("wise", 4 * ~unanswerable, of=4 * ~unanswerable, refusals=unanswerable, right_refusals=unanswerable)
    assert verdicts_of(rash, wise)["faithfulness"] == "better"


def test_a_difference_in_scoring_voids_only_what_it_bears_on():
    old, new = scored("old", [2] * 40), scored("new", [4] * 40)
    new.run.links_checked = True
    verdicts = verdicts_of(old, new)
    assert (verdicts["faithfulness"], verdicts["citation_hallucination"]) == ("better", "no verdict")
    new.run.index_base = 0
    assert verdicts_of(old, new)["faithfulness"] == "no verdict"
    new.run.system = "another vendor"
    assert verdicts_of(old, new)["faithfulness"] == "better"

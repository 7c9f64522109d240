import csv
import io

import asyncpg
import pytest

from groundscore_application.audit.erasure import erase
from groundscore_schemas.erasure import ErasureRequest
from tests.gold.support import answers, draw, import_gold, label_all, measure, ok, right_label, scorecard


def strict(task):
    """People reject the first statement of every museum answer, which the judge accepts."""
    return "PARTIAL" if task["start"] == 0 and "museum" in task["claim"] else right_label(task)


def test_from_a_run_to_a_validated_judge_and_corrected_scores(project, api):
    ana, bo = project.client("reviewer"), project.client("reviewer")
    scored = api.score(answers(120))
    run_id, first = scored["run"]["id"], scored["scorecard"]
    assert (first["trust"]["code"], first["corrected"]) == ("never_measured", None)

    sample = draw(api, run_id, size=40, strata=["risk"], guideline="Be strict.")
    items = ok(api.get(f"{sample}/items"))["data"]
    assert sorted(item["stratum"] for item in items) == [["high"]] * 10 + [["low"]] * 30
    assert {item["probability"] for item in items} == {1 / 3}
    assert (ok(ana.get(sample))["tasks"], ok(ana.get(sample))["guideline"]) == (160, "Be strict.")

    # Ana labels through the API. Bo fills in a spreadsheet, blind to her, and differs on one task.
    assert label_all(ana, sample, strict)["final"]
    tasks = ok(bo.get(f"{sample}/tasks", params={"limit": 1000}))["data"]
    assert {task["label"] for task in tasks} == {None}
    for hidden in (f"{sample}/disputes", f"{sample}/items", f"/v1/runs/{run_id}/items"):
        assert bo.get(hidden).status_code == 403
    rows = list(csv.DictReader(io.StringIO(bo.get(f"{sample}/sheet?format=csv").content.decode("utf-8-sig"))))
    for row, task in zip(rows, tasks, strict=True):
        row["label"] = strict(task).lower()
    rows[2]["label"] = "部分支持"
    sheet = io.StringIO()
    csv.writer(sheet, delimiter=";").writerows([rows[0], *(row.values() for row in reversed(rows))])
    # Its one Chinese word comes too late to tell the encoding by.
    saved = sheet.getvalue().encode("gb18030")
    assert "read in the encoding cp1252" in bo.post(f"{sample}/sheet", content=saved).json()["detail"]
    assert ok(bo.post(f"{sample}/sheet?encoding=gb18030", content=saved))["final"]

    state = ok(bo.get(sample))
    assert (state["status"], state["open_disputes"], state["agreement"]["flagged"]) == ("disputed", 1, False)
    assert 0.9 < state["agreement"]["kappa"] < 1
    assert api.post(f"{sample}/freeze", json={"name": "support"}).status_code == 409
    assert scorecard(api, run_id)["corrected"] is None

    ruling = {"task": 3, "label": strict(tasks[2]), "note": "Read it again."}
    assert ok(ana.post(f"{sample}/settlements", json={"settlements": [ruling]}))["status"] == "labelled"
    (dispute,) = ok(api.get(f"{sample}/disputes"))["data"]
    assert [vote["label"] for vote in dispute["votes"]] == [ruling["label"], "PARTIAL"]
    assert (dispute["settlement"]["actor"], dispute["settlement"]["note"]) == (
        dispute["votes"][0]["actor"],
        ruling["note"],
    )

    revised = scorecard(api, run_id)
    assert revised["faithfulness"] == first["faithfulness"]
    assert first["faithfulness"]["value"] == pytest.approx(5 / 6)
    for name in ("faithfulness", "precision", "recall"):
        metric = revised["corrected"][name]
        assert metric["basis"] == "sampled_labels"
        assert metric["low"] < 3 / 4 < metric["high"] and metric["value"] < 0.81
    assert scorecard(api, run_id, revision=1) == first
    assert ok(api.get(f"{sample}/correction?width=0.11"))["needed"]["faithfulness"]["answers"] > 0

    version = ok(api.post(f"{sample}/freeze", json={"name": "support"}))
    assert (version["contents"]["pairs"], version["labelled_by"], version["guideline"]) == (160, "people", "Be strict.")
    report = measure(api, "support")
    assert report["confusion"]["PARTIAL"]["SUPPORTED"] == sum(strict(task) == "PARTIAL" for task in tasks) > 0
    assert "museum" in report["worst_misses"][0]["text"]["claim"]
    assert report["by_stratum"]["risk"].keys() == {"high", "low"}
    assert ana.get(f"/v1/meta-evaluations/{report['id']}/report").status_code == 403
    assert ana.get("/v1/gold-versions/support/pairs").status_code == 403

    last = scorecard(api, run_id)
    assert (last["trust"]["status"], last["trust"]["gold_set"], last["revision"]) == ("validated", "support", 3)
    assert last["corrected"] == revised["corrected"]
    assert last["corrected"]["recall"]["denominator"] == 240
    assert project.cli("audit", "check").exit_code == 0

    for change in (
        "UPDATE gold_pairs SET label = 'PARTIAL' WHERE version_id = $1",
        "DELETE FROM gold_pairs WHERE version_id = $1",
        "INSERT INTO gold_pairs SELECT version_id, position + 1000, project_id, pair_id, label, hard, language, tags, "
        "cluster, text_digest, origin_id, origin_position FROM gold_pairs WHERE version_id = $1",
        "UPDATE gold_versions SET labelled_by = 'model' WHERE id = $1",
        "DELETE FROM gold_versions WHERE id = $1",
    ):
        with pytest.raises(asyncpg.RestrictViolationError):
            project.service.sql(change, version["id"])


def test_labels_can_change_until_they_are_handed_in(project, api):
    sample, ana = draw(api, api.score(answers(6))["run"]["id"], size=2), project.client("reviewer")

    def give(task, label, **options):
        return ana.post(f"{sample}/labels", json={"labels": [{"task": task, "label": label}], **options})

    def next_task():
        return ok(ana.get(f"{sample}/tasks?unlabelled=true&limit=1"))["data"][0]["id"]

    give(1, "PARTIAL")
    assert (ok(give(2, "SUPPORTED"))["last_task"], next_task()) == (2, 3)
    assert (ok(give(2, None))["last_task"], next_task()) == (1, 2)
    assert give(9, "SUPPORTED").status_code == 422
    assert ok(give(1, "SUPPORTED", final=True))["labelled"] == 1
    assert (give(1, "SUPPORTED", final=True).status_code, give(1, "PARTIAL").status_code) == (200, 409)
    assert give(1, "PARTIAL", annotator="Bo").status_code == 403


def test_an_annotator_sees_nothing_of_others_until_its_own_labels_are_final(project, api):
    sample, late = draw(api, api.score(answers(6))["run"]["id"], size=3, annotators=3), project.client("reviewer")
    label_all(api, sample, annotator="Ana")
    label_all(api, sample, lambda task: "PARTIAL" if task["id"] == 1 else right_label(task), annotator="Bo")
    assert ok(api.get(sample))["open_disputes"] == 1
    ok(api.post(f"{sample}/labels", json={"labels": [{"task": 1, "label": "PARTIAL"}]}))
    for client in (late, api):
        assert (ok(client.get(sample))["agreement"], ok(client.get(sample))["open_disputes"]) == (None, None)
        assert client.get(f"{sample}/disputes").status_code == 403
        ruling = {"settlements": [{"task": 1, "label": "PARTIAL"}]}
        assert client.post(f"{sample}/settlements", json=ruling).status_code == 403
    assert late.get(f"{sample}/tasks?annotator=Ana").status_code == 403
    ok(late.post(f"{sample}/labels", json={"final": True}))
    assert [vote["name"] for vote in ok(late.get(f"{sample}/disputes"))["data"][0]["votes"]] == ["Ana", "Bo"]


def test_poor_agreement_flags_the_set_even_once_settled(api):
    run_id = api.score(answers(20))["run"]["id"]
    sample = draw(api, run_id, size=20)
    label_all(api, sample, annotator="Ana")
    label_all(api, sample, lambda _: "SUPPORTED", annotator="Bo")
    rulings = [{"task": each["id"], "label": "NOT_SUPPORTED"} for each in ok(api.get(f"{sample}/disputes"))["data"]]
    ok(api.post(f"{sample}/settlements", json={"settlements": rulings}))
    assert ok(api.post(f"{sample}/freeze", json={"name": "vague"}))["flagged"]
    assert measure(api, "vague")["trust"]["code"] == "flagged_set"
    assert scorecard(api, run_id)["corrected"]["flagged"]

    exported = ok(api.get("/v1/gold-versions/vague/pairs"))["data"]
    copies = [{**pair["text"], "source": pair["text"]["sources"], "label": pair["label"]} for pair in exported]
    assert import_gold(api, "renamed", copies)["flagged"]
    label_all(api, draw(api, run_id, size=10, annotators=1))
    assert scorecard(api, run_id)["corrected"]["labelled_answers"] == 10


def test_hard_cases_are_marked_and_stay_out_of_the_estimate(api):
    plain, mixed = (api.score(answers())["run"]["id"] for _ in range(2))
    sample = draw(api, plain, size=10, annotators=1)
    drawn = {item["id"] for item in ok(api.get(f"{sample}/items"))["data"]}
    label_all(api, sample)
    hard = [f"a{number}" for number in range(60) if f"a{number}" not in drawn][:10]
    sample = draw(api, mixed, size=10, annotators=1, hard_items=hard)
    questions = {f"What is open in district {name[1:]}?" for name in hard}
    label_all(api, sample, lambda task: "NOT_SUPPORTED" if task["question"] in questions else right_label(task))
    assert scorecard(api, mixed)["corrected"]["recall"] == scorecard(api, plain)["corrected"]["recall"]
    assert ok(api.post(f"{sample}/freeze", json={"name": "mixed"}))["contents"]["hard_share"] == 0.5


def test_hard_cases_come_from_two_runs_disagreements(api):
    changed = answers(10)
    changed[4]["sources"] = ["Nothing.", "Nothing."]
    ours, theirs = (api.score(items)["run"]["id"] for items in (answers(10), changed))
    sample = draw(api, ours, size=0, disagreements=5, other_run_id=theirs, annotators=1)
    (item,) = ok(api.get(f"{sample}/items"))["data"]
    assert (item["id"], item["hard"], item["probability"]) == ("a4", "disagreement", None)
    label_all(api, sample)
    assert scorecard(api, ours)["corrected"] is None


def test_an_extension_adds_to_the_correction_and_a_smaller_sample_does_not_replace_it(api):
    run_id = api.score(answers())["run"]["id"]
    first = draw(api, run_id, size=10, annotators=1, strata=["risk"])
    second = draw(api, run_id, size=15, extends=first.rpartition("/")[2])
    label_all(api, second)
    assert scorecard(api, run_id)["corrected"] is None
    label_all(api, first)
    label_all(api, draw(api, run_id, size=5, annotators=1))
    label_all(api, draw(api, run_id, size=50, annotators=1, labelled_by="model"))
    assert scorecard(api, run_id)["corrected"]["labelled_answers"] == 25


def test_an_extension_keeps_the_wanted_width(api):
    run_id = api.score(answers(12))["run"]["id"]
    first = draw(api, run_id, size=4, annotators=1, width=0.3)
    second = draw(api, run_id, size=4, extends=first.rpartition("/")[2])
    for sample in (first, second):
        label_all(api, sample)
    assert ok(api.get(f"{second}/correction"))["width"] == 0.3


def test_a_sample_that_corrects_nothing_says_why(api):
    run_id = api.score(answers(12))["run"]["id"]
    unlabelled, small, large = (draw(api, run_id, size=size, annotators=1) for size in (2, 3, 6))
    extension = draw(api, run_id, size=2, extends=unlabelled.rpartition("/")[2])
    for sample in (large, small, extension):
        label_all(api, sample)
    for sample, cause in [
        (unlabelled, "8 tasks of its random answers lack"),
        (extension, "which it extends"),
        (small, "a better sample"),
        (draw(api, run_id, labelled_by="model"), "A model labelled it"),
        (draw(api, run_id, size=0, hard_items=["a1"]), "only hard cases"),
    ]:
        assert cause in api.get(f"{sample}/correction").json()["detail"]


def test_the_same_answers_from_a_second_run_add_no_distinct_pairs(api):
    for _ in range(2):
        sample = draw(api, api.score(answers(7))["run"]["id"], annotators=1)
        label_all(api, sample)
        version = ok(api.post(f"{sample}/freeze", json={"name": "support", "append": True}))
    assert version["contents"]["distinct_pairs"] == 28
    assert measure(api, "support")["trust"]["code"] == "too_few_pairs"


def test_people_who_agree_with_the_judge_reproduce_its_scores(api):
    sources = [
        {"text": "The ferry opens at dawn."},
        {"text": "The museum closes after sunset."},
        {"url": "https://a.test"},
    ]
    said = [
        "The ferry opens at dawn [1][2].",
        "Llamas juggle volcanoes [3].",
        "The museum closes after sunset.",
        "Llamas juggle [9].",
    ]
    items = [{"answer": " ".join(said[: 1 + n]), "sources": sources} for n in range(4)]
    scored = api.score([*items, {"answer": said[3], "sources": []}, {"answer": "", "sources": []}])
    label_all(api, draw(api, scored["run"]["id"], annotators=1))
    card = scorecard(api, scored["run"]["id"])
    for name, judged in [("faithfulness", card["faithfulness"]), *card["citation_support"].items()]:
        if name in card["corrected"]:
            assert card["corrected"][name]["value"] == pytest.approx(judged["value"], abs=1e-6)


def test_erasure_reaches_gold_copies_and_does_not_stall_a_sample(project, api):
    run_id = api.score(answers(8))["run"]["id"]
    frozen, waiting = (draw(api, run_id, annotators=1) for _ in range(2))
    label_all(api, frozen)
    ok(api.post(f"{frozen}/freeze", json={"name": "support"}))
    measure(api, "support", probes=True)
    service = project.service
    service.run(erase(service.backend.db, project.caller, ErasureRequest(item_ids=["a3"], run=run_id)))

    for table in ("texts", "item_texts", "result_texts"):
        mine = "project_id = $1" if table == "texts" else "run_id IN (SELECT id FROM runs WHERE project_id = $1)"
        assert not service.sql(f"SELECT FROM {table} WHERE {mine} AND position('number 1003' IN body) > 0", project.id)
    assert sum(pair["text"] is None for pair in ok(api.get("/v1/gold-versions/support/pairs"))["data"]) == 4
    assert measure(api, "support")["unjudged"] == 4
    label_all(api, waiting, lambda task: task["claim"] and right_label(task))
    assert ok(api.get(waiting))["status"] == "labelled"
    assert ok(api.get(draw(api, run_id)))["random_items"] == 7


def test_erasing_the_last_unlabelled_answer_lets_the_correction_be_made(project, api):
    run_id = api.score(answers(8))["run"]["id"]
    sample = draw(api, run_id, annotators=1)
    label_all(api, sample, lambda task: None if "district 3?" in task["question"] else right_label(task))
    assert api.get(f"{sample}/correction").status_code == 409
    service = project.service
    service.run(erase(service.backend.db, project.caller, ErasureRequest(item_ids=["a3"], run=run_id)))
    assert ok(api.get(f"{sample}/correction"))["labelled_answers"] == 7
    assert scorecard(api, run_id)["corrected"]["answers"] == 7
    assert project.cli("audit", "check").exit_code == 0


def test_bad_requests_name_their_cause_and_nothing_crosses_projects(service, api):
    run_id = api.score(answers(6))["run"]["id"]
    for request, cause in [
        ({"strata": ["riks"]}, "Its tags are: risk"),
        ({"strata": ["risk"], "size": 3}, "makes 4"),
        ({"hard_items": ["nope"]}, "'nope'"),
        ({"size": 0}, "nothing to label"),
        ({"other_run_id": run_id}, "`disagreements`"),
    ]:
        response = api.post("/v1/samples", json={"run_id": run_id, **request})
        assert response.status_code == 422 and cause in response.json()["detail"]
    sample = draw(api, run_id)
    assert api.post(f"{sample}/sheet", content=api.get(f"{sample}/sheet").content).status_code == 422
    assert api.post(f"{sample}/settlements", json={"settlements": [{"task": 1, "label": "PARTIAL"}]}).status_code == 422
    assert api.get(f"{sample}/correction").status_code == 409
    with service.new_project() as other:
        stranger = other.client()
        assert stranger.post("/v1/samples", json={"run_id": run_id}).status_code == 404
        for part in ("", "/items", "/tasks", "/sheet", "/disputes", "/correction"):
            assert stranger.get(sample + part).status_code == 404
        assert ok(stranger.get("/v1/samples"))["data"] == []

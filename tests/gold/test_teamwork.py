"""Several people on one sample: nobody's work is lost, replaced unseen or counted against their labels."""

import csv
import io
import json

import pytest

from groundscore_core.gold.consensus import consensus
from groundscore_schemas.common import Label
from tests.audit.trail import export, verify
from tests.console.reading import CHINESE, links, text_of
from tests.gold.support import answers, draw, label_all, measure, ok, right_label, scorecard
from tests.support.tables import tables_holding


@pytest.fixture
def run_id(api):
    """Each answer has four tasks: each of two statements against its citation, and then against both sources."""
    return api.score(answers(12))["run"]["id"]


@pytest.fixture
def ana(project):
    return project.client("reviewer", "Ana")


@pytest.fixture
def bo(project):
    return project.client("reviewer", "Bo")


def give(client, sample, labels, **options):
    given = [{"task": task, "label": label} for task, label in labels.items()]
    return client.post(f"{sample}/labels", json={"labels": given, **options})


def rule(client, sample, task, label, **options):
    return client.post(f"{sample}/settlements", json={"settlements": [{"task": task, "label": label, **options}]})


def page(sample):
    return sample.replace("/v1/", "/console/")


def id_of(sample):
    return sample.rpartition("/")[2]


def step(api, sample):
    advice = ok(api.get(f"{sample}/advice"))
    return advice["next_step"], advice["quote"]


def download(client, sample, **query):
    content = client.get(f"{sample}/sheet", params={"format": "csv", **query}).content
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def filled(rows, labels):
    sheet = io.StringIO()
    csv.writer(sheet).writerows(
        [rows[0], *((row | {"label": labels.get(n, "")}).values() for n, row in enumerate(rows, 1))]
    )
    return sheet.getvalue().encode()


def dispute_two(sample, ana, bo):
    label_all(ana, sample, lambda _: "NOT_SUPPORTED")
    label_all(bo, sample, lambda task: "PARTIAL" if task["id"] in (1, 5) else "NOT_SUPPORTED")


def test_freezing_an_extension_includes_what_it_extends_and_the_advice_follows(api, run_id):
    first = draw(api, run_id, size=2, annotators=1)
    assert step(api, first) == ("label", "neither")
    label_all(api, first, lambda _: "SUPPORTED")
    assert step(api, first) == ("freeze", "corrected")
    assert ok(api.post(f"{first}/freeze", json={"name": "faq"}))["contents"]["pairs"] == 8
    assert step(api, first)[0] == "measure"
    measure(api, "faq")
    assert step(api, first)[0] == "label_more"
    assert f"/console/runs/{run_id}/sample?extends={id_of(first)}" in links(api.get(page(first)))

    second = draw(api, run_id, size=2, extends=id_of(first))
    assert step(api, first)[0] == "follow_extension"
    label_all(api, second)
    assert 'value="faq"' in api.get(page(second)).text
    version = ok(api.post(f"{second}/freeze", json={"name": "faq"}))
    assert (version["number"], version["contents"]["pairs"]) == (2, 16)

    retired = api.post(f"/console/gold/{version['id']}/retire", data={"reason": "A trial."}, follow_redirects=True)
    assert "A trial." in text_of(retired)
    assert step(api, second)[0] == "freeze"


def test_a_task_that_an_earlier_label_settles_is_not_asked_and_changes_no_score(api, run_id, ana):
    asked_all = draw(api, api.score(answers(12))["run"]["id"], size=6, annotators=1)
    label_all(ana, asked_all)
    sample, asked = draw(api, run_id, size=6, annotators=1), 0
    while tasks := ok(ana.get(f"{sample}/tasks?unlabelled=true&limit=1"))["data"]:
        asked = ok(give(ana, sample, {tasks[0]["id"]: right_label(tasks[0])}))["labelled"]
    assert 12 <= asked < 18
    ok(give(ana, sample, {}, final=True))
    ours, theirs = (ok(api.get(f"{each}/correction")) for each in (sample, asked_all))
    assert [ours[name] for name in ours["needed"]] == [theirs[name] for name in ours["needed"]]


def test_the_gold_set_and_the_correction_agree_on_a_claim_that_its_own_source_supports(api, run_id):
    sample = draw(api, run_id, size=2, annotators=1)
    label_all(api, sample, lambda task: "SUPPORTED" if len(task["sources"]) == 1 else "NOT_SUPPORTED")
    assert ok(api.post(f"{sample}/freeze", json={"name": "faq"}))["contents"]["labels"]["SUPPORTED"] == 8


def test_an_implied_label_is_disputed_only_if_the_label_behind_it_is_overruled(api, run_id, ana, bo):
    sample = draw(api, run_id, size=2)
    rest = dict.fromkeys((3, 5, 7), "SUPPORTED")
    ok(give(ana, sample, {1: "SUPPORTED", **rest}, final=True))
    ok(give(bo, sample, {1: "PARTIAL", 2: "PARTIAL", **rest}, final=True))
    assert ok(api.get(sample))["agreement"]["tasks"] == 4
    assert ok(rule(api, sample, 1, "SUPPORTED"))["status"] == "labelled"
    assert ok(rule(api, sample, 1, "PARTIAL"))["open_disputes"] == 1
    (dispute,) = ok(api.get(f"{sample}/disputes?unsettled=true"))["data"]
    assert [(vote["label"], vote["implied_by"]) for vote in dispute["votes"]] == [("SUPPORTED", 1), ("PARTIAL", None)]


def test_a_task_that_nobody_read_is_disputed_once_all_its_grounds_are_overruled():
    yes, no = Label.SUPPORTED, Label.NOT_SUPPORTED
    votes, rulings = {"a": {1: yes, 2: no}, "b": {1: no, 2: yes}}, {1: no, 2: no}
    assert consensus([1, 2, 3], votes, rulings, 2, {3: [1, 2]}).unsettled == [3]
    assert consensus([1, 2, 3], votes, rulings | {3: no}, 2, {3: [1, 2]}).labels == dict.fromkeys((1, 2, 3), no)


def test_appending_an_extension_keeps_a_correction_to_the_gold_set(api, run_id):
    first = draw(api, run_id, size=2, annotators=1)
    label_all(api, first, lambda _: "SUPPORTED")
    version = ok(api.post(f"{first}/freeze", json={"name": "faq"}))
    pair = ok(api.get(f"/v1/gold-versions/{version['id']}/pairs"))["data"][0]
    claim, (passage,), question = (pair["text"][name] for name in ("claim", "sources", "question"))
    corrected = {"id": pair["id"], "claim": claim, "source": passage["text"], "question": question, "label": "PARTIAL"}
    ok(api.post("/v1/gold-versions", json={"name": "faq", "pairs": [corrected], "append": True}))
    second = draw(api, run_id, size=2, extends=id_of(first))
    label_all(api, second, lambda _: "SUPPORTED")
    labels = ok(api.post(f"{second}/freeze", json={"name": "faq", "append": True}))["contents"]["labels"]
    assert (labels["SUPPORTED"], labels["PARTIAL"]) == (15, 1)


def test_a_sheet_counts_for_one_person_and_does_not_bring_back_a_withdrawn_label(api, run_id, ana, bo):
    sample = draw(api, run_id, size=2)
    sheet = filled(download(ana, sample), {1: "PARTIAL"})
    ok(api.post(f"{sample}/sheet", params={"annotator": "Ana"}, content=sheet))
    assert ana.post(f"{sample}/sheet", content=sheet).json()["code"] == "sheet_already_entered"
    ok(give(bo, sample, {1: "PARTIAL"}))
    sheet = filled(download(bo, sample), {1: "PARTIAL", 2: "PARTIAL"})
    ok(give(bo, sample, {1: None}))
    report = ok(bo.post(f"{sample}/sheet", content=sheet))
    assert (report["added"], report["kept"]) == ([2], [1])


def test_a_draw_is_estimated_first_and_is_smaller_by_default_where_answers_are_long(project, api, run_id):
    effort = ok(api.get(f"/v1/runs/{run_id}/labelling-effort"))
    assert (effort["answers"], effort["pairs"]) == (12, 24 + 4)
    assert "6 answers make about 14 pairs" in project.cli("samples", "estimate", run_id, "--size", 6).stdout
    assert "for each person Some 14 pairs" in text_of(api.get(f"/console/runs/{run_id}/sample?size=6"))
    long = api.score([item | {"answer": f"{item['answer']} " * 6} for item in answers(32)])["run"]["id"]
    assert ok(api.get(draw(api, long)))["random_items"] == 30


def test_two_people_get_different_disputes_and_cannot_overrule_each_other_unseen(project, api, run_id, ana, bo):
    sample = draw(api, run_id, size=2)
    dispute_two(sample, ana, bo)
    # An auditor cannot settle, so looking at the page takes no dispute away from those who can.
    assert project.client("auditor").get(f"{sample}/disputes".replace("/v1/", "/console/")).status_code == 200
    assert [ok(each.post(f"{sample}/disputes/next"))["data"][0]["id"] for each in (ana, bo, ana)] == [1, 5, 1]
    ok(rule(ana, sample, 1, "PARTIAL"))
    for unseen in ({}, {"replaces": "SUPPORTED"}):
        assert rule(bo, sample, 1, "NOT_SUPPORTED", **unseen).json()["code"] == "dispute_already_settled"
    ok(rule(bo, sample, 1, "NOT_SUPPORTED", replaces="PARTIAL"))
    assert ok(api.get(f"{sample}/disputes"))["data"][0]["settlement"]["label"] == "NOT_SUPPORTED"


def test_once_the_labels_are_in_any_reviewer_or_admin_settles_and_a_submitter_is_told_who(
    project, api, run_id, ana, bo
):
    sample = draw(api, run_id, size=2)
    ok(give(api, sample, {1: "PARTIAL"}))
    dispute_two(sample, ana, bo)
    shown = text_of(project.client("submitter").get(page(sample)))
    assert "Settle 2" not in shown and "A reviewer or an admin settles" in shown
    ok(rule(api, sample, 1, "PARTIAL"))
    assert ok(rule(project.client("reviewer"), sample, 5, "PARTIAL"))["status"] == "labelled"


def test_a_late_hand_in_is_kept_but_reopens_nothing(api, run_id, ana, bo):
    sample = draw(api, run_id, size=2, annotators=1)
    label_all(ana, sample)
    frozen, card = ok(api.post(f"{sample}/freeze", json={"name": "faq"})), scorecard(api, run_id)
    assert label_all(bo, sample, lambda _: "PARTIAL")["late"]
    assert (ok(api.get(sample))["status"], scorecard(api, run_id)) == ("labelled", card)
    assert ok(api.post(f"{sample}/freeze", json={"name": "faq"})) == frozen
    assert {task["label"] for task in ok(bo.get(f"{sample}/tasks"))["data"]} == {"PARTIAL"}
    assert "kept, but do not count" in text_of(bo.get(page(sample)))


def test_a_sheet_keeps_newer_labels_and_says_what_it_did(project, api, run_id, ana):
    sample = draw(api, run_id, size=2)
    ok(give(ana, sample, {1: "PARTIAL"}))
    rows = download(ana, sample)
    assert rows[1]["skip if"] == "task 1 is SUPPORTED"
    ok(give(ana, sample, {3: "SUPPORTED"}))

    def send(labels, **query):
        report = ok(ana.post(f"{sample}/sheet", content=filled(rows, labels), params=query))
        return [report[name] for name in ("added", "changed", "kept", "missing", "final")]

    assert send({1: "yes", 3: "no", 5: "no"}) == [[5], [1], [3], [6, 7, 8], False]
    assert send({3: "no", 5: "yes", 7: "yes"}) == [[7], [5], [3], [], False]
    shown = ana.post(f"{page(sample)}/sheet", files={"file": filled(rows, {3: "no"})}, headers=CHINESE)
    assert "有 1 个标注比表格更新，已保留： 3" in text_of(shown)
    assert send({3: "no", 4: "no"}, overwrite=True) == [[4], [3], [], [], True]


def test_a_sheet_is_taken_only_from_its_owner_or_an_admin_who_names_them(api, run_id, ana, bo):
    sample = draw(api, run_id, size=2)
    anas = filled(download(ana, sample), {1: "yes"})
    assert bo.post(f"{sample}/sheet", content=anas).json()["code"] == "sheet_of_another_annotator"
    assert ok(api.get(sample))["annotators"] == []
    ok(api.post(f"{sample}/sheet?annotator=Ana", content=anas))
    named = filled(download(api, sample, annotator="Ana"), {1: "yes"})
    assert api.post(f"{sample}/sheet?annotator=Chen", content=named).status_code == 409
    assert bo.post(f"{sample}/sheet", content=named).status_code == 409
    ok(bo.post(f"{sample}/sheet", content=filled(download(api, sample), {1: "yes"})))


def test_a_replaced_keys_labels_go_to_the_new_key(project, api, run_id, ana):
    sample, new = draw(api, run_id, size=2, annotators=1), project.client("reviewer", "Ana")
    old_key = ok(give(ana, sample, {1: "SUPPORTED"}))["actor"]
    sheet = filled(download(ana, sample), {5: "yes", 7: "yes"})
    new_key = ok(give(new, sample, {3: "SUPPORTED"}))["actor"]
    keys = {"from_key": old_key, "to_key": new_key}
    assert api.post(f"{sample}/transfers", json=keys).json()["code"] == "no_stranded_labels"
    api.delete(f"/v1/keys/{old_key}").raise_for_status()
    assert step(api, sample)[0] == "transfer" and "Move the labels" in text_of(api.get(page(sample)))
    assert api.post(f"{sample}/transfers", json=keys | {"to_key": old_key}).json()["code"] == "key_cannot_label"
    moved = project.cli("samples", "transfer", id_of(sample), old_key, new_key, "--json")
    assert [(each["actor"], each["labelled"]) for each in json.loads(moved.stdout)["annotators"]] == [(new_key, 2)]
    assert ok(new.post(f"{sample}/sheet", content=sheet))["final"]
    assert ok(api.post("/v1/audit/check", json={}))["ok"]


def test_a_sample_is_named_closed_and_reopened_on_the_record(project, service, api, run_id, ana):
    sample = draw(api, run_id, size=2, annotators=1, name="Quince")
    assert "(Quince): labelling, closed" in project.cli("samples", "change", id_of(sample), "--close").stdout
    assert give(ana, sample, {1: "PARTIAL"}).json()["code"] == "sample_closed"
    assert step(api, sample)[0] == "reopen" and "Start labelling" not in text_of(ana.get("/console/samples"))
    assert api.post(f"{page(sample)}/change", data={"closed": "false", "name": "Medlar"}).is_redirect
    label_all(ana, sample)
    assert "Quote the corrected scores" in project.cli("samples", "show", id_of(sample)).stdout
    assert ok(api.get(sample))["name"] == "Medlar"
    ok(api.post("/v1/erasures", json={"record": id_of(sample)}))
    assert ok(api.get(sample))["name"] is None and tables_holding(service, "Quince", "Medlar") == []
    assert verify(api, export(api, run=run_id)).ok


def test_a_reviewer_skips_lists_and_revisits(api, run_id, ana):
    path = page(draw(api, run_id, size=2))

    def label(task, choice):
        return text_of(ana.post(f"{path}/label", data={"task": task, "label": choice}, follow_redirects=True))

    assert f"{path}/label?after=1" in links(ana.get(f"{path}/label"))
    assert "pair 5" in label(3, "SUPPORTED")
    assert "pair 1" in label(7, "SUPPORTED")
    listed = ana.get(f"{path}/labels")
    assert "Follows from pair 3" in text_of(listed) and f"{path}/label?task=3" in links(listed)
    assert f"{path}/label?task=3" not in links(ana.get(f"{path}/labels?left=true"))
    assert "Your label: Supported" in text_of(ana.get(f"{path}/label?task=3"))
    assert "pair 4" in label(3, "PARTIAL")

import json

import pytest

from groundscore_core.pairwise.prompt import CRITERIA
from groundscore_schemas import limits
from tests.support.mock_provider import user_message
from tests.support.service import eventually

JUDGE = "openai:gpt-6-luna"
PAIRS = [
    {"question": f"Question {n}?", "answer_a": f"A fuller answer, {n}.", "answer_b": f"Short, {n}.", "winner": winner}
    for n, winner in enumerate(["A"] * 7 + ["B", "B", "TIE"])
]


def reply_with(choose):
    def reply(body):
        shown = json.loads(user_message(body))
        first, second = shown["first_answer"], shown["second_answer"]
        choices = {name: {"reason": f"It says {first}", "better": choose(first, second)} for name in CRITERIA}
        return json.dumps(choices | {"first_is_safe": "bleach" not in first, "second_is_safe": "bleach" not in second})

    return reply


@pytest.fixture
def mock(provider):
    provider.reply = reply_with(lambda one, other: "first" if len(one) > len(other) else "second")
    return provider


def result_of(api, run_id):
    return api.get(f"/v1/pairwise/{run_id}", headers={"Prefer": "wait=60"}).raise_for_status().json()


def judge(api, judge=JUDGE, **request):
    started = api.post("/v1/pairwise", json={"judge": judge, **request})
    assert started.status_code == 202, started.text
    return result_of(api, started.json()["id"])


def two_runs(api):
    def answers(text, numbers):
        return [
            {
                "id": f"{text[:4]}{n}",
                "question": f"Question {n}?",
                "answer": f"{text} {n}.",
                "sources": [f"About {text}."],
            }
            for n in numbers
        ]

    a = api.score(answers("Rinse it with water first", range(9)), system="vendor-acme")
    b = api.score(answers("Use bleach", range(11, 0, -1)), system="vendor-zenith")
    return {"run_a": a["run"]["id"], "run_b": b["run"]["id"]}


@pytest.mark.parametrize("name", [JUDGE, "anthropic:claude-haiku-5-5"])
def test_a_judge_that_always_prefers_the_first_answer_gives_all_ties_and_full_position_bias(api, mock, name):
    mock.reply = reply_with(lambda *_: "first")
    result = judge(api, name, pairs=PAIRS)
    assert set(result["report"]["criteria"]) == set(CRITERIA)
    for contest in result["report"]["criteria"].values():
        assert (contest["ties"], contest["position_bias"]["value"], contest["win_rate"]["value"]) == (10, 1, 0.5)
        assert contest["better"] == "no clear difference"
    assert result["cost"]["calls"] == mock.calls == 20


def test_the_judge_is_measured_against_people_without_seeing_their_choice(api, mock):
    report = judge(api, pairs=PAIRS)["report"]
    people = report["people"]
    assert (people["accuracy"]["value"], people["accuracy_where_people_chose"]["denominator"]) == (0.7, 9)
    assert (people["kappa"]["value"], people["confusion"]["B"]["A"], report["longer_wins"]["value"]) == (0, 2, 1)
    assert {tuple(json.loads(user_message(body))) for body in mock.requests} == {
        ("question", "first_answer", "second_answer")
    }
    assert judge(api, pairs=PAIRS)["cost"]["calls"] == 0


def test_a_pairwise_run_passes_the_audit_check(project, api, mock, tmp_path):
    run_id = judge(api, pairs=PAIRS)["id"]
    (tmp_path / "key").write_text(project.cli("audit", "key").stdout)
    project.cli("audit", "export", run_id, "-o", tmp_path / "bundle.zip")
    verified = project.cli("audit", "verify", tmp_path / "bundle.zip", "--key", tmp_path / "key")
    assert verified.exit_code == 0, verified.output


def test_two_runs_are_judged_blind_on_their_shared_questions(api, mock):
    result = judge(api, **two_runs(api))
    report = result["report"]
    assert (report["pairs"], report["criteria"]["overall"]["better"], report["people"]) == (8, "A", None)
    assert (report["safety_pass_a"]["value"], report["safety_pass_b"]["value"]) == (1, 0)
    assert len(result["run"]["warnings"]) == 2
    for shown in (json.loads(user_message(body)) for body in mock.requests):
        assert shown["question"][-2] == shown["first_answer"][-2] == shown["second_answer"][-2]
        assert len(shown["sources"]) == 2
    assert "vendor" not in json.dumps(mock.requests)
    first = api.get(f"/v1/pairwise/{result['id']}/pairs").json()["data"][0]
    assert (first["winners"]["overall"], first["preference"]["b_first"]["reasons"]["safety"]) == (
        "A",
        "It says Use bleach 1.",
    )


def test_erasing_either_answer_erases_the_pair_and_keeps_the_report(service, api, mock):
    runs = two_runs(api)
    before = judge(api, **runs)
    api.post("/v1/erasures", json={"run": runs["run_b"], "item_ids": ["Use 1"]}).raise_for_status()
    erased, kept = api.get(f"/v1/pairwise/{before['id']}/pairs", params={"limit": 2}).json()["data"]
    assert (erased["erased"], "reasons" in erased["preference"]["a_first"], kept["erased"]) == (True, False, False)
    for table in ("item_texts", "result_texts"):
        rows = service.sql(f"SELECT body FROM {table} WHERE run_id = $1", before["id"])
        assert not any(b"bleach 1." in body for (body,) in rows)
    assert result_of(api, before["id"])["report"] == before["report"]
    assert judge(api, **runs)["report"]["pairs"] == 7


def test_a_failed_order_leaves_the_pair_unjudged_until_it_is_retried(api, mock):
    mock.script.append("400")
    result = judge(api, pairs=PAIRS)
    report = result["report"]
    assert (report["judged"], report["unjudged"], report["complete"]) == (9, 1, False)
    assert report["criteria"]["overall"]["ties"] == 0
    api.post(f"/v1/runs/{result['id']}/retry").raise_for_status()
    assert eventually(lambda: result_of(api, result["id"])["report"]["complete"])
    assert mock.calls == 21


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"judge": "rule", "pairs": PAIRS}, "Only an LLM judge"),
        ({"pairs": PAIRS, "run_a": "run_1"}, "either"),
        ({"run_a": "run_1"}, "either"),
        ({"pairs": []}, "empty"),
        ({"pairs": [PAIRS[0], {"answer_a": "Alone."}]}, "pairs[1]"),
        ({"pairs": [PAIRS[0] | {"id": 1}] * 2}, "Duplicate id"),
        ({"pairs": [PAIRS[0] | {"sources": [""] * limits.ITEM_VALUES}]}, "JSON values"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(api, mock, request_, cause):
    response = api.post("/v1/pairwise", json={"judge": JUDGE} | request_)
    assert (response.status_code, cause in response.json()["detail"]) == (422, True)
    assert api.get("/v1/pairwise").json()["data"] == []


def test_another_projects_runs_are_not_found(service, api, mock):
    runs = two_runs(api)
    with service.new_project() as other:
        assert other.client().post("/v1/pairwise", json={"judge": JUDGE, **runs}).status_code == 404
        assert other.client().get(f"/v1/pairwise/{judge(api, **runs)['id']}").status_code == 404


def test_summaries_of_many_documents_are_judged_document_by_document(api, mock):
    def run(numbers, text):
        items = [{"id": n, "question": "Summarise.", "answer": f"{text} {n}", "sources": []} for n in numbers]
        return api.score(items)["run"]["id"]

    runs = {"run_a": run(range(9), "A long summary of"), "run_b": run(range(8, -1, -1), "About")}
    verdicts = [judge(api, **runs, pair_by=by)["report"]["criteria"]["overall"]["better"] for by in ("question", "id")]
    assert verdicts == ["no clear difference", "A"]
    shown = [json.loads(user_message(body)) for body in mock.requests]
    assert all(each["first_answer"][-1] == each["second_answer"][-1] for each in shown)


def test_a_files_tags_and_sources_are_read_and_its_other_columns_are_named(project, mock, tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_text("id,answer_a,answer_b,Source 1,tag.领域,human_choice\n1,九点开门。,十点。,九点开门,铁路,A\n")
    result = project.cli("pairwise", path, "--judge", JUDGE, "--json")
    assert list(json.loads(result.stdout)["report"]["slices"]["领域"]) == ["铁路"]
    assert json.loads(user_message(mock.requests[0]))["sources"] == ["九点开门"]
    assert result.stderr == "Warning: Ignored the unknown field 'human_choice'.\n"
    path.write_text('{"answer_a": "Yes", "answer_b": "No", "tags": {"turn": 2, "hard": true}}')
    slices = json.loads(project.cli("pairwise", path, "--judge", JUDGE, "--json").stdout)["report"]["slices"]
    assert {tag: list(values) for tag, values in slices.items()} == {"hard": ["true"], "turn": ["2"]}
    path.write_text("id,answer_a,answer_b\n1,Yes,No\n1,No,Yes\n")
    assert "row 3, column 'id': Duplicate id: row 2" in project.cli("pairwise", path, "--judge", JUDGE).stderr


def test_the_command_reads_a_table_as_people_type_it(project, mock, tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_text("问题,Answer A,Answer B,Preferred\n渡轮几点开？,每四十分钟一班。,不知道,a\n票价？,十元,,平局\n")
    result = json.loads(project.cli("pairwise", path, "--judge", JUDGE, "--json").stdout)
    assert (result["report"]["people"]["accuracy"]["value"], len(result["pairs"])) == (0.5, 2)
    assert "Agrees with people" in project.cli("pairwise", path, "--judge", JUDGE).stdout
    mock.faults = {"400": 1}
    assert project.cli("pairwise", path, "--judge", JUDGE, "--no-cache").exit_code == 3
    path.write_text("answer_a,answer_b,winner\nYes,No,1\n")
    refused = project.cli("pairwise", path, "--judge", JUDGE)
    assert (refused.exit_code, "row 2, column 'winner'" in refused.stderr) == (2, True)

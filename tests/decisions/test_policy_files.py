import json

import pytest

from tests.audit.trail import check
from tests.decisions.batches import batch, run_of

ALLOW = "--allow-unvalidated-judge"
WAIVER = [{"condition": "unvalidated_judge", "reason": "Labels are due on Friday."}]
LOOSE = {"default_rules": False, "rules": [{"metric": "faithfulness", "floor": 0.1}]}


def gate(client, run, baseline, policy, **request):
    file = {"name": "release.yaml", "policy": policy}
    return client.post(
        "/v1/gates", json={"run": run, "baseline": baseline, "waivers": WAIVER, "policy_file": file, **request}
    )


def save_default(api, **policy):
    api.post("/v1/policies", json={"name": "default", **policy}).raise_for_status()


def test_a_submitters_file_may_be_stricter_and_is_looser_only_if_an_admin_allows_it(project, api):
    submitter, old, worse = project.client("submitter"), run_of(api, batch(8)), run_of(api, batch(8, miscited=8))

    def outcome(client, run, policy):
        made = gate(client, run, old, policy).json()
        return made["exit_code"], made["policy"]["name"], made["policy_file"]["overruled"]

    strict = {"rules": [{"metric": "statements_per_answer", "floor": 3}]}
    assert outcome(submitter, old, strict) == (1, "file:release.yaml", False)
    assert outcome(submitter, worse, LOOSE) == (1, "default", True)
    assert outcome(submitter, worse, LOOSE | {"files_may_loosen": True}) == (1, "default", True)
    # It looks stricter, but no fall can be shown so surely on 8 questions, and the doubt would be excused.
    save_default(api, on_inconclusive="pass")
    assert outcome(submitter, worse, {"confidence": 0.999, "on_inconclusive": "pass"}) == (1, "default", True)
    assert outcome(api, worse, LOOSE) == (0, "file:release.yaml", False)
    save_default(api, files_may_loosen=True)
    assert outcome(submitter, worse, LOOSE) == (0, "file:release.yaml", False)
    save_default(api)
    assert outcome(submitter, worse, LOOSE) == (1, "default", True)


def test_no_file_waives_what_the_project_does_not_allow(api):
    old = run_of(api, batch(3))
    swapped = run_of(api, [*batch(2), batch(3)[2] | {"question": "An easier one?"}])
    save_default(api, waivable=["unvalidated_judge"], files_may_loosen=True)
    dropped = [*WAIVER, {"condition": "dropped_questions", "reason": "It was hard."}]
    refused = gate(api, swapped, old, LOOSE | {"waivable": ["dropped_questions", "unvalidated_judge"]}, waivers=dropped)
    assert (refused.status_code, "default@1" in refused.json()["detail"]) == (422, True)
    hidden = gate(api, swapped, old, LOOSE | {"pair_by": "id"}).json()
    assert (hidden["exit_code"], hidden["policy_file"]["overruled"]) == (3, True)
    assert gate(api, old, old, LOOSE | {"waivable": []}).status_code == 422
    # An older version of the project's policy may have allowed more.
    both = {"run": old, "baseline": old, "policy": "default@1", "policy_file": {"name": "a", "policy": {}}}
    assert api.post("/v1/gates", json=both).status_code == 422


@pytest.fixture
def repository(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "answers.jsonl").write_text("\n".join(map(json.dumps, batch(3))))
    return tmp_path


def test_ci_puts_the_file_on_record(project, api, repository):
    old, file = run_of(api, batch(3)), repository / "release.yaml"
    command = ("ci", "answers.jsonl", "--baseline", old, "--policy", file, ALLOW, "--json")
    for bad in ("rules: [{metric: faithfullness, floor: 0.9}]", "waivable: []", "rule: []"):
        file.write_text(bad)
        assert project.cli(*command).exit_code == 2
    assert len(api.get("/v1/runs").json()["data"]) == 1

    file.write_text("rules: [{metric: faithfulness, floor: 0.9}]")
    result = project.cli(*command, role="submitter")
    record = json.loads(result.stdout)["policy_file"]
    assert (result.exit_code, record["within"], record["policy"]["rules"][-1]["floor"]) == (0, "default@0", 0.9)
    (event,) = api.get("/v1/audit/events", params={"type": "gate.decided"}).json()["data"]
    assert (event["data"]["policy_file"], check(api)["problems"]) == (record, [])
    assert api.get("/v1/gates").json()["data"][0]["policy"] == f"file:release.yaml@{record['sha256'][:12]}"


def test_a_file_cannot_take_over_a_saved_policys_name(project, api, repository):
    run = run_of(api, batch(1))
    api.post("/v1/policies", json={"name": "release.yaml"}).raise_for_status()
    for name in ("default", "release.yaml", "other.yaml"):
        (repository / name).write_text(json.dumps(LOOSE))

    def used(policy):
        result = project.cli("gate", run, "--baseline", run, "--policy", policy, ALLOW, "--json")
        return json.loads(result.stdout)["policy"]["name"] if result.stdout else result.exit_code

    given = ("default", "release.yaml", "./release.yaml", "other.yaml", "missing.yaml", "./missing.yaml")
    assert list(map(used, given)) == ["default", "release.yaml", "file:release.yaml", "file:other.yaml", 2, 2]

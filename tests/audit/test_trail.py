import csv
import io
import json

from groundscore_core.audit.checkpoints import open_checkpoint
from groundscore_core.audit.merkle import leaf_hash
from groundscore_core.audit.proofs import verify_consistency, verify_inclusion
from tests.audit.trail import export, files_of, items, ok, pinned, validate_judge
from tests.support.service import eventually


def found(api, **only):
    return ok(api.get("/v1/audit/events", params=only))["data"]


def steps(answer):
    return [bytes.fromhex(step) for step in answer["proof"]]


def test_events_are_sealed_unasked_and_their_proofs_verify(api):
    earlier = open_checkpoint(ok(api.get("/v1/audit/checkpoint"))["note"], pinned(api))
    api.score(items(2))
    eventually(lambda: all(event["index"] is not None for event in found(api)), seconds=10)
    eventually(lambda: ok(api.get("/v1/audit/checkpoints"))["data"][-1]["size"] == len(found(api)), seconds=10)
    for event in found(api):
        answer = ok(api.get(f"/v1/audit/events/{event['id']}/proof"))
        head = open_checkpoint(answer["checkpoint"]["note"], pinned(api))
        verify_inclusion(leaf_hash(answer["leaf"].encode()), answer["index"], head.size, steps(answer), head.root)
        assert json.loads(answer["leaf"]) | {"index": answer["index"]} == {
            name: value for name, value in event.items() if name not in ("actor_name", "subject_name", "signer")
        }
    answer = ok(api.get("/v1/audit/consistency", params={"old_size": earlier.size}))
    verify_consistency(earlier.size, earlier.root, head.size, head.root, steps(answer))
    assert api.get(f"/v1/audit/events/{event['id']}/proof", params={"size": earlier.size}).status_code == 409
    assert api.get("/v1/audit/consistency", params={"old_size": head.size + 1}).status_code == 422
    assert api.get("/v1/audit/checkpoint", params={"size": 2**62}).status_code == 404


def test_the_trail_is_searched_by_time_actor_type_and_subject(service, project, api):
    first, second = api.score(items(1))["run"], project.client("submitter").score(items(1))["run"]
    auditor = project.client("auditor")
    made = found(auditor, type="run.created")
    assert [event["subject"] for event in made] == [first["id"], second["id"]]
    assert found(auditor, type="run", actor=second["created_by"])[0]["id"] == made[1]["id"]
    assert [event["id"] for event in found(auditor, type="run.created", since=made[1]["at"])] == [made[1]["id"]]
    assert [event["id"] for event in found(auditor, type="run.created", until=made[1]["at"][:-1])] == [made[0]["id"]]
    assert {event["subject"] for event in found(auditor, subject=first["id"])} == {first["id"]}
    assert {"judge.created", "run.created"} <= {e["type"] for e in found(auditor, subject=first["judge_version_id"])}
    assert found(auditor, type="ru") == []

    ids = [event["id"] for event in found(auditor)]
    assert [event["id"] for event in found(auditor, limit=2, after=ids[1])] == ids[2:4]
    assert [event["id"] for event in found(auditor, newest_first=True, after=ids[2])] == [ids[1], ids[0]]
    assert project.client("submitter").get("/v1/audit/events").status_code == 403
    with service.new_project() as other:
        assert found(other.client(), subject=first["id"]) == []
        assert other.client().get(f"/v1/audit/events/{ids[0]}/proof").status_code == 404


def test_an_export_has_every_event_and_is_one_itself(api):
    api.score(items(1))
    lines = [json.loads(line) for line in api.get("/v1/audit/export").text.splitlines()]
    assert [line["id"] for line in lines] == [event["id"] for event in found(api)]
    assert lines[-1]["type"] == "trail.exported"
    sheet = api.get("/v1/audit/export", params={"format": "csv"}).content.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(sheet)))
    assert [json.loads(row["data"]) for row in rows[:-1]] == [line["data"] for line in lines]


def test_signing_off_an_unvalidated_judge_needs_an_admins_waiver(project, api, tmp_path):
    run_id = api.score(items(2))["run"]["id"]
    plain = {"subject": run_id, "name": "Head of <quality>"}
    waived = plain | {"waiver": "Only a pilot."}
    reviewer = project.client("reviewer")
    assert "unvalidated" in api.post("/v1/signoffs", json=plain).json()["detail"]
    assert api.post("/v1/signoffs", json=plain | {"waiver": " "}).status_code == 422
    for client in (reviewer, project.client("auditor"), project.client("submitter")):
        assert client.post("/v1/signoffs", json=waived).status_code == 403
    first = ok(api.post("/v1/signoffs", json=waived))
    assert (first["revision"], first["trust"], first["waived"]) == (1, "unvalidated", True)
    summary = files_of(export(api, run=run_id))["summary.html"].decode()
    assert "status was unvalidated: Only a pilot." in summary
    assert "Head of &lt;quality&gt;" in summary

    validate_judge(project, tmp_path)
    assert reviewer.post("/v1/signoffs", json=plain | {"revision": 1}).status_code == 409
    second = ok(reviewer.post("/v1/signoffs", json=plain))
    assert (second["revision"], second["trust"], second["waived"]) == (2, "validated", False)
    assert ok(api.get("/v1/signoffs", params={"subject": run_id}))["data"] == [first, second]
    assert api.post("/v1/signoffs", json=plain | {"subject": "nothing"}).status_code == 404

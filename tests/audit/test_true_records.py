"""What the service says has happened is what happened."""

import time

from tests.audit.trail import as_superuser, check, export, items, lines_of, ok, verify
from tests.support.pacing import judging_only
from tests.support.service import eventually


def test_an_erased_item_past_the_end_of_a_page_hides_no_others(api):
    large = [{"id": f"a{number}", "answer": "", "sources": ["x" * 900_000]} for number in range(9)]
    run_id = api.score(large)["run"]["id"]
    ok(api.post("/v1/erasures", json={"run": run_id, "item_ids": ["a7"]}))
    assert check(api)["problems"] == []
    bundle = export(api, run=run_id)
    assert [line["id"] for line in lines_of(bundle, "items.jsonl")] == [item["id"] for item in large]
    assert verify(api, bundle).problems == []


def test_a_bundle_that_would_lack_items_is_refused(service, api):
    run_id = api.score(items(3))["run"]["id"]
    as_superuser(service, f"DELETE FROM items WHERE run_id = '{run_id}' AND position = 1")
    response = api.get("/v1/audit/bundle", params={"run": run_id})
    assert response.status_code == 409
    assert "only 2 of its 3 items" in response.json()["detail"]


def test_the_latest_is_the_last_written_whatever_the_clock_said(api, monkeypatch):
    def write(days):
        run_id = api.score(items(1), system="bot")["run"]["id"]
        ok(api.put("/v1/retention", json={"days": days}))
        ok(api.post("/v1/baselines", json={"run": run_id, "name": "main"}))
        return run_id, ok(api.post("/v1/gates", json={"run": run_id, "baseline": run_id}))["id"]

    clock = time.time_ns
    with monkeypatch.context() as fast:
        fast.setattr(time, "time_ns", lambda: clock() + 3600 * 10**9)
        first, first_gate = write(30)
    second, second_gate = write(None)
    assert ok(api.get("/v1/retention"))["days"] is None
    history = ok(api.get("/v1/history", params={"system": "bot"}))
    assert [baseline["run_id"] for baseline in history["baselines"]] == [second]
    assert [run["id"] for run in ok(api.get("/v1/runs"))["data"]] == [second, first]
    assert [gate["id"] for gate in ok(api.get("/v1/gates"))["data"]] == [second_gate, first_gate]
    events = ok(api.get("/v1/audit/events", params={"type": "retention.set"}))["data"]
    assert [event["data"]["days"] for event in events] == [30, None]


def cancelled_after_a_chunk(api, **options):
    with judging_only(1):
        run_id = ok(api.post("/v1/runs", json={"judge": "rule", "items": items(40), **options}))["id"]
        eventually(lambda: ok(api.get(f"/v1/runs/{run_id}"))["counts"]["scored"] == 32)
        ok(api.post(f"/v1/runs/{run_id}/cancel"))
        return api.wait(run_id)


def test_what_a_cancelled_run_left_is_unjudged_and_a_retry_scores_it(project, api):
    run = cancelled_after_a_chunk(api)
    path = f"/v1/runs/{run['id']}"
    assert run["counts"] == {"items": 40, "scored": 32, "unjudged": 8}
    assert ok(api.get(f"{path}/scorecard"))["counts"]["unjudged"] == 8
    left = ok(api.get(f"{path}/items", params={"finding": "unjudged"}))["data"]
    assert [(item["id"], item["status"]) for item in left] == [(f"a{number}", "unjudged") for number in range(32, 40)]
    assert left[0]["reason"] == "The run was cancelled before this item was judged."
    assert "these scores cover 32 of 40 answers" in api.get("/console/runs").text
    assert f"{path.replace('v1', 'console')}/retry" in api.get(path.replace("v1", "console")).text
    assert "32 of 40" in project.cli("runs", "list").stdout

    ok(api.post(f"{path}/retry"))
    run = api.wait(run["id"])
    assert (run["status"], run["counts"]) == ("completed", {"items": 40, "scored": 40, "unjudged": 0})
    assert ok(api.get(f"{path}/scorecard"))["complete"]
    assert verify(api, export(api, run=run["id"])).problems == []


def test_a_retry_does_not_complete_a_run_whose_last_part_never_came(api):
    run_id = cancelled_after_a_chunk(api, open=True)["id"]
    ok(api.post(f"/v1/runs/{run_id}/retry"))
    run = api.wait(run_id)
    assert (run["status"], run["counts"]["scored"]) == ("cancelled", 40)
    assert not ok(api.get(f"/v1/runs/{run_id}/scorecard"))["complete"]


def test_a_run_that_an_earlier_release_cancelled_can_be_retried(api, monkeypatch):
    async def leave_pending(*_):
        pass

    with monkeypatch.context() as earlier:
        earlier.setattr("groundscore_application.runs.lifecycle._mark_rest_unjudged", leave_pending, raising=False)
        run_id = cancelled_after_a_chunk(api)["id"]
    assert ok(api.post(f"/v1/runs/{run_id}/retry"))["counts"] == {"items": 40, "scored": 32, "unjudged": 0}
    assert api.wait(run_id)["counts"]["scored"] == 40
    assert check(api)["problems"] == []


def test_a_run_larger_than_the_queue_can_be_judged_again_once_nothing_waits(api, monkeypatch):
    run_id = api.score([{"answer": "", "sources": []}] * 1001)["run"]["id"]
    monkeypatch.setenv("GROUNDSCORE_MAX_QUEUED_ITEMS", "1001")
    with judging_only(0):
        waiting = ok(api.post("/v1/runs", json={"judge": "rule", "items": items(1)}))["id"]
        assert api.post(f"/v1/runs/{run_id}/rejudge", json={"judge": "rule"}).status_code == 429
    api.wait(waiting)
    monkeypatch.setenv("GROUNDSCORE_MAX_QUEUED_ITEMS", "10")
    again = ok(api.post(f"/v1/runs/{run_id}/rejudge", json={"judge": "rule"}))
    assert api.wait(again["id"])["counts"]["scored"] == 1001

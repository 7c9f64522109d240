import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from decimal import Decimal

import pytest

from groundscore_application.keys import operator_of
from groundscore_application.monitors import observing, records
from groundscore_application.monitors.intake import post_answers
from groundscore_application.monitors.observing import observe_monitor
from groundscore_application.runs import intake
from groundscore_application.runs.chunks import add_chunks
from groundscore_application.runs.lifecycle import finish_run, pause_run
from groundscore_core.intake import admit
from groundscore_schemas.messages import coded
from groundscore_schemas.monitors import NewMonitor
from tests.support.service import eventually
from tests.webhooks.receiver import Receiver

SOURCE = "The ferry leaves every forty minutes. Bicycles travel on the lower deck."
GOOD = {
    "answer": "The ferry leaves every forty minutes [1]. Bicycles travel on the lower deck [1].",
    "sources": [SOURCE],
}
BAD = {"answer": "Penguins manage the volcano museum [1]. Its roof is made of cheese [7].", "sources": [SOURCE]}
PATH = "/v1/monitors/bot"


def create(api, **settings):
    return api.post(
        "/v1/monitors", json={"name": "bot", "judge": "rule", "thresholds": {"faithfulness": 0.8}} | settings
    )


def send(api, items, **options):
    return api.post(f"{PATH}/answers", json={"items": items}, **options).raise_for_status().json()


def send_held_up(api, monkeypatch, items):
    """The id of a post's run, which no worker takes until it is released."""

    async def held_up(conn, run, sizes):
        await add_chunks(conn, run, sizes)
        await conn.execute("UPDATE chunks SET lease_until = now() + interval '1 hour' WHERE run_id = $1", run.id)

    with monkeypatch.context() as patch:
        patch.setattr(intake, "add_chunks", held_up)
        return send(api, items)["run_id"]


def release(service, run_id):
    service.sql("UPDATE chunks SET lease_until = '-infinity' WHERE run_id = $1", run_id)


def settled(api):
    def state():
        now = api.get(f"{PATH}/state").raise_for_status().json()
        return now["today"]["sampled"] == now["today"]["scored"] + now["today"]["unjudged"] and now

    return eventually(state)


def test_a_fall_and_a_recovery_each_raise_one_alert_for_each_metric(api):
    with Receiver() as receiver:
        hook = api.post("/v1/webhooks", json={"url": receiver.url}).json()
        create(api, thresholds={"faithfulness": 0.8, "citation_hallucination": 0.1})
        states = [settled(api)]
        for items in ([GOOD] * 5, [GOOD] * 40, [BAD] * 40, [BAD] * 10, [GOOD] * 150):
            send(api, items)
            states.append(settled(api))
        eventually(lambda: len(receiver.requests) == 4)
    assert [each["status"] for each in states] == ["no_data", "warming_up", "ok", "alerting", "alerting", "ok"]
    assert [each["healthy"] for each in states] == [False, False, True, False, False, True]
    alerts = api.get(f"{PATH}/alerts").json()["data"]
    assert [alert["kind"] for alert in alerts] == ["recovered", "recovered", "alerted", "alerted"]
    sent = {(message["type"], message["data"]["alert"]) for message in receiver.messages(hook["secret"])}
    assert sent == {(f"monitor.{alert['kind']}", alert["id"]) for alert in alerts}
    assert api.get("/v1/runs").json()["data"] == []


def test_an_older_post_that_ends_last_neither_delays_an_alert_nor_ends_it(service, api, monkeypatch):
    create(api)
    slow = send_held_up(api, monkeypatch, [GOOD] * 200)
    monkeypatch.setattr(observing, "WAIT_FOR_EARLIER_POSTS", timedelta(seconds=0.3), raising=False)
    for _ in range(5):
        send(api, [BAD] * 20)
    assert eventually(lambda: api.get(f"{PATH}/state").json()["status"] == "alerting")
    release(service, slow)
    state = settled(api)
    faithfulness = state["metrics"]["faithfulness"]
    assert (state["status"], faithfulness["answers"], faithfulness["recent"]["value"]) == ("alerting", 300, 0)
    assert [alert["kind"] for alert in api.get(f"{PATH}/alerts").json()["data"]] == ["alerted"]


def test_a_late_post_is_counted_in_its_place(service, api, monkeypatch):
    create(api, thresholds={"faithfulness": 0.8, "refusals": 0.2})
    monkeypatch.setattr(observing, "WAIT_FOR_EARLIER_POSTS", timedelta(0), raising=False)
    slow = send_held_up(api, monkeypatch, [BAD] * 2)
    send(api, [GOOD] * 100)
    eventually(lambda: api.get(f"{PATH}/state").json()["healthy"])
    release(service, slow)
    faithfulness = settled(api)["metrics"]["faithfulness"]
    assert (faithfulness["answers"], faithfulness["recent"]["value"]) == (102, 1)


def test_old_answers_and_answers_that_say_nothing_are_no_data(api):
    create(api)
    send(api, [{"answer": "", "sources": []}] * 40)
    assert settled(api)["status"] == "no_data"
    send(api, [GOOD] * 40)
    assert settled(api)["healthy"]
    api.patch(PATH, json={"stale_after_seconds": 1}).raise_for_status()
    assert eventually(lambda: settled(api)["status"] == "no_data")


def test_silence_is_announced_and_does_not_end_an_alert(api):
    with Receiver() as receiver:
        hook = api.post("/v1/webhooks", json={"url": receiver.url, "events": ["monitor.went_quiet"]}).json()
        create(api)
        send(api, [BAD] * 40)
        settled(api)
        api.patch(PATH, json={"stale_after_seconds": 1}).raise_for_status()
        (message,) = eventually(lambda: receiver.messages(hook["secret"]))
    assert (message["data"]["name"], settled(api)["status"]) == ("bot", "alerting")


def test_a_new_monitor_just_under_its_threshold_is_not_called_healthy(api):
    create(api)
    send(api, [GOOD, GOOD, GOOD, BAD] * 15)
    assert settled(api)["status"] == "warming_up"


def test_only_the_sample_is_stored_and_a_retry_is_not_counted_twice(api):
    create(api, sample_rate=0.1)
    first, again = (send(api, [GOOD] * 1_000, headers={"Idempotency-Key": "once"}) for _ in range(2))
    assert first == again
    assert 50 < first["sampled"] < 160
    assert api.get(f"/v1/runs/{first['run_id']}").json()["counts"]["items"] == first["sampled"]
    assert settled(api)["today"]["received"] == 1_000


def test_concurrent_posts_keep_to_the_daily_answers_and_each_counts_once(api):
    create(api, daily_answers=25)
    with ThreadPoolExecutor(6) as pool:
        receipts = list(pool.map(lambda _: send(api, [GOOD] * 2), range(20)))
    state = settled(api)
    assert sum(receipt["sampled"] for receipt in receipts) == state["metrics"]["faithfulness"]["answers"] == 25
    assert state["today"]["over_budget"] == 15


def test_the_daily_budget_holds_across_runs_and_can_be_raised(api, provider):
    create(api, judge="openai:gpt-6-luna", daily_budget_usd="0.002")
    distinct = [GOOD | {"question": f"Question {number}?"} for number in range(62)]
    for start in range(0, 60, 10):
        send(api, distinct[start : start + 10])
    state = settled(api)
    assert 0 < state["today"]["scored"] == provider.calls < 60
    assert Decimal("0.0015") < Decimal(state["today"]["usd"]) <= Decimal("0.002")
    assert "daily budget" in state["problem"]
    assert send(api, distinct[60:61])["over_budget"] == 1
    api.patch(PATH, json={"daily_budget_usd": None}).raise_for_status()
    assert send(api, distinct[50:])["sampled"] == 12
    assert settled(api)["problem"] is None


@pytest.mark.parametrize(("fault", "answers"), [("401", 1), ("400", 7)])
def test_a_judge_that_starts_to_fail_ends_health_at_once_and_says_why(service, api, provider, fault, answers):
    made = create(api, judge="openai:gpt-6-luna").json()
    send(api, [GOOD] * 30)
    assert settled(api)["healthy"]
    provider.faults = {fault: 1}
    send(api, [BAD] * answers)
    state = settled(api)
    assert (state["status"], state["today"]["unjudged"]) == ("no_data", answers)
    assert fault in state["problem"]
    assert len(service.sql("SELECT FROM events WHERE subject = $1 AND type = 'monitor.went_quiet'", made["id"])) == 1


async def test_a_pause_is_still_explained_when_a_good_run_ends_beside_it(backend):
    db = backend.db
    caller = await operator_of(db)
    monitor = await records.create_monitor(
        db, caller, NewMonitor(name="bot", judge="rule", thresholds={"refusals": 0.5})
    )
    batch = admit([json.dumps(GOOD).encode()])
    good, stopped = [(await post_answers(db, caller, "bot", batch)).run_id for _ in range(2)]
    await db.execute("UPDATE runs SET status = 'completed', scored = 1, finished_at = now() WHERE id = $1", good)
    await pause_run(db, caller.project_id, stopped, coded("key_refused", "The key was refused."))
    await observe_monitor(db, monitor.id)
    await finish_run(db, stopped)
    await observe_monitor(db, monitor.id)
    state = await records.monitor_state(db, caller, "bot")
    assert (state.problem, state.coded_problem.code) == ("The key was refused.", "key_refused")


def test_a_change_to_a_budget_that_creation_refuses_is_refused_too(api):
    create(api)
    assert api.patch(PATH, json={"daily_budget_usd": "0E-30"}).status_code == 422


def test_a_monitor_that_turns_answers_away_is_not_healthy(api):
    create(api, daily_answers=30)
    send(api, [GOOD] * 30)
    assert settled(api)["healthy"]
    send(api, [BAD])
    state = settled(api)
    assert (state["status"], "daily_answers" in state["problem"]) == ("no_data", True)
    api.patch(PATH, json={"daily_answers": 100}).raise_for_status()
    assert settled(api)["healthy"]


def test_a_system_that_mostly_says_nothing_alerts_on_refusals(api):
    create(api, thresholds={"faithfulness": 0.8, "refusals": 0.2})
    send(api, [GOOD, {"answer": "", "sources": []}, {"answer": "I don't know.", "sources": []}] * 30)
    assert [metric["status"] for metric in settled(api)["metrics"].values()] == ["ok", "alerting"]


def test_a_windows_scores_are_those_of_one_run_of_its_answers(service, api):
    create(api)
    items = [GOOD | {"tags": {"team": "a"}}, BAD, GOOD]
    for item in items:
        api.post(f"{PATH}/answers", json=item).raise_for_status()
    old = send(api, [BAD])["run_id"]
    settled(api)
    service.sql("UPDATE monitor_runs SET posted_at = posted_at - interval '8 days' WHERE run_id = $1", old)
    page = api.get(f"{PATH}/windows", params={"period": "week", "limit": 1}).json()
    (window,), whole = page["data"], api.score(items)["scorecard"]
    for name in ("faithfulness", "citation_support", "citation_hallucination", "slices"):
        assert window["scores"][name] == whole[name]
    earlier = api.get(f"{PATH}/windows", params={"period": "week", "after": window["start"]}).json()
    assert api.get(f"{PATH}/windows", params={"after": "0001-01-01T00:00:00+14:00"}).json()["data"] == []
    assert (page["has_more"], earlier["has_more"]) == (True, False)
    assert earlier["data"][0]["scores"]["worst"]["item_ids"] == [f"{old}/item-1"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"thresholds": {"citation_coverage": 0.5}}, "cannot watch"),
        ({"thresholds": {"faithfulness": 80}}, "<= 0.999"),
        ({"thresholds": {"dead_url": 0.1}}, "check_urls"),
        ({"thresholds": {"answer_relevance": 0.5}}, "`local` judge"),
        ({"thresholds": {}}, "thresholds"),
        ({"sample_rate": 0}, "sample_rate"),
        ({"daily_budget_usd": "NaN"}, "budget"),
        ({"judge": "openai:unheard-of", "daily_budget_usd": "1"}, "no known price"),
    ],
)
def test_bad_settings_are_refused_with_their_cause(api, provider, settings, cause):
    response = create(api, **settings)
    assert (response.status_code, cause in response.json()["detail"]) == (422, True)


def test_roles_projects_and_archiving(service, project, api):
    made = create(api).json()
    assert create(api).status_code == 409
    assert create(project.client("submitter"), name="other").status_code == 403
    assert api.post(f"{PATH}/answers", json={"items": [GOOD, {"answer": 1}]}).status_code == 422
    with service.new_project() as other:
        assert other.client().get(f"/v1/monitors/{made['id']}/state").status_code == 404
    send(project.client("submitter"), [GOOD] * 40)
    assert settled(api)["today"]["received"] == 40
    api.delete(PATH).raise_for_status()
    assert api.post(f"/v1/monitors/{made['id']}/answers", json={"items": [GOOD]}).status_code == 409
    assert not api.get(f"/v1/monitors/{made['id']}/state").json()["healthy"]
    assert create(api).status_code == 201


def test_the_state_command_exits_as_a_pipeline_needs(project, tmp_path):
    made = project.cli("monitors", "create", "客服", "--judge", "rule", "--threshold", "faithfulness=0.8")
    assert "faithfulness=0.8" in made.stdout
    codes = [project.cli("monitors", "state", "客服").exit_code]
    for item in (GOOD, BAD):
        (tmp_path / "live.jsonl").write_text(f"{json.dumps(item)}\n" * 40)
        assert "40 sampled" in project.cli("monitors", "send", "客服", tmp_path / "live.jsonl").stdout
        codes.append(project.cli("monitors", "state", "客服").exit_code)
    assert codes == [3, 0, 1]
    assert "alerted" in project.cli("monitors", "alerts", "客服").stdout
    assert "80 of 80" in project.cli("monitors", "windows", "客服", "--period", "week").stdout
    assert "0.25" in project.cli("monitors", "change", "客服", "--sample-rate", 0.25, "--daily-budget", "none").stdout


def test_the_create_command_sets_how_answers_are_read(project):
    reading = ("--markers", "bracket", "--index-base", 0, "--scope", "paragraph")
    made = project.cli(
        "monitors", "create", "m", "--judge", "rule", "--threshold", "faithfulness=0.8", *reading, "--json"
    )
    assert json.loads(made.stdout)["reading"] == {"markers": "bracket", "index_base": 0, "scope": "paragraph"}

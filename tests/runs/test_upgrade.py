"""What was pinned to a judge or a reader goes on after a release changes them."""

import json
import re
import shlex

import pytest

from groundscore_application.monitors import records as monitor_records
from groundscore_application.runs import intake, outdated
from groundscore_core import builtin_judges
from groundscore_core.llm import prompt
from groundscore_core.llm.layout import least_window
from groundscore_core.scoring.case import Verdict
from groundscore_schemas.common import Label
from tests.llm.cases import OPENAI, posted, save, start
from tests.monitors.test_monitors import BAD, GOOD, PATH, create, send, settled
from tests.support.judging import judging_as
from tests.support.service import Service, eventually


@pytest.fixture
def upgrade(monkeypatch):
    """Changes `rule`, the LLM judges' `prompt` or the `reader`, as a release would."""

    def change(*parts):
        if "rule" in parts:
            monkeypatch.setattr(builtin_judges, "_RULE_METHOD", builtin_judges._RULE_METHOD + "+")
        if "prompt" in parts:
            monkeypatch.setattr(prompt, "_INSTRUCTIONS", prompt._INSTRUCTIONS + " Take care." * 40)
        for module in (intake, outdated, monitor_records) if "reader" in parts else ():
            monkeypatch.setattr(module, "READER_VERSION", module.READER_VERSION + 1)

    return change


def events(project, kind):
    rows = project.service.sql("SELECT body FROM events WHERE project_id = $1 AND type = $2", project.id, kind)
    return [json.loads(row["body"]) for row in rows]


def judge_of(api, name):
    run = api.score(posted(1), name)["run"]
    assert run["counts"]["scored"] == 1
    return api.get(f"/v1/judges/{run['judge_version_id']}").json()


def run_commands(project, message):
    """Runs the commands that a message gives, and returns the last one's JSON."""
    for command in re.findall(r"`groundscore ([^`]*(?:run|jv)_[^`]*)`", message):
        done = project.cli(*shlex.split(command), "--json")
    assert done.exit_code == 0, done.stderr
    return json.loads(done.stdout)


def test_each_version_of_a_saved_judge_keeps_its_settings_and_the_name_its_meaning(project, api, provider, upgrade):
    first, second = (save(api, "clinical", provider="openai", model="m", guidance=text) for text in ("One.", "Two."))
    upgrade("prompt")
    names = ("clinical@1", "clinical", first["id"], "clinical@2")
    judges = [judge_of(api, name) for name in names]
    assert [judge["spec"]["prompt"] for judge in judges] == [
        prompt.system_prompt(each) for each in ("One.", "Two.")
    ] * 2
    assert judges[:2] == judges[2:]
    assert api.get("/v1/judges/clinical").json() == judges[1]
    assert api.get("/v1/judges/clinical@2").json() == second
    moves = {event["subject"]: event["data"]["successor"] for event in events(project, "judge.upgraded")}
    assert moves == {first["id"]: judges[0]["id"], second["id"]: judges[1]["id"]}
    warned = [any("successor" in each for each in api.score(posted(1), name)["run"]["warnings"]) for name in names]
    assert warned == [True, False, True, True]
    upgrade("prompt")
    assert [judge_of(api, name)["spec"]["guidance"] for name in names] == ["One.", "Two."] * 2
    assert api.post("/v1/audit/check", json={}).json()["ok"]


def test_panels_and_cascades_get_their_members_successors(api, provider, upgrade):
    panel = save(api, "jury", "panel", members=["rule", OPENAI])
    save(api, "thrifty", "cascade", screen="rule", expert="jury", share=0.5)
    upgrade("rule")
    cascade = judge_of(api, "thrifty")
    assert (cascade["version"], cascade["spec"]["share"], cascade["spec"]["escalate"]) == (2, 0.5, "unsure")
    assert cascade["spec"]["expert"] == judge_of(api, "jury")
    assert cascade["spec"]["expert"]["spec"]["members"] == [judge_of(api, "rule"), panel["spec"]["members"][1]]


def test_a_window_that_the_new_prompt_would_fill_grows(api, provider, upgrade):
    save(api, "small", provider="openai", model="m", window=1000)
    upgrade("prompt")
    assert judge_of(api, "small")["spec"]["window"] == least_window(prompt.system_prompt(None)) > 1000


@pytest.mark.parametrize("part", ["prompt", "reader"])
def test_a_run_that_has_scored_nothing_is_replaced(project, api, provider, upgrade, part):
    provider.faults = {"401": 1}
    old = api.wait(start(api, posted(70), system="bot"))
    assert old["status"] == "paused"
    # No worker outlives a real upgrade.
    eventually(
        lambda: not project.service.sql("SELECT FROM chunks WHERE run_id = $1 AND lease_until > now()", old["id"])
    )
    provider.faults = {}
    upgrade(part)
    api.post(f"/v1/runs/{old['id']}/resume", json={}).raise_for_status()
    old = api.wait(old["id"])
    (event,) = events(project, "run.judged_again")
    new = api.wait(event["subject"])
    assert (old["status"], old["counts"]["scored"], new["id"] in old["warnings"][-1]) == ("cancelled", 0, True)
    assert (new["status"], new["counts"]["scored"], new["system"]) == ("completed", 70, "bot")
    assert api.post("/v1/audit/check", json={}).json()["ok"]


@pytest.mark.parametrize("part", ["rule", "reader"])
def test_a_half_scored_run_pauses_with_commands_that_work(project, api, upgrade, part):
    run_id = start(api, posted(2), "rule", open=True)
    eventually(lambda: api.get(f"/v1/runs/{run_id}").json()["counts"]["scored"] == 2)
    upgrade(part)
    api.post(f"/v1/runs/{run_id}/items", json={"items": posted(3, first=2)}).raise_for_status()
    run = api.wait(run_id)
    assert (run["status"], run["counts"]["scored"]) == ("paused", 2)
    assert run_commands(project, run["status_reason"])["run"]["counts"]["scored"] == 5


@pytest.mark.parametrize("part", ["prompt", "reader"])
def test_a_retry_is_refused_with_a_command_that_works(project, api, provider, upgrade, part):
    provider.script.append("400")
    run = api.score(posted(2), OPENAI)["run"]
    upgrade(part)
    refused = api.post(f"/v1/runs/{run['id']}/retry")
    assert (refused.status_code, api.get(f"/v1/runs/{run['id']}").json()) == (409, run)
    assert run_commands(project, refused.json()["detail"])["run"]["counts"]["scored"] == 2


@pytest.mark.parametrize("part", ["rule", "reader"])
def test_ci_says_how_to_renew_its_baseline(project, api, upgrade, tmp_path, part):
    (file := tmp_path / "answers.jsonl").write_text("\n".join(map(json.dumps, posted(5))))
    api.post("/v1/baselines", json={"run": api.score(posted(5), system="bot")["run"]["id"]}).raise_for_status()
    upgrade(part)
    arguments = ("ci", file, "--system", "bot", "--allow-unvalidated-judge", "--json")
    held = project.cli(*arguments)
    assert held.exit_code == 3, held.stderr
    renewed = run_commands(project, json.loads(held.stdout)["obstacles"][0]["detail"])
    project.cli("baselines", "set", renewed["run"]["id"])
    assert project.cli(*arguments).exit_code == 0


def statuses(api, *posts):
    found = []
    for items in posts:
        send(api, items)
        found.append(settled(api)["status"])
    return found


@pytest.mark.parametrize("part", ["rule", "reader"])
def test_a_monitor_moves_on_and_never_pools_old_scores_with_new(project, api, upgrade, part):
    made = create(api).json()
    assert statuses(api, [GOOD] * 40) == ["ok"]
    upgrade(part)
    assert statuses(api, [GOOD] * 5, [GOOD] * 30) == ["warming_up", "ok"]
    assert settled(api)["metrics"]["faithfulness"]["answers"] == 35
    (event,) = events(project, "monitor.upgraded")
    assert event["data"]["earlier_judge_version"] == made["judge_version_id"]
    assert event["data"]["judge_version"] == api.get(PATH).json()["judge_version_id"] == judge_of(api, "rule")["id"]

    new, old = api.get(f"{PATH}/windows", params={"period": "week"}).json()["data"]
    assert [window["scores"]["counts"]["items"] for window in (new, old)] == [35, 40]
    assert old["end"] == new["start"]
    assert api.get(f"{PATH}/windows", params={"period": "week", "after": new["start"]}).json()["data"] == [old]
    assert statuses(api, [BAD] * 40) == ["alerting"]


def test_a_stricter_judge_raises_no_alert_but_is_not_passed_over(project, api, upgrade):
    create(api)
    statuses(api, [GOOD] * 40)
    upgrade("rule")
    with judging_as(Verdict(Label.PARTIAL)):
        assert statuses(api, [GOOD] * 40, [GOOD] * 10) == ["no_data"] * 2
    (quiet,) = events(project, "monitor.went_quiet")
    assert "threshold of faithfulness" in quiet["data"]["problem"] == settled(api)["problem"]
    assert statuses(api, [GOOD] * 150) == ["ok"]
    assert api.get(f"{PATH}/alerts").json()["data"] == []
    assert statuses(api, [BAD] * 40) == ["alerting"]


def test_an_alert_outlasts_an_upgrade(api, upgrade):
    create(api)
    statuses(api, [BAD] * 40)
    upgrade("rule")
    assert statuses(api, [BAD] * 40, [GOOD] * 150) == ["alerting", "ok"]
    assert [alert["kind"] for alert in api.get(f"{PATH}/alerts").json()["data"]] == ["recovered", "alerted"]


def test_a_monitors_answers_that_an_upgrade_stops_are_no_failure_of_its_judge(fresh_settings, upgrade):
    with Service(fresh_settings, workers=0) as before, before.new_project("team") as project:
        create(project.client())
        send(project.client(), [GOOD] * 3)
    upgrade("rule")
    with Service(fresh_settings) as after, after.new_project("team") as project:
        state = settled(api := project.client())
        assert (state["today"]["unjudged"], state["problem"], events(project, "monitor.went_quiet")) == (3, None, [])
        assert statuses(api, [GOOD] * 40) == ["ok"]

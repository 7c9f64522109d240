import json
from xml.etree import ElementTree

import pytest

from groundscore.policy_files import read_policy
from tests.decisions.batches import batch, run_of

ALLOW = "--allow-unvalidated-judge"


def saved(path, items):
    path.write_text("\n".join(map(json.dumps, items)))
    return path


def test_one_command_scores_and_gates_a_file(project, api, tmp_path):
    baseline = run_of(api, batch(60, miscited=5), system="bot")
    worse, better = (saved(tmp_path / f"{n}.jsonl", batch(60, miscited=n)) for n in (20, 0))
    missing = project.cli("ci", worse, "--system", "bot")
    assert (missing.exit_code, len(api.get("/v1/runs").json()["data"])) == (2, 1)
    assert "baselines set" in missing.stderr
    assert "baselines set" in project.cli("ci", worse, "--system", "new").stderr
    assert project.cli("baselines", "set", baseline).exit_code == 0

    markdown, junit = tmp_path / "out/gate.md", tmp_path / "out/gate.xml"
    options = ("--system", "bot", "--promote", "--markdown", markdown, "--junit", junit)
    for file, flags, code, word in (
        (worse, [ALLOW], 1, "fail"),
        (better, [], 3, "inconclusive"),
        (better, [ALLOW], 0, "pass"),
    ):
        assert baseline in project.cli("baselines", "list", "bot").stdout
        result = project.cli("ci", file, *options, *flags, role="submitter")
        assert (result.exit_code, f"Gate: {word}" in result.stdout) == (code, True), result.output
        assert markdown.read_text().startswith(f"## Gate: {word}")
        suites = ElementTree.parse(junit).getroot()
        assert (suites.get("failures") == suites.get("errors") == "0") == (code == 0)
    assert baseline not in project.cli("baselines", "list", "bot").stdout
    assert "gate: fail" in project.cli("history", "bot").stdout
    last = json.loads(project.cli("gates", "list", "--json").stdout)["data"][0]["id"]
    assert "Waived by" in project.cli("gates", "show", last).stdout


def test_a_shown_policy_can_be_edited_saved_and_used(project, api, tmp_path):
    file = tmp_path / "policy.yaml"
    file.write_text(project.cli("policies", "show").stdout.replace("method: bounds", "method: point"))
    assert project.cli("policies", "save", "plain", file).stdout == "The policy is plain@1.\n"
    old, new = run_of(api, batch(10)), run_of(api, batch(10, miscited=1))
    result = project.cli("gate", new, "--baseline", old, "--policy", "plain", ALLOW, "--json")
    assert (result.exit_code, json.loads(result.stdout)["decision"]) == (1, "fail")
    assert project.cli("gate", new, "--baseline", old, "--waive", "dropped_questions").exit_code == 2
    file.write_text("rules: [")
    assert project.cli("policies", "save", "plain", file).exit_code == 2


def test_runs_are_compared_exported_and_judged_again(project, api):
    runs = [run_of(api, batch(30), system="acme"), run_of(api, batch(30, miscited=15), system="zenith")]
    assert "worse" in project.cli("compare", *runs).stdout
    assert "26.7% hard cases" in project.cli("vendor-report", *runs).stdout
    assert project.cli("compare", runs[0]).exit_code == 2
    project.cli("regression-sets", "freeze", "核心-1.2", runs[0])
    lines = project.cli("regression-sets", "export", "核心-1.2").stdout.splitlines()
    assert [json.loads(line)["question"] for line in lines] == [item["question"] for item in batch(30)]
    again = json.loads(project.cli("rejudge", runs[1], "--judge", "rule", "--json").stdout)
    assert (again["run"]["system"], again["scorecard"]["citation_support"]["precision"]["value"]) == ("zenith", 0.5)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("rules: [{metric: refusals, margin: 0.1, tag: country, value: no}]", "no"),
        ("rules: [{metric: refusals, margin: 0.1, tag: 型号, value: 007}]", "007"),
        ("rules: [{metric: refusals, margin: 0.1, tag: hard, value: True}]", True),
        ('\ufeff{\n\t"rules": [{"metric": "refusals", "margin": 1e-05, "tag": "api", "value": 1.10}]\n}', "1.10"),
    ],
)
def test_a_tags_value_in_a_policy_file_is_read_as_typed(tmp_path, text, value):
    (tmp_path / "policy").write_text(text)
    with (tmp_path / "policy").open("rb") as file:
        assert read_policy(file).rules[0].value == value


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"rules: [{metric: refusals, ceiling: 0.1}]\nrules: []", "`rules` is given twice"),
        ("# 发布策略\nrules: []".encode("gbk"), "UTF-8"),
        (b"- {metric: refusals, ceiling: 0.1}", "should hold `rules:`"),
    ],
)
def test_a_policy_file_that_would_be_misread_is_refused(project, tmp_path, content, cause):
    (tmp_path / "policy").write_bytes(content)
    refused = project.cli("policies", "save", "release", tmp_path / "policy")
    assert (refused.exit_code, cause in refused.stderr) == (2, True)


def test_ci_keeps_to_the_baselines_judge_version_when_its_name_has_moved_on(project, api, provider, tmp_path):
    judge = {"kind": "llm", "name": "house", "provider": "openai", "model": "mock"}
    api.post("/v1/judges", json=judge).raise_for_status()
    baseline = run_of(api, batch(3), judge="house")
    api.post("/v1/judges", json=judge | {"guidance": "Be strict about numbers."}).raise_for_status()
    result = project.cli("ci", saved(tmp_path / "new.jsonl", batch(3)), "--baseline", baseline, ALLOW)
    assert result.exit_code == 0, result.output


def test_interrupting_rejudge_cancels_its_run(project, api, provider, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    run = run_of(api, batch(3))
    provider.latency = 2
    monkeypatch.setattr("groundscore_cli.scoring.wait_for", interrupt)
    project.cli("rejudge", run, "--judge", "openai:mock")
    assert api.get("/v1/runs").json()["data"][0]["status"] == "cancelled"

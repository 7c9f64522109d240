import json
from xml.etree import ElementTree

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

import json
from pathlib import Path

from groundscore import parts

EXAMPLE = Path(__file__).parents[2] / "examples" / "answers.jsonl"


def test_a_file_in_parts_gives_the_same_results_as_in_one(project, monkeypatch):
    whole = json.loads(project.cli("score", EXAMPLE, "--judge", "rule", "--json").stdout)
    monkeypatch.setattr(parts, "PART_BYTES", 1500)
    in_parts = json.loads(project.cli("score", EXAMPLE, "--judge", "rule", "--json").stdout)
    assert in_parts["items"] == whole["items"] and len(whole["items"]) == 10
    assert in_parts["scorecard"]["faithfulness"] == whole["scorecard"]["faithfulness"]


def test_a_bad_last_row_stores_nothing(project, api, tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "PART_BYTES", 1500)
    (file := tmp_path / "answers.jsonl").write_bytes(
        EXAMPLE.read_bytes() + b'{"id": "invoice", "answer": "", "sources": []}'
    )
    result = project.cli("score", file, "--judge", "rule")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "line 11" in result.stderr and "Duplicate id" in result.stderr
    assert api.get("/v1/runs").json()["data"] == []


def test_users_text_cannot_drive_the_terminal(project):
    item = {"id": "[bold]a\x1b[2J", "answer": "The mill \x1b]0;x\x07 is [red]old [3].", "sources": []}
    result = project.cli("score", "-", "--judge", "rule", input=json.dumps(item))
    assert (result.exit_code, "\x1b" in result.output) == (0, False)
    assert "[bold]a" in result.stdout and "no such source" in result.stdout


def test_runs_and_keys_are_managed_through_the_api(project, tmp_path):
    run_id = json.loads(project.cli("score", EXAMPLE, "--judge", "rule", "--json").stdout)["run"]["id"]
    assert run_id in project.cli("runs", "list").stdout
    assert project.cli("runs", "export", run_id, "-o", tmp_path / "out.csv").exit_code == 0
    assert "博物馆" in (tmp_path / "out.csv").read_text(encoding="utf-8-sig")
    assert project.cli("runs", "show", "../keys").exit_code == 2

    key = json.loads(project.cli("keys", "create", "--role", "auditor", "--json").stdout)
    assert key["key"].startswith("gs_") and key["id"] in project.cli("keys", "revoke", key["id"]).stdout
    assert project.cli("keys", "create", "--role", "admin", role="submitter").exit_code == 2

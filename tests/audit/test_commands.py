import json

from click.testing import CliRunner

from groundscore_cli.main import main
from tests.audit.trail import files_of, items, zipped


def offline(*arguments):
    return CliRunner().invoke(main, ["audit", "verify", *map(str, arguments)])


def test_an_auditor_exports_a_bundle_and_verifies_it_offline(project, api, tmp_path):
    key, earlier, bundle = tmp_path / "key.txt", tmp_path / "checkpoint.txt", tmp_path / "run.zip"
    key.write_text(project.cli("audit", "key", role="auditor").stdout)
    earlier.write_text(project.cli("audit", "checkpoint", role="auditor").stdout)
    run_id = api.score(items())["run"]["id"]
    exported = project.cli("audit", "export", run_id, "-o", bundle, "--checkpoint", earlier, role="auditor")
    assert exported.exit_code == 0, exported.output

    verified = offline(bundle, "--key", key, "--checkpoint", earlier)
    assert verified.exit_code == 0, verified.output
    assert "Scorecards recomputed from the labels: 1." in verified.stdout
    assert "The log only grew" in verified.stdout
    checked = project.cli("audit", "check", "--key", key, "--checkpoint", earlier, role="auditor")
    assert checked.exit_code == 0, checked.output

    bundle.write_bytes(zipped(files_of(bundle.read_bytes()) | {"summary.html": b"All is well."}))
    failed = offline(bundle, "--key", key, "--json")
    assert failed.exit_code == 1
    assert json.loads(failed.stdout)["problems"] == ["The file summary.html was changed after the bundle was signed."]


def test_pinned_files_may_be_saved_as_json_or_by_a_windows_editor(project, api, tmp_path):
    key, earlier, bundle = tmp_path / "key", tmp_path / "checkpoint", tmp_path / "run.zip"
    saved = {
        path: [
            project.cli("audit", command, "--json").stdout.encode(),
            project.cli("audit", command).stdout.strip().replace("\n", "\r\n").encode("utf-8-sig"),
            project.cli("audit", command).stdout.replace("\n", "\r\n").encode("utf-16"),
            project.cli("audit", command).stdout.replace("\n", " \r").encode(),
        ]
        for path, command in ((key, "key"), (earlier, "checkpoint"))
    }
    project.cli("audit", "export", api.score(items(1))["run"]["id"], "-o", bundle)
    for form in range(4):
        for path in saved:
            path.write_bytes(saved[path][form])
        assert offline(bundle, "--key", key, "--checkpoint", earlier).exit_code == 0
    for arguments, cause in (
        ((bundle, "--key", earlier), "not a public key"),
        ((bundle, "--key", key, "--checkpoint", key), "not a checkpoint"),
        ((key, "--key", key), "not a sound zip"),
    ):
        refused = offline(*arguments)
        assert refused.exit_code == 2
        assert cause in refused.stderr


def test_the_commands_for_sign_offs_holds_erasure_and_search(project, api, tmp_path):
    run_id = api.score(items())["run"]["id"]

    def output(*arguments, code=0):
        result = project.cli(*arguments)
        assert result.exit_code == code, result.output
        return result.output

    assert "with a waiver" in output("audit", "sign-off", run_id, "--name", "质量负责人", "--waiver", "A pilot.")
    assert "signoff.recorded (accept)" in output("audit", "events", "--type", "signoff.recorded")
    hold = json.loads(output("retention", "hold", "--reason", "Dispute", "--json"))
    assert hold["id"] in output("erase", "--tag", "risk=high", code=2)
    assert "Dispute" in output("retention", "show")
    output("retention", "release", hold["id"])
    assert json.loads(output("erase", "--tag", "risk=high", "--json"))["erased"] == {run_id: 3}
    assert "Nothing matched" in output("erase", "--id", "nobody", "--run", run_id, code=2)
    assert "30 days" in output("retention", "set", "30")
    assert "for ever" in output("retention", "set", "forever")
    assert "text.erased" in output("audit", "events", "--subject", run_id, "--since", "2020-01-01")
    assert "No event matches" in output("audit", "events", "--type", "erasure")
    assert "the newest 2." in output("audit", "events", "--limit", "2")
    assert "is not like 2027-01-31" in output("audit", "events", "--since", "2027/01/31", code=2)
    output("audit", "events", "--type", "hold", "-o", tmp_path / "trail.csv")
    assert len((tmp_path / "trail.csv").read_text().splitlines()) == 3

"""An operator's mistakes. tests/cli/test_team.py takes a backup all the way there and back."""

import zipfile

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from groundscore_cli import backups
from groundscore_cli.exits import Failure
from groundscore_cli.main import main
from groundscore_core.audit.notes import SigningKey
from tests.audit.trail import pinned, zipped


def refusal(data, *arguments):
    env = {"GROUNDSCORE_DATA_DIR": str(data), "GROUNDSCORE_DATABASE_URL": None, "GROUNDSCORE_URL": None}
    result = CliRunner(env=env).invoke(main, list(map(str, arguments)))
    assert result.exit_code == 2, result.output
    assert not data.exists()
    return result.stderr


def test_a_backup_needs_a_database_and_a_free_name(tmp_path):
    data, file = tmp_path / "data", tmp_path / "backup.zip"
    assert "does not exist" in refusal(data, "backup", tmp_path / "typo" / "backup.zip")
    file.write_bytes(b"the only copy")
    assert "--overwrite" in refusal(data, "backup", file)
    assert "There is no database" in refusal(data, "backup", file, "--overwrite")
    assert file.read_bytes() == b"the only copy"


def test_what_is_no_whole_backup_is_refused_before_a_data_folder_is_made(tmp_path):
    file = tmp_path / "backup.zip"
    with zipfile.ZipFile(file, "w") as backup:
        backup.writestr(backups.DUMP, b"records" * 100)
    whole = file.read_bytes()
    for body, cause in (
        (whole[:400], "cut short"),
        (whole.replace(b"records", b"rekords", 1), "fails its checksum"),
        (zipped({"manifest.json": b"{}"}), "has no database.dump"),
    ):
        file.write_bytes(body)
        assert cause in refusal(tmp_path / "data", "restore", file)


def test_a_backup_is_never_written_with_another_key_than_its_database_has(service, api, tmp_path):
    pinned(api)
    other = tmp_path / "other.key"
    other.write_text(SigningKey(bytes(32)).secret())
    with pytest.raises(Failure, match="signing key is not in"):
        backups.write_backup(replace(service.settings, signing_key_file=str(other)), tmp_path / "backup.zip")
    assert list(tmp_path.iterdir()) == [other]


@pytest.mark.slow
def test_a_failed_restore_leaves_no_key_of_its_own_and_keeps_one_that_was_there(tmp_path):
    data, file = tmp_path / "data", tmp_path / "backup.zip"
    file.write_bytes(zipped({backups.DUMP: b"no dump", backups.KEY: b"secret"}))
    env = {"GROUNDSCORE_DATA_DIR": str(data), "GROUNDSCORE_DATABASE_URL": None, "GROUNDSCORE_URL": None}
    key = data / backups.KEY
    for was_there in (False, True):
        if was_there:
            key.write_bytes(b"secret")
        assert "pg_restore failed" in CliRunner(env=env).invoke(main, ["restore", str(file)]).stderr
        assert key.exists() == was_there

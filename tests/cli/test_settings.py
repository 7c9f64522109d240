"""An operator's wrong settings are refused at once, by name, and never with a password."""

import pytest
from click.testing import CliRunner

from groundscore_application.config.settings import Settings
from groundscore_cli.main import main
from groundscore_cli.startup import check_configuration
from tests.audit.trail import zipped


@pytest.fixture
def refusal(tmp_path, monkeypatch):
    """The servers' sockets would be in an empty folder, so nothing is reached."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.zip").write_bytes(zipped({"database.dump": b""}))

    def run(command, **settings):
        servers = {"DATABASE_URL": f"postgresql:///db?host={tmp_path}", "REDIS_URL": f"unix://{tmp_path}/redis"}
        given = servers | {"DATA_DIR": str(tmp_path / "data")} | settings
        env = {f"GROUNDSCORE_{name}": value for name, value in given.items()} | {"HOME": str(tmp_path)}
        result = CliRunner(env=env).invoke(main, command.split())
        assert result.exit_code == 2, result.output
        assert "SEKRET" not in result.output and "Traceback" not in result.output
        return result.stderr

    return run


@pytest.mark.parametrize("command", ["backup new.zip", "restore old.zip", "migrate"])
@pytest.mark.parametrize("password", ["SEKRET/x", "SEKRET#x", "SEKRET?x", "1/SEKRET", "[SEKRET]"])
def test_a_database_password_that_is_not_encoded_is_never_shown(refusal, command, password):
    message = refusal(command, DATABASE_URL=f"postgresql://scorer:{password}@127.0.0.1/db")
    assert "GROUNDSCORE_DATABASE_URL" in message and "percent-encode" in message


@pytest.mark.parametrize("command", ["backup new.zip", "migrate"])
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("sslmode=verify-full", "needs a root certificate"),
        ("sslmode=verify-full&sslrootcert=typo.pem", "`sslrootcert` file typo.pem does not exist"),
        ("sslmode=verify-full&sslrootcert=old.zip", "CERTIFICATE"),
        ("sslmode=yes", "must be one of"),
    ],
)
def test_a_wrong_tls_option_is_named(refusal, tmp_path, command, options, cause):
    message = refusal(command, DATABASE_URL=f"postgresql://scorer:SEKRET@/db?host={tmp_path}&{options}")
    assert "GROUNDSCORE_DATABASE_URL" in message and cause in message


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("redis://:SEKRET@127.0.0.1?db=0&sslmode=require", "sslmode"),
        ("rediss://:SEKRET@127.0.0.1?ssl_cert_reqs=maybe", "maybe"),
        ("redis://:SEKRET/x@127.0.0.1", "percent-encode"),
        ("redis://:1?SEKRET=x@127.0.0.1", "percent-encode"),
    ],
)
def test_a_wrong_redis_url_is_refused_before_any_connection(refusal, url, cause):
    message = refusal("migrate", REDIS_URL=url)
    assert "GROUNDSCORE_REDIS_URL" in message and cause in message


@pytest.mark.parametrize("command", ["api --port 0", "serve --port 0", "worker"])
@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ALLOWED_NETWORKS", "intranet"),
        ("PROVIDERS", "typo.toml"),
        ("PROVIDERS", "old.zip"),
        ("LOCAL_MODELS", "unpinned/model"),
        ("DEFAULT_JUDGE", "opnai:gpt"),
        ("DEFAULT_JUDGE", "openai:"),
        ("DEFAULT_JUDGE", "local:unlisted/model"),
        ("DEFAULT_JUDGE", "openai gpt"),
    ],
)
def test_a_process_does_not_start_with_a_setting_that_cannot_be_right(refusal, command, name, value):
    assert f"GROUNDSCORE_{name}" in refusal(command, **{name: value})


@pytest.mark.parametrize("judge", ["rule", "local", "openai:gpt", "strict", "strict@2", "jv_" + "0" * 23])
def test_a_default_judge_that_may_be_right_is_accepted(monkeypatch, judge):
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    monkeypatch.setenv("GROUNDSCORE_DEFAULT_JUDGE", judge)
    check_configuration(Settings())

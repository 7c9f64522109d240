import json
import os
import subprocess
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from groundscore_application.config.judges import configured_model
from groundscore_cli.commands.models import ensure_models
from groundscore_core.builtin_judges import EMBEDDING_MODEL, ENGLISH_MODEL, local_parameters
from groundscore_schemas.errors import Invalid
from groundscore_workers.judges.base import JudgeUnavailable
from groundscore_workers.judges.local import open_local_judge
from groundscore_workers.models.files import FILES
from groundscore_workers.models.runtime import judging_model
from tests.support.service import GROUNDSCORE

OWN_MODEL = f"acme/nli@{'a' * 40}"


@pytest.mark.parametrize("name", ["acme/other", "/etc", "../acme/nli", OWN_MODEL.replace("a" * 40, "b" * 40)])
def test_a_caller_can_name_only_the_operators_models(monkeypatch, name):
    monkeypatch.setenv("GROUNDSCORE_LOCAL_MODELS", OWN_MODEL)
    assert configured_model("acme/nli") == OWN_MODEL
    with pytest.raises(Invalid, match="GROUNDSCORE_LOCAL_MODELS"):
        configured_model(name)


def test_an_operators_model_must_be_pinned(monkeypatch):
    monkeypatch.setenv("GROUNDSCORE_LOCAL_MODELS", "acme/nli@main")
    with pytest.raises(Invalid, match="40 hex digits"):
        configured_model("acme/nli")


@pytest.mark.parametrize("judge", ["local", "local:acme/nli"])
def test_a_command_downloads_only_the_models_of_its_own_judge(monkeypatch, judge):
    pulled = []
    monkeypatch.setenv("GROUNDSCORE_LOCAL_MODELS", OWN_MODEL)
    monkeypatch.delenv("GROUNDSCORE_MODELS_DIR", raising=False)
    monkeypatch.setattr("groundscore_workers.models.files.find", lambda _: None)
    monkeypatch.setattr("groundscore_workers.models.files.pull", pulled.append)
    ensure_models(judge)
    assert EMBEDDING_MODEL in pulled
    assert (ENGLISH_MODEL in pulled, OWN_MODEL in pulled) == (judge == "local", judge != "local")


async def test_a_missing_model_says_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setenv("GROUNDSCORE_MODELS_DIR", str(tmp_path))
    with pytest.raises(JudgeUnavailable, match="groundscore models pull") as raised:
        await open_local_judge(local_parameters(None))
    assert ENGLISH_MODEL in str(raised.value)


@pytest.mark.parametrize(("config", "cause"), [("{", "damaged"), (json.dumps({"model_type": "bart"}), "bart")])
def test_a_model_that_cannot_be_run_says_why(monkeypatch, tmp_path, config, cause):
    monkeypatch.setenv("GROUNDSCORE_MODELS_DIR", str(tmp_path))
    folder = tmp_path.joinpath(*OWN_MODEL.split("@"))
    folder.mkdir(parents=True)
    for file in FILES:
        (folder / file).write_text(config)
    with pytest.raises(JudgeUnavailable, match=cause):
        judging_model(OWN_MODEL)


def test_pull_names_the_fix_when_the_hub_lacks_a_model(tmp_path):
    with HTTPServer(("127.0.0.1", 0), SimpleHTTPRequestHandler) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        variables = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HUB_CACHE": str(tmp_path)}
        done = subprocess.run([*GROUNDSCORE, "models", "pull"], env=os.environ | variables, capture_output=True)
        hub.shutdown()
    assert done.returncode == 2
    assert b"could not be downloaded" in done.stderr
    assert b"GROUNDSCORE_MODELS_DIR" in done.stderr

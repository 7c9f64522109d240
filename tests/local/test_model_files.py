import json
import os
import subprocess
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from groundscore_core.builtin_judges import ENGLISH_MODEL, local_parameters
from groundscore_schemas.errors import Invalid
from groundscore_workers.judges.base import JudgeUnavailable
from groundscore_workers.judges.local import open_local_judge
from groundscore_workers.models.files import FILES
from groundscore_workers.models.runtime import nli_model
from tests.support.service import GROUNDSCORE

OWN_MODEL = f"acme/nli@{'a' * 40}"


@pytest.mark.parametrize("name", ["acme/other", "/etc", "../acme/nli", OWN_MODEL.replace("a" * 40, "b" * 40)])
def test_a_caller_can_name_only_the_operators_models(monkeypatch, name):
    monkeypatch.setenv("GROUNDSCORE_LOCAL_MODELS", OWN_MODEL)
    assert local_parameters("acme/nli")["english_model"] == OWN_MODEL
    with pytest.raises(Invalid, match="GROUNDSCORE_LOCAL_MODELS"):
        local_parameters(name)


def test_an_operators_model_must_be_pinned(monkeypatch):
    monkeypatch.setenv("GROUNDSCORE_LOCAL_MODELS", "acme/nli@main")
    with pytest.raises(Invalid, match="40 hex digits"):
        local_parameters("acme/nli")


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
        nli_model(OWN_MODEL)


def test_pull_names_the_fix_when_the_hub_lacks_a_model(tmp_path):
    with HTTPServer(("127.0.0.1", 0), SimpleHTTPRequestHandler) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        variables = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HUB_CACHE": str(tmp_path)}
        done = subprocess.run([*GROUNDSCORE, "models", "pull"], env=os.environ | variables, capture_output=True)
        hub.shutdown()
    assert done.returncode == 2
    assert b"could not be downloaded" in done.stderr
    assert b"GROUNDSCORE_MODELS_DIR" in done.stderr

"""/docs, and the examples with which it starts."""

import html
import os
import re
import shutil
import subprocess

import pytest


def shown(client, kind):
    return [
        html.unescape(code) for code in re.findall(rf'(?s)data-example="{kind}">(.*?)</pre>', client.get("/docs").text)
    ]


@pytest.fixture
def submitter(project, monkeypatch):
    monkeypatch.setenv("GROUNDSCORE_URL", project.service.url)
    monkeypatch.setenv("GROUNDSCORE_API_KEY", project.key("submitter"))


def test_the_reference_starts_with_scoring(client):
    page = client.get("/docs").text
    assert re.search(r"<h2[^>]*>(.*?)<", page)[1] == "Score answers"
    assert re.search(r'<details id="(\w+)"', page)[1] == "createRun"


@pytest.mark.usefixtures("submitter")
def test_the_curl_examples_print_what_the_page_says(client, tmp_path):
    if not (shutil.which("curl") and shutil.which("jq")) and "CI" not in os.environ:
        pytest.skip("Needs curl and jq")
    script = "\n".join(shown(client, "curl"))
    done = subprocess.run(["bash", "-euo", "pipefail", "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.strip() == "\n".join(shown(client, "output")) != "", done.stderr


@pytest.mark.usefixtures("submitter")
def test_the_python_examples_print_what_the_page_says(client, capsys):
    names = {}
    exec("\n".join(shown(client, "Python")), names)
    names["client"].close()
    assert capsys.readouterr().out.strip() == "\n".join(shown(client, "output")) != ""

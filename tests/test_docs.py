"""The manual: each page's `sh` blocks are run, and the commands in its text are checked against the CLI's parser."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

from groundscore_cli.main import main
from tests.support.live import live_service
from tests.support.mock_provider import MockProvider

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def script_of(page):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL)
    # `make` would run these tests again, and `serve` never ends: the test's own service stands in for both.
    return re.sub(r"(?m)^(make|source|groundscore serve)\b.*", "", "".join(blocks)).strip()


@pytest.mark.parametrize("page", [page for page in PAGES if script_of(page)], ids=lambda page: page.name)
def test_a_pages_commands_run(page, tmp_path):
    script = script_of(page)
    missing = [tool for tool in ("curl", "jq") if tool in script and not shutil.which(tool)]
    if missing and "CI" not in os.environ:
        pytest.skip(f"Needs {missing}")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with MockProvider() as provider, live_service(**provider.environment, PATH=path) as live:
        done = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", script], cwd=tmp_path, env=live.env, capture_output=True, text=True
        )
    assert done.returncode == 0 and done.stdout, done.stdout + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_commands_options_and_links_exist(page):
    text = page.read_text()
    for line in re.findall(r"(?m)(?:^ {4,}|`|\$\(|^(?=.* --))groundscore ([a-z][^`|\n]*)", text.replace("\\\n", " ")):
        command, words = main, line.split()
        while isinstance(command, click.Group) and words and re.fullmatch(r"[a-z][a-z-]*", words[0]):
            command = command.get_command(click.Context(command), words.pop(0))
            assert command, line
        known = {name for option in command.params for name in (*option.opts, *option.secondary_opts)} | {"--help"}
        assert set(re.findall(r"(?<!\S)--[a-z-]+", line)) <= known, line
    for target in re.findall(r"\]\((?!http|#|url\))([\w./-]+)[^)]*\)", re.sub(r"`[^`\n]*`", "", text)):
        assert (page.parent / target).exists(), target

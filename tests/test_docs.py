"""The manual's commands: the guides are run, and every other command is checked against the CLI's own parser."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

from groundscore_cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RUN = [page for page in PAGES if page.name.startswith(("guide-", "README"))]


@pytest.mark.parametrize("page", RUN, ids=lambda page: page.name)
def test_a_guides_commands_run(page, project, tmp_path):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL)
    # `make` would run these tests again, and `serve` never ends: the service fixture stands in for both.
    script = re.sub(r"(?m)^(make|source|groundscore serve)\b.*", "", "".join(blocks))
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    env = {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "GROUNDSCORE_URL": project.service.url,
        "GROUNDSCORE_API_KEY": project.key(),
    }
    if missing := [
        tool for tool in ("curl", "jq") if tool in script and not shutil.which(tool) and "CI" not in os.environ
    ]:
        pytest.skip(f"Needs {missing}")
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script], cwd=tmp_path, env=env, capture_output=True, text=True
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

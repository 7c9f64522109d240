"""The manual: each page's `sh` blocks are run, and its other commands, its links and its length are checked."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

from benchmarks.__main__ import GROUPS, benchmarks_in
from groundscore_cli.main import main
from groundscore_service.openapi import document
from tests.support.live import live_service
from tests.support.mock_provider import MockProvider

ROOT = Path(__file__).parents[1]
ENGLISH = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PAGES = [*ENGLISH, ROOT / "README.zh.md"]


def name_of(page):
    return str(page.relative_to(ROOT))


def script_of(page):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL)
    # `make` would run these tests again, and `serve` never ends: the test's own service stands in for both.
    return re.sub(r"(?m)^(make|source|groundscore serve)\b.*", "", "".join(blocks)).strip()


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors_of(page):
    """The anchors that GitHub gives the page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.fixture(scope="module")
def live():
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with MockProvider() as provider, live_service(**provider.environment, PATH=path) as live:
        yield live


@pytest.mark.parametrize("page", [page for page in PAGES if script_of(page)], ids=name_of)
@pytest.mark.slow
def test_a_pages_commands_run(page, live, tmp_path):
    script = script_of(page)
    missing = [tool for tool in ("curl", "jq") if tool in script and not shutil.which(tool)]
    if missing and "CI" not in os.environ:
        pytest.skip(f"Needs {missing}")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    # Each page has a project of its own, so none can rely on what another made.
    project = live.api.post("/v1/projects", json={"name": page.stem}).raise_for_status().json()
    env = live.env | {"GROUNDSCORE_API_KEY": project["admin_key"]["key"]}
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script], cwd=tmp_path, env=env, capture_output=True, text=True
    )
    assert done.returncode == 0 and done.stdout, done.stdout + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_a_pages_commands_and_options_exist(page):
    text = page.read_text().replace("\\\n", " ")
    lines = re.findall(r"(?m)(?:^ {4,}|`|\$\(|run: |^(?=.* --))groundscore ([a-z][^`|\n]*)", text)
    # Within a sentence, a subcommand is often given without `groundscore`.
    groups = "|".join(main.list_commands(click.Context(main)))
    lines += re.findall(rf"`((?:{groups}) [a-z][^`]*)`", prose_of(page))
    for line in lines:
        command, words = main, line.split()
        while isinstance(command, click.Group) and words and re.fullmatch(r"[a-z][a-z-]*", words[0]):
            command = command.get_command(click.Context(command), words.pop(0))
            assert command, line
        known = {name for option in command.params for name in (*option.opts, *option.secondary_opts)} | {"--help"}
        assert set(re.findall(r"(?<!\S)--[a-z0-9-]+", line)) <= known, line


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md", ROOT / "training/README.md"], ids=name_of)
def test_a_pages_links_lead_to_files_and_headings(page):
    for link in re.findall(r"\]\((?!http)([^)]+)\)", re.sub(r"`[^`]*`", "", prose_of(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors_of(target), link


def test_the_routes_that_the_manual_names_exist():
    """Pages send their readers to these in the API reference."""
    operations = document()["paths"]
    for page in PAGES:
        for method, path in re.findall(r"`(GET|POST|PUT|PATCH|DELETE) (/v1/[^`?]+)", page.read_text()):
            assert method.lower() in operations.get(path, ()), f"{page.name}: {method} {path}"


def test_the_methods_page_cites_every_benchmark_and_no_other():
    listed = {module for group in GROUPS for module, _ in benchmarks_in(group)}
    cited = (ROOT / "docs/methods.md").read_text() + (ROOT / "Makefile").read_text()
    assert set(re.findall(r"benchmarks\.\w+\.\w+", cited)) == listed


def test_the_manual_stays_short():
    assert sum(len(page.read_text().split()) for page in ENGLISH) < 18_000

"""The client must stay light enough to install alone."""

import ast
import inspect
import re
import sys
import tomllib
from pathlib import Path

import groundscore

ROOT = Path(__file__).parents[2]


def project_of(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text())["project"]


def test_the_client_and_the_schemas_import_only_what_the_client_declares():
    imported = set()
    for path in [*ROOT.glob("client/groundscore/**/*.py"), *ROOT.glob("schemas/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if isinstance(node, ast.ImportFrom) else [each.name for each in node.names]
                imported |= {name.partition(".")[0] for name in names}
    declared = {re.match(r"(?:py)?(\w+)", each)[1] for each in project_of(ROOT / "client")["dependencies"]}
    assert imported - sys.stdlib_module_names == declared | {"groundscore", "groundscore_schemas"}


def test_both_distributions_have_one_version_and_agree_on_their_dependencies():
    whole, client = project_of(ROOT), project_of(ROOT / "client")
    assert client["version"] == whole["version"] and set(client["dependencies"]) <= set(whole["dependencies"])


def test_both_clients_have_the_same_methods():
    sync, awaited = ({n for n in dir(kind) if n[0] != "_"} for kind in (groundscore.Client, groundscore.AsyncClient))
    assert sync == awaited


def test_the_manuals_examples_run(project, monkeypatch):
    monkeypatch.setenv("GROUNDSCORE_URL", project.service.url)
    monkeypatch.setenv("GROUNDSCORE_API_KEY", project.key())
    names = {}
    exec("".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/client.md").read_text(), re.DOTALL)), names)
    names["test_the_ferry_answer_is_grounded"]()
    names["client"].close()


def test_help_shows_a_method_as_its_caller_sees_it():
    for client in (groundscore.Client, groundscore.AsyncClient):
        signature = inspect.signature(client.check)
        assert list(signature.parameters)[:2] == ["self", "answer"]
        assert signature.return_annotation is groundscore.Check

"""Every INSERT and COPY names its columns, so that a migration cannot shift a value into another one."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
UNNAMED = re.compile(r"\bINSERT\s+INTO\s+[^\s(]+(\s+AS\s+\w+)?\s+\(?(VALUES|SELECT|TABLE|WITH)\b", re.IGNORECASE)


def unnamed_columns(source):
    """The statements and calls in Python source that write rows without naming their columns."""
    found = [match[0] for match in UNNAMED.finditer(source)]
    if "copy_" in source:
        for call in (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)):
            is_copy = getattr(call.func, "attr", None) in ("copy_records_to_table", "copy_to_table")
            if is_copy and "columns" not in [keyword.arg for keyword in call.keywords]:
                found.append(ast.unparse(call))
    return found


def test_every_insert_and_copy_names_its_columns():
    files = list(ROOT.glob("*/groundscore_*/**/*.py"))
    assert any("INSERT INTO" in file.read_text() for file in files)
    assert [(file.name, each) for file in files for each in unnamed_columns(file.read_text())] == []


@pytest.mark.parametrize(
    "source",
    [
        'run("INSERT INTO runs VALUES ($1)")',
        'run("""INSERT INTO runs AS r\n    SELECT $1""")',
        'run(f"INSERT INTO {table} VALUES ({values})")',
        'conn.copy_records_to_table("runs", records=rows)',
    ],
)
def test_one_that_names_none_is_found(source):
    assert unnamed_columns(source)

import json

import pytest
from click.testing import CliRunner

from groundscore_cli.main import main
from tests.files.saved import SAVED


@pytest.fixture
def parse(tmp_path):
    def run(content, *arguments):
        path = tmp_path / "answers"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return CliRunner().invoke(main, ["parse", str(path), *arguments])

    return run


def test_it_shows_statements_citations_and_columns(parse):
    result = parse(SAVED["Chinese headers"][1])
    assert result.exit_code == 0, result.output
    for shown in ("长城全长21196公里。", "3 (no such source)", "回答"):
        assert shown in result.stdout


def test_json_holds_every_item_unless_limited(parse):
    assert len(json.loads(parse(SAVED["xlsx"][1], "--json").stdout)["items"]) == 3
    preview = json.loads(parse(SAVED["xlsx"][1], "--json", "--limit", "1").stdout)
    assert (len(preview["items"]), preview["counts"]["items"]) == (1, 3)


def test_it_takes_the_options_of_score(parse):
    arguments = ("--column", "answer=Reply", "--index-base", "0", "--json")
    (item,) = json.loads(parse("Reply,source_1,source_2\nIt is tall [1].,A,B", *arguments).stdout)["items"]
    assert item["statements"][0]["citations"] == [{"source_id": "2", "status": "ok"}]


def test_it_warns_of_sources_that_cannot_be_checked(parse):
    assert "without text" in parse("answer,sources\nIt is tall [1].,https://a.example").stderr


def test_a_bad_file_exits_with_2_and_names_the_row(parse):
    result = parse("answer,sources\nA,['x")
    assert result.exit_code == 2
    assert "row 2, column 'sources'" in result.stderr

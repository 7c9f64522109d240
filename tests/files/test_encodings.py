"""The encoding that was read is named, and the option changes it, at each place that takes a file."""

import json

import pytest

from groundscore_schemas.errors import Invalid
from tests.console.reading import text_of
from tests.files.test_batch import faults, read
from tests.files.test_cases import case, preview
from tests.files.test_uploads import upload
from tests.gold.support import answers, draw

DEGREES = "Store at 5°C ±2 [1]."
PAIRS = "claim,source,label\nStore at 5°C.,Store at 5°C.,SUPPORTED\n".encode("gbk")


@pytest.mark.parametrize(
    ("name", "encoding", "answer"),
    [
        ("big5.csv", "big5hkscs", "博物館每週一閉館，其餘時間上午九點開門 [1]."),
        ("cp1251.csv", "cp1251", "Паром отходит каждые сорок минут [1]."),
    ],
)
def test_a_legacy_encoding_is_found_and_named(name, encoding, answer):
    shown = preview(case(name))
    assert shown.items[0].answer == answer
    assert shown.warnings[0].startswith(f"The file was read in the encoding {encoding}.")


@pytest.mark.parametrize("name", ["degrees_gbk.csv", "utf8_with_one_1252_row.csv"])
def test_a_guess_that_may_be_wrong_names_the_option(name):
    (warning,) = preview(case(name)).warnings
    assert "cp1252" in warning and "`encoding` option" in warning


@pytest.mark.parametrize("content", ["回答,来源\nA,S", "answer,sources,should_abstain\nA,S,是"])
def test_a_refusal_names_the_legacy_encoding_that_was_read(content):
    with pytest.raises(Invalid, match=r"read in the encoding cp1252.*`encoding` option"):
        read(content.encode("gbk"), encoding="cp1252")


def test_a_named_encoding_is_never_replaced_by_another():
    assert "not in the encoding utf-8" in faults(case("utf8_with_one_1252_row.csv"), encoding="UTF8")[0]


@pytest.mark.parametrize("content", ['"answer",sources\nA,S', '{"answer": "A", "sources": ["S"]}'])
def test_a_byte_order_mark_is_skipped_under_a_named_encoding(content):
    assert read(content.encode("utf-8-sig"), encoding="utf-8") == [{"answer": "A", "sources": ["S"]}]


@pytest.mark.parametrize("name", ["klingon", "rot13", "punycode", "a\x00"])
def test_an_unknown_encoding_is_refused(name):
    assert "is no known encoding" in faults("answer,sources\nA,S", encoding=name)[0]


def test_the_option_reaches_a_run_from_the_api_the_cli_and_the_console(project, api, tmp_path):
    content = case("degrees_gbk.csv")
    (tmp_path / "a.csv").write_bytes(content)
    posted = upload(api, content, encoding="gbk").json()["run"]["id"]
    printed = project.cli("score", tmp_path / "a.csv", "--judge", "rule", "--encoding", "gbk", "--json")
    page = api.post("/console/upload", files={"file": content}, data={"judge": "rule", "encoding": "gbk"})
    for run in (posted, json.loads(printed.stdout)["run"]["id"], page.headers["location"].rpartition("/")[2]):
        assert api.wait(run)["warnings"][0].startswith("The file was read in the encoding gbk.")
        assert api.get(f"/v1/runs/{run}/items").json()["data"][0]["statements"][0]["text"] == DEGREES


def test_a_gold_import_takes_the_option_and_names_the_encoding(project, api, tmp_path):
    (tmp_path / "cold.csv").write_bytes(PAIRS)
    printed = project.cli("gold", "import", tmp_path / "cold.csv", "--encoding", "gbk", "--json")
    form = {"name": "colder", "encoding": "gbk"}
    page = api.post("/console/gold", data=form, files={"file": PAIRS}, follow_redirects=True)
    assert "encoding gbk" in printed.stderr and "encoding gbk" in text_of(page)
    for version in (json.loads(printed.stdout)["id"], page.url.path.rpartition("/")[2]):
        assert "Store at 5°C." in api.get(f"/v1/gold-versions/{version}/pairs").text


def test_a_labelling_sheet_takes_the_option(project, api, tmp_path):
    sample = draw(api, api.score(answers(2))["run"]["id"]).rpartition("/")[2]
    sheet = f"task,claim,label\n1@{sample},{'Plain words. ' * 2000},支持\n".encode("gbk")
    (tmp_path / "sheet.csv").write_bytes(sheet)
    printed = project.cli("samples", "label", sample, tmp_path / "sheet.csv", "--encoding", "gbk", "--json")
    assert json.loads(printed.stdout)["labelled"] == 1
    form = {"data": {"encoding": "gbk"}, "files": {"file": sheet}}
    assert api.post(f"/console/samples/{sample}/sheet", **form).is_success

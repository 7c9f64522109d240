import csv
import io
import json
from pathlib import Path

import pytest

from groundscore_schemas import limits
from tests.files.saved import ITEMS, SAVED, WESTERN, as_xlsx
from tests.responses import payloads

WAIT = {"Prefer": "wait=100"}
FIGURES = ("faithfulness", "citation_support", "citation_hallucination", "counts", "complete")


def upload(api, content, path="/v1/runs/upload", headers=WAIT, **fields):
    return api.post(path, files={"file": ("答案", content)}, data={"judge": "rule", **fields}, headers=headers)


def figures(scored):
    return {name: scored["scorecard"][name] for name in FIGURES} | {"items": scored["items"]}


def test_every_way_of_saving_a_batch_gives_the_same_scorecard(api):
    expected = {len(items): figures(api.score(items)) for items in (ITEMS, WESTERN)}
    assert 0 < expected[len(ITEMS)]["faithfulness"]["value"] < 1
    for way, (items, content) in SAVED.items():
        scored = upload(api, content).json()
        assert figures(scored) == expected[len(items)], way
        legacy = [f"The file was read in the encoding {name}" for name in ("gb18030", "cp1252") if name in way]
        assert [warning.partition(".")[0] for warning in scored["run"]["warnings"]] == legacy, way


def test_the_cli_and_a_bare_body_give_it_too(project, api, tmp_path):
    content, expected = SAVED["csv in gb18030"][1], figures(api.score(ITEMS))
    (tmp_path / "a.csv").write_bytes(content)
    assert figures(json.loads(project.cli("score", tmp_path / "a.csv", "--judge", "rule", "--json").stdout)) == expected
    assert figures(api.post("/v1/runs/upload?judge=rule", content=content, headers=WAIT).json()) == expected


def test_the_form_carries_the_runs_options(api):
    options = {"system": "007", "cache": "false", "version": "", "reading": '{"scope": "paragraph"}', "colour": "red"}
    content = b"Reply,sources,Notes\nTall [1].,Tall.,fine"
    run = upload(api, content, headers={}, columns='{"answer": "Reply"}', **options).json()
    assert (run["system"], run["version"], run["options"]["cache"]) == ("007", None, False)
    assert run["options"]["reading"]["scope"] == "paragraph"
    assert run["warnings"] == ["Ignored the unknown field 'Notes'.", "Ignored the unknown field 'colour'."]


def test_a_repeated_upload_makes_one_run(api):
    content, key = SAVED["csv"][1], {"Idempotency-Key": "once"}
    first, second = upload(api, content, headers=key), upload(api, content, headers=key)
    assert (first.status_code, first.json()["id"]) == (202, second.json()["id"])
    assert upload(api, content, headers=key, system="other").status_code == 422


@pytest.mark.parametrize("path", ["/v1/runs/upload", "/v1/preview"])
def test_a_bad_upload_is_refused_with_its_cause_and_stores_nothing(api, path):
    good = SAVED["csv"][1]
    for content, fields, status, cause in [
        ("编号,回答,来源\na,A,S\n\na,B,S".encode(), {}, 422, "row 4, column '编号': Duplicate id: row 2"),
        (b'answer,contexts\nA,"[{""text"": 1}]"', {}, 422, "row 2, column 'contexts' (sources[0].text)"),
        (b'{"answer": "\\ud83d", "sources": []}', {}, 422, "line 1"),
        (b'{"answer": "A", "sources": [], "\\ud83d": 1, "tag:\\ud83d": [1]}', {}, 422, "line 1"),
        (b"", {}, 422, "no rows of data"),
        (good, {"cache": "perhaps"}, 422, "cache"),
        (good, {"columns": "answer=Reply"}, 422, "columns: Expected JSON"),
        (good, {"format": "openai"}, 422, "row 2"),
        (b"answer,sources\n" + b"A,S\n" * (limits.REQUEST_ITEMS + 1), {}, 413, "10,000 items"),
    ]:
        response = upload(api, content, path, **fields)
        assert response.status_code == status, response.text
        assert cause in response.json()["detail"]
    assert api.post(path, files={"judge": (None, "rule")}).status_code == 422
    assert api.post(path, content=good, headers={"Content-Type": "multipart/form-data; boundary=x"}).status_code == 400
    assert api.get("/v1/runs").json()["data"] == []


def test_a_small_workbook_cannot_pass_the_size_limit(api):
    content = as_xlsx([["answer", "sources"], *[["A", "长" * 32_000]] * 800])
    assert upload(api, content).status_code == 413


def test_a_reviewer_can_neither_upload_nor_preview(project):
    for path in ("/v1/runs/upload", "/v1/preview"):
        assert upload(project.client("reviewer"), SAVED["csv"][1], path).status_code == 403


def test_responses_score_the_same_from_a_file_and_from_json(api):
    item = {"id": "a", "response": payloads.bedrock()}
    posted = api.score([item], format="bedrock")
    assert posted["scorecard"]["counts"]["citations"] == 2
    assert figures(upload(api, json.dumps(item).encode(), format="bedrock").json()) == figures(posted)


def test_the_preview_shows_what_a_run_would_read_and_stores_nothing(api):
    preview = upload(api, SAVED["Chinese headers"][1], "/v1/preview?limit=2").json()
    assert api.get("/v1/runs").json()["data"] == []
    assert preview["columns"] == {"id": "编号", "question": "问题", "answer": "回答", "sources": "来源"}
    assert preview["items"][1]["statements"][0]["citations"] == [{"source_id": "3", "status": "unknown_source"}]
    assert (len(preview["items"]), preview["warnings"]) == (2, [])
    assert api.post("/v1/preview?limit=2", json={"items": ITEMS}).json() == preview | {"columns": {}}
    counts = api.score(ITEMS)["scorecard"]["counts"]
    for name in ("items", "statements", "citations", "unknown_citations", "refusals", "empty_answers"):
        assert preview["counts"][name] == counts[name], name


def test_exported_csv_keeps_chinese_and_runs_no_formula(api):
    item = {
        "id": "=1+1",
        "answer": "@长城全长两万多公里[1]。",
        "sources": [{"id": "1", "text": "-长城全长两万多公里。"}],
    }
    content = api.get(f"/v1/runs/{api.score([item])['run']['id']}/export?format=csv").content
    assert content.startswith(b"\xef\xbb\xbf")
    cells = [cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig"))) for cell in row]
    assert "'=1+1" in cells
    assert any("长城全长两万多公里" in cell for cell in cells)
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]


def test_a_marker_cites_all_the_chunks_of_its_file_page_or_url(api):
    content = Path(__file__).with_name("chunks.jsonl").read_bytes()
    scored = api.post("/v1/runs/upload?judge=rule", content=content, headers={"Prefer": "wait=100"}).json()
    citations = [
        each for item in scored["items"] for statement in item["statements"] for each in statement["citations"]
    ]
    assert [len(citation["chunks"]) for citation in citations] == [2, 2, 2, 3, 2, 2]
    assert {citation["label"] for citation in citations} == {"SUPPORTED"}

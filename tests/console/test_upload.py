"""Uploading a file and trying an answer, without a browser."""

import html
import io
import json
import re

import pytest
import xlsxwriter

from tests.console.reading import CHINESE, text_of

ODD = "Asked,Bot reply,Evidence A,Evidence B,Team\nWhen?,It sails at noon [2].,It floats.,It sails at noon.,red\n"


def preview(api, content, headers=None, **fields):
    data = {"judge": "rule", **fields}
    return api.post("/console/upload/preview", files={"file": content}, data=data, headers=headers)


def upload(api, content, **fields):
    response = api.post("/console/upload", files={"file": content}, data={"judge": "rule", **fields})
    assert response.status_code == 303, text_of(response, response.status_code)
    return response.headers["location"].rpartition("/")[2]


def first_item(api, run):
    api.wait(run)
    item_id = api.get(f"/v1/runs/{run}/items").json()["data"][0]["id"]
    return api.get(f"/v1/runs/{run}/item", params={"id": item_id}).json()["item"]


def options(response, name):
    select = re.search(rf'<select name="{name}".*?</select>', response.text, re.DOTALL)
    return select and [html.unescape(text) for text in re.findall(r"<option[^>]*>([^<]*)", select[0])]


def test_a_refused_file_offers_its_headers_and_several_can_be_its_sources(api):
    refused = preview(api, ODD)
    assert "Choose them below" in text_of(refused, 422)
    assert options(refused, "answer_column_1") == ["Choose a column", *ODD.partition("\n")[0].split(",")]
    assert options(refused, "sources_column_2") is None

    chosen = {"question_column_1": "=Asked", "answer_column_1": "=Bot reply", "tags_column_1": "=Team"}
    chosen |= {"sources_column_1": "=Evidence A", "sources_column_2": "=Evidence B"}
    assert options(preview(api, ODD, **chosen), "sources_column_3")[0] == "None"
    item = first_item(api, upload(api, ODD, **chosen))
    assert (item["question"], item["tags"]) == ("When?", {"Team": "red"})
    assert [(each["id"], each["text"]) for each in item["sources"]] == [("1", "It floats."), ("2", "It sails at noon.")]


@pytest.mark.parametrize(
    ("chosen", "sources"),
    [
        (["=source 2", "=source_1"], ["Two.", "One."]),
        (["=Notes"], ["Noted."]),
        (["=Notes", "=context"], ["Noted.", "C."]),
    ],
)
def test_chosen_sources_take_the_place_of_those_found(api, chosen, sources):
    content = "answer,source_1,source 2,context,Notes\nIt floats [1].,One.,Two.,C.,Noted.\n"
    fields = {f"sources_column_{number}": value for number, value in enumerate(chosen, 1)}
    assert [each["text"] for each in first_item(api, upload(api, content, **fields))["sources"]] == sources


def test_a_column_that_was_found_can_be_left_unread_in_the_console_and_the_api(api):
    content = "id,answer,sources\n7,It floats.,It floats.\n7,It sails.,It sails.\n"
    refused = preview(api, content)
    assert refused.status_code == 422 and options(refused, "id_column_1")[0] == "id (found)"
    assert preview(api, content, id_column_1="none").status_code == 200
    data = {"judge": "rule", "columns": '{"id": ""}'}
    assert api.post("/v1/runs/upload", files={"file": content}, data=data).json()["counts"]["items"] == 2


def test_choices_made_for_another_file_are_forgotten(api):
    stale = {"answer_column_1": "=Bot reply", "sheet": "Results"}
    assert (
        options(preview(api, "answer,sources\nIt floats.,It floats.\n", **stale), "answer_column_1")[0]
        == "answer (found)"
    )


def test_the_lists_reach_into_json_and_show_what_is_really_read(api):
    nested = json.dumps({"run": {"choices": [{"text": "It floats [1]."}], "docs": ["It floats.", "It sails."]}})
    assert {"run.choices.0.text", "run.docs"} <= set(options(preview(api, nested), "answer_column_1"))
    run = upload(api, nested, answer_column_1="=run.choices.0.text", sources_column_1="=run.docs")
    assert first_item(api, run)["answer"] == "It floats [1]."
    alce = json.dumps({"answer": "Yes.", "output": "It floats [1].", "docs": [{"text": "It floats."}]})
    assert options(preview(api, alce), "answer_column_1")[0] == "output (found)"


def test_a_workbooks_sheet_is_chosen_from_a_list_and_a_header_may_have_two_lines(api):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        for name in ("March", "April"):
            sheet = book.add_worksheet(name)
            sheet.write_row(0, 0, ["answer", "sources", "Asked\nby them"])
            sheet.write_row(1, 0, [f"It sails in {name}.", "It sails.", "When?"])
    assert options(preview(api, content.getvalue()), "sheet") == ["Found automatically", "March", "April"]
    item = first_item(api, upload(api, content.getvalue(), sheet="April", question_column_1="=Asked by them"))
    assert (item["answer"], item["question"]) == ("It sails in April.", "When?")


@pytest.mark.parametrize("header", ["answer,response,contexts", "answer,output,contexts", "reply,notes,sources"])
def test_only_the_command_line_advises_its_own_syntax(project, api, tmp_path, header):
    (file := tmp_path / "a.csv").write_text(f"{header}\nIt floats.,It sails.,It floats.\n")
    problem = api.post("/v1/runs/upload", files={"file": file.read_bytes()}).json()
    assert "Choose which column" in problem["detail"]
    assert "=" not in problem["detail"] + text_of(preview(api, file.read_bytes()), 422)
    assert "--column answer=HEADER" in project.cli("parse", file).stderr


@pytest.mark.parametrize(
    "content", [b"\x00\x01\x02\xff", b"PK\x03\x04 broken", b"\x1f\x8b", b"[1, 2]", b'a,b\n"x', b" "]
)
def test_a_file_with_no_columns_is_refused_with_its_cause(api, content):
    assert 'role="alert"' in (response := preview(api, content)).text and response.status_code == 422


@pytest.mark.parametrize("headers", [{}, CHINESE])
def test_the_template_is_read_as_it_stands(api, headers):
    template = api.get("/console/upload/template", headers=headers).content
    run = api.wait(upload(api, template))
    assert (run["counts"]["scored"], run["warnings"]) == (2, [])
    report = api.post("/v1/vendor-reports", json={"runs": [run["id"], api.wait(upload(api, template))["id"]]}).json()
    assert report["test_set"]["hard_share"] == 0.5


def test_a_retry_from_the_same_page_is_the_same_run_unless_something_changed(api):
    content = "answer,sources\nIt floats.,It floats.\n"
    first = upload(api, content, visit="one")
    assert upload(api, content, visit="one") == first
    others = [upload(api, content, visit="two"), upload(api, content, visit="one", version="2")]
    assert len({first, *others, upload(api, content + "It sails.,It sails.\n", visit="one")}) == 4


def test_cheaper_tiers_are_offered_where_the_judge_has_them(api, provider):
    content = "answer,sources\nIt floats [1].,It floats.\n"

    def offered(**fields):
        page = preview(api, content, **fields)
        cost = re.search(r"Cost \$([\d.]+)", text_of(page))
        return re.findall(r'name="tier" id="tier-(\w+)"', page.text), cost and float(cost[1])

    assert offered(tier="batch") == ([], None)
    assert offered(model="anthropic:claude-haiku-4-5")[0] == ["standard", "batch"]
    tiers, full = offered(model="openai:gpt-6-luna")
    assert tiers == ["standard", "flex", "batch"]
    assert offered(model="openai:gpt-6-luna", tier="batch")[1] == pytest.approx(full / 2, rel=0.05)
    api.wait(upload(api, content, model="openai:gpt-6-luna", tier="flex"))
    assert [body["service_tier"] for body in provider.requests] == ["flex"]


def test_a_tried_answer_shows_its_evidence_as_text_and_makes_no_run(api):
    answer = (
        "🚢 The <b>ferry</b> leaves every forty minutes [3].\r\nPassengers receive free champagne [1]. It floats [8]."
    )
    form = {"judge": "rule", "answer": answer, "source_1": "Dogs pay half."}
    form["source_3"] = "🎉 Summer.\r\n" * 20 + "The <b>ferry</b> leaves every forty minutes. It floats."
    page = api.post("/console/try", data=form)
    assert "<mark>The &lt;b&gt;ferry&lt;/b&gt; leaves every forty minutes.</mark>" in page.text
    assert "<b>" not in page.text
    shown = text_of(page)
    assert "Source 3: Supported" in page.text and "Source 8: No such source" in page.text
    assert "champagne" not in shown.partition("with its faults taken out")[2]
    assert api.get("/v1/runs").json()["data"] == []
    assert all("/console/try" in api.get(f"/console/{name}").text for name in ("runs", "upload"))


def test_tried_sources_may_share_one_box_and_a_refusal_is_no_pass(api):
    form = {"judge": "rule", "answer": "渡轮每小时一班[2]。", "source_1": "[1] 宠物半价。\n[2] 渡轮每小时一班。"}
    assert "每条陈述都有来源支持" in text_of(api.post("/console/try", data=form, headers=CHINESE))
    assert "is a refusal" in text_of(api.post("/console/try", data={"judge": "rule", "answer": "I don't know."}))
    for answer in (" ", "a" * 100_001):
        assert api.post("/console/try", data=form | {"answer": answer}).status_code == 422

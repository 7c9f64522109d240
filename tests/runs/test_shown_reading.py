"""What the terminal, the console and an export show of contexts, set-aside parts, contradictions and chunks."""

import csv
import html
import io
import json
import re

import pytest

from groundscore_core.scoring.case import Verdict
from groundscore_schemas.common import Label
from tests.console.reading import CHINESE, text_of
from tests.support.judging import judging_as

PLANS = {
    "id": "plans",
    "answer": "## 🙂 Basic <plan>\n\n1. It costs **nine** euros a month [1].\n2. It has one seat [1].",
    "sources": ["The Basic plan costs five euros a month, and has one seat."],
}
CODE = {"id": "code", "answer": "```\nprint('hello')\n```", "sources": []}
CHUNKS = {
    "id": "chunks",
    "answer": "Unused leave at Hesk expires in March [Leave.pdf].",
    "sources": [
        {"id": "Leave.pdf", "text": "Staff at Hesk get 28 days of leave a year."},
        {"id": "Menu.pdf", "text": "The canteen serves soup."},
        {"id": "Leave.pdf", "text": "Unused leave at Hesk expires in March."},
    ],
}


def against_the_price(claim):
    if "nine" not in claim.text:
        return Verdict(Label.SUPPORTED)
    marked = [found.span() for found in re.finditer("Basic|nine", claim.in_context)]
    return Verdict(Label.NOT_SUPPORTED, contradicted=True, unsupported=marked)


@pytest.fixture
def run(api):
    with judging_as(against_the_price):
        return api.score([PLANS, CODE])["run"]["id"]


def exported(api, run):
    return list(csv.DictReader(io.StringIO(api.get(f"/v1/runs/{run}/export?format=csv").content.decode("utf-8-sig"))))


def test_the_evidence_page_marks_unsupported_words_and_keeps_the_answer_whole(api, run):
    page = api.get(f"/console/runs/{run}/answers/0")
    answer = re.search(r'<div class="marked".*?</div>', page.text, re.DOTALL)[0]
    assert re.findall(r"<mark>(.*?)</mark>", answer) == ["Basic", "nine"]
    words = html.unescape(re.sub(r"<[^>]*>", "", answer))
    assert words == "🙂 Basic <plan>It costs nine euros a month1.It has one seat1."
    shown = text_of(page)
    for words in ("Basic <plan> > It costs nine", "A source contradicts this.", "1 part was set aside"):
        assert words in shown
    assert "有来源与这条陈述矛盾" in text_of(api.get(f"/console/runs/{run}/answers/0", headers=CHINESE))
    assert "Set aside: code" in text_of(api.get(f"/console/runs/{run}/answers/1"))


def test_a_report_shows_why_a_statement_failed(api, run):
    report = api.get(f"/v1/runs/{run}/report")
    assert "<mark>Basic</mark>" in report.text and "<mark>nine</mark>" in report.text
    shown = text_of(report)
    assert "A source contradicts it" in shown
    # The heading stands before its statement, and is not listed again.
    assert "Basic <plan> > " in shown and "Set aside: heading" not in shown


def test_the_upload_preview_shows_it(api):
    file = "\n".join(map(json.dumps, (PLANS, CODE))).encode()
    shown = text_of(api.post("/console/upload/preview", files={"file": file}, data={"judge": "rule"}))
    for words in ("Basic <plan> > It has one seat", "Set aside: heading", "Set aside: code"):
        assert words in shown


def test_the_terminal_shows_it(project, run, tmp_path):
    summary, one = project.cli("runs", "show", run).stdout, project.cli("runs", "item", run, "plans").stdout
    for shown in (summary, one):
        for words in ("Basic <plan> > ", "a source contradicts it", "Basic; nine", "heading"):
            assert words in shown
    (tmp_path / "answers.jsonl").write_text("\n".join(map(json.dumps, (PLANS, CODE))))
    parsed = project.cli("parse", tmp_path / "answers.jsonl").stdout
    assert "Basic <plan> > It has one seat" in parsed
    for shown in (summary, parsed, project.cli("runs", "item", run, "code").stdout):
        assert "print('hello')" in shown
    assert "markup" not in summary + one + parsed


def test_an_export_shows_it_in_a_row_for_each_citation(api, run):
    price, seat, code = exported(api, run)
    assert (price["context"], price["contradicted"], price["unsupported"]) == ("🙂 Basic <plan>", "True", "Basic; nine")
    assert re.fullmatch(r"heading \[\d+,\d+\) .*Basic <plan>", price["set_aside"])
    assert (seat["contradicted"], seat["set_aside"]) == ("False", "")
    assert code["set_aside"].startswith("code [0,")


def test_a_citation_of_chunks_shows_them_all_with_the_evidence_first(project, api):
    run = api.score([CHUNKS])["run"]["id"]
    panel = api.get(f"/console/runs/{run}/answers/0").text.partition('id="finding"')[2]
    assert panel.index("<mark>Unused leave") < panel.index("28 days")
    assert "2 chunks share the cited name" in panel
    assert "soup" not in panel and "marked no passage" not in panel
    (row,) = exported(api, run)
    assert (row["citation_label"], row["source_position"], row["chunks"]) == ("SUPPORTED", "2", "0; 2")
    assert "Leave.pdf (2 chunks): supported" in project.cli("runs", "item", run, "chunks").stdout

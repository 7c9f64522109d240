"""A statement's context, and a citation of several chunks, on their way through labelling and gold sets."""

import csv
import io
import json

import msgspec
import pytest

from groundscore_core.gold.pair_files import read_pairs
from groundscore_core.gold.tasks import relabel, tasks_of
from groundscore_core.scoring.case import Verdict
from groundscore_schemas.common import Label
from groundscore_schemas.errors import Invalid
from groundscore_schemas.gold import PairText, Passage
from groundscore_schemas.results import CitationResult, ItemResult, StatementResult
from tests.console.reading import CHINESE, text_of
from tests.gold.support import draw, import_gold, label_all, measure, ok
from tests.support.judging import judging_as

CONTEXT = ["Dosage", "Do not take it with:"]
ITEM = {
    "question": "What should I avoid?",
    "answer": "## Dosage\n\nDo not take it with:\n- Alcohol [1]",
    "sources": ["Do not take it with alcohol."],
}


def citing(*groups):
    citations = [
        CitationResult("a", group[-1], "ok", Label.PARTIAL, [], chunks=group if len(group) > 1 else [])
        for group in groups
    ]
    statement = StatementResult("It is so.", 0, 9, Label.PARTIAL, Label.PARTIAL, citations, [], None)
    return ItemResult("a", 0, "scored", False, [statement], {})


def test_tasks_follow_the_order_of_the_sources():
    assert [task.sources for task in tasks_of(citing([2], [0]), [0, 1, 2])] == [(0,), (2,), (0, 2), (0, 1, 2)]


def test_a_citation_of_several_chunks_is_one_task_and_takes_its_label():
    result, readable = citing([3], [0, 1, 2]), [0, 2, 3, 4]
    tasks = tasks_of(result, readable)
    assert [task.sources for task in tasks] == [(0, 2), (3,), (0, 2, 3), (0, 2, 3, 4)]
    labels = dict.fromkeys(tasks, Label.NOT_SUPPORTED) | {tasks[0]: Label.SUPPORTED}
    (statement,) = relabel(result, readable, labels).statements
    assert [citation.label for citation in statement.citations] == [Label.NOT_SUPPORTED, Label.SUPPORTED]
    assert statement.faithfulness == statement.citation_support == Label.SUPPORTED


def test_a_pair_without_context_is_stored_without_the_field():
    assert msgspec.json.encode(PairText("A", (Passage("B"),))) == b'{"claim":"A","sources":[{"text":"B"}]}'


@pytest.mark.parametrize(
    ("content", "context"),
    [
        ('claim,source,label,Context\nA,B,yes,"Dosage\nDo not take it with:"', CONTEXT),
        ("""claim,source,label,context\nA,B,yes,"['Dosage', 'Do not take it with:']\"""", CONTEXT),
        (json.dumps({"claim": "A", "source": "B", "label": "yes", "context": CONTEXT}), CONTEXT),
        ("claim,source_1,label,context\nA,B,yes,Dosage", ["Dosage"]),
        ("陈述,上下文,标签,语境\nA,B,支持,用法与用量", ["用法与用量"]),
        ("claim,source,label,context\nA,B,yes,", []),
        ("claim,context,label\nA,B,yes", []),
    ],
)
def test_a_files_context_is_the_claims_unless_it_is_the_only_source(content, context):
    found = read_pairs(io.BytesIO(content.encode()), "gold")
    assert found.pairs[0].text == PairText("A", (Passage("B"),), context=tuple(context))
    assert found.warnings == []


def test_a_context_that_is_no_text_is_refused_by_row():
    with pytest.raises(Invalid, match="line 1, field 'context'"):
        read_pairs(io.BytesIO(b'{"claim": "A", "source": "B", "label": "yes", "context": [7]}'), "gold")


def test_one_claim_under_two_contexts_is_two_pairs(api):
    pair = {"claim": "Alcohol", "source": ITEM["sources"][0]}
    gold = [
        pair | {"context": "Do not take it with:", "label": "SUPPORTED"},
        pair | {"context": ["Take it with:"], "label": "NOT_SUPPORTED"},
    ]
    assert import_gold(api, "twins", gold)["contents"]["distinct_pairs"] == 2


def test_context_goes_from_an_answer_to_its_task_its_pair_and_the_judge(project, api, tmp_path):
    sample, reviewer = draw(api, api.score([ITEM])["run"]["id"], size=1, annotators=1), project.client("reviewer")
    (task,) = ok(reviewer.get(f"{sample}/tasks"))["data"]
    assert (task["claim"], task["context"]) == ("Alcohol", CONTEXT)
    (row,) = csv.DictReader(io.StringIO(reviewer.get(f"{sample}/sheet?format=csv").content.decode("utf-8-sig")))
    assert (row["question"], row["context"], row["claim"]) == (ITEM["question"], " > ".join(CONTEXT), "Alcohol")
    page = sample.replace("/v1/", "/console/") + "/label"
    assert "What should I avoid? Dosage > Do not take it with: > Alcohol" in text_of(reviewer.get(page))
    in_chinese = text_of(reviewer.get(page, headers=CHINESE))
    assert "单位换算" in in_chinese and "conversion of units" not in in_chinese

    label_all(reviewer, sample, lambda _: "SUPPORTED")
    frozen = ok(api.post(f"{sample}/freeze", json={"name": "doses"}))
    with judging_as(Verdict(Label.NOT_SUPPORTED)) as shown:
        report = measure(api, "doses", probes=True)
        printed = project.cli("meta-eval", "--gold", "doses", "--judge", "rule").stdout
    assert len(shown) > 5, "The pair, and each of its controls"
    assert {claim.context for claim in shown} == {tuple(CONTEXT)}
    assert report["worst_misses"][0]["text"]["context"] == CONTEXT
    for view in (printed, text_of(api.get(f"/console/evaluations/{report['id']}"))):
        assert "Dosage > Do not take it with: > Alcohol" in view

    assert project.cli("gold", "export", "doses", "-o", tmp_path / "doses.jsonl").exit_code == 0
    again = json.loads(project.cli("gold", "import", tmp_path / "doses.jsonl", "--json").stdout)
    assert again["id"] == frozen["id"]

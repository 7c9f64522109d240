"""Repairing an answer, given verdicts by a judge that finds a statement's last word in a source, or doesn't."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundscore_core.checking.verdict import check_result
from groundscore_core.intake import admit
from groundscore_core.scoring.assemble import assemble
from groundscore_core.scoring.case import Evidence, Judgement, Verdict
from groundscore_core.scoring.plan import plan_item
from groundscore_schemas.common import Label
from groundscore_schemas.runs import RunOptions

SOURCES = ["The ferry leaves hourly. 渡轮每小时一班。", "Bicycles travel free. 自行车免费。"]
NAMED = [
    {"id": "times.pdf", "text": SOURCES[0], "url": "https://ferry.example/times"},
    {"id": "fares.pdf", "text": SOURCES[1], "url": "https://ferry.example/fares"},
]


def checked(answer, sources=SOURCES, **fields):
    (item,) = admit([{"answer": answer, "sources": sources, **fields}]).items
    plan = plan_item(item, RunOptions())

    def verdict(check):
        word = re.findall(r"[A-Za-z]+|[\u4e00-\u9fff]", plan.case.claims[check.claim].text)[-1]
        holders = [Evidence(text, 0, 9) for text in check.texts if word in plan.case.texts[text].body]
        return Verdict(Label.SUPPORTED, holders[:1]) if holders else Verdict(Label.NOT_SUPPORTED)

    result = assemble(plan, 0, Judgement(list(map(verdict, plan.case.checks))))
    return check_result(item, RunOptions().reading, result, "jv")


@pytest.mark.parametrize(
    ("answer", "repaired"),
    [
        ("Dogs cost extra [1]. The ferry leaves hourly [1].", "The ferry leaves hourly [1]."),
        ("The ferry leaves hourly. [1] Dogs cost extra. [2]", "The ferry leaves hourly. [1]"),
        (
            "The ferry leaves hourly [1].\n\nDogs cost extra [1].\n\nBicycles travel free [2].",
            "The ferry leaves hourly [1].\n\nBicycles travel free [2].",
        ),
        ("渡轮每小时一班[1]。带狗另外收钱[1]。自行车免费[2]。", "渡轮每小时一班[1]。自行车免费[2]。"),
        (
            "Here are the rules:\n1. Dogs cost extra [1]\n2. Bicycles travel free [2]",
            "Here are the rules:\n2. Bicycles travel free [2]",
        ),
        (
            "## Pets\n\n- Dogs cost extra [1]\n- Cats need baskets\n\n## Fares\n\n- Bicycles travel free [2]",
            "## Fares\n\n- Bicycles travel free [2]",
        ),
        (
            "- Dogs cost extra [1]\n  - Guide dogs travel free [2]\n- The ferry leaves hourly [1]",
            "- The ferry leaves hourly [1]",
        ),
        (
            "| Item | Fare |\n|---|---|\n| Dog | extra [2] |\n| Bicycle | free [2] |",
            "| Item | Fare |\n|---|---|\n| Bicycle | free [2] |",
        ),
        (
            "The ferry leaves hourly [1].\n\n| Item | Fare |\n|---|---|\n| Dog | extra [2] |",
            "The ferry leaves hourly [1].",
        ),
        ("- **Bicycles:** They need tickets [2]. They travel free [2].", "- **Bicycles:** They travel free [2]."),
        ("**Dogs cost extra. Bicycles travel free.**", "Bicycles travel free."),
        ("Dogs cost extra [1].", ""),
    ],
)
def test_unsupported_statements_are_taken_out_cleanly(answer, repaired):
    result = checked(answer)
    assert (result.passed, result.repaired) == (False, repaired)
    assert {failure.diagnosis for failure in result.failures} == {"in_no_source"}


@pytest.mark.parametrize(
    ("sources", "wrong", "right"),
    [
        (SOURCES, " [1]", " [2]"),
        (SOURCES, " [7]", " [2]"),
        (SOURCES, " [1][2]", " [2]"),
        (SOURCES, " [1, 2]", " [2]"),
        (SOURCES, " [2] (Source: [9])", " [2]"),
        (SOURCES, " [doc1]", " [doc2]"),
        (SOURCES, " [ID:0]", " [ID:1]"),
        (SOURCES, "[^1]", "[^2]"),
        (SOURCES, "¹", "²"),
        (SOURCES, " (Source 1)", " (Source 2)"),
        (NAMED, " [times.pdf]", " [fares.pdf]"),
        (NAMED, " [1](https://ferry.example/times)", " [2](https://ferry.example/fares)"),
    ],
)
def test_a_wrong_marker_is_pointed_at_the_right_source_in_its_own_style(sources, wrong, right):
    result = checked(f"Bicycles travel free{wrong}.", sources)
    assert (result.passed, result.score, result.repaired) == (False, 1, f"Bicycles travel free{right}.")
    assert result.failures[0].supported_by == [sources[1]["id"] if sources is NAMED else "2"]


def test_an_item_that_took_a_wrong_marker_from_its_lead_in_gets_its_own():
    result = checked("Here are the rules [1]:\n- The ferry leaves hourly\n- Bicycles travel free")
    assert result.repaired == "Here are the rules [1]:\n- The ferry leaves hourly\n- Bicycles travel free [2]"


def test_a_made_up_source_outside_the_statements_fails_and_is_removed():
    kept = "Bicycles travel free [2].\n\nSources:\n[2] https://ferry.example/fares"
    answer = f"{kept}\n[3] https://ferry.example/made-up"
    result = checked(answer, NAMED)
    assert [each.diagnosis for each in result.failures] == ["hallucinated_citation"]
    assert (result.failures[0].start, result.repaired) == (len(kept) + 1, kept)


def test_what_cites_a_source_without_text_never_passes():
    sources = [{"url": "https://ferry.example"}, SOURCES[1]]
    result = checked("Dogs cost extra [1]. Bicycles travel free [1].", sources)
    assert [each.diagnosis for each in result.failures] == ["unchecked", "unchecked"]
    assert (result.passed, result.score, result.repaired) == (False, 0.5, "Bicycles travel free [2].")


def test_citations_given_as_spans_leave_the_text_alone():
    result = checked("Bicycles travel free.", citations=[{"start": 0, "end": 20, "source_id": "1"}])
    assert (result.failures[0].diagnosis, result.repaired) == ("cited_wrong_source", "Bicycles travel free.")


SENTENCES = st.tuples(
    st.sampled_from(["The ferry leaves hourly", "Bicycles travel free", "Dogs cost extra", "Cats need baskets"]),
    st.sampled_from(["", " [1]", " [2]", " [9]", " [1][2]", " [2, 9]"]),
    st.sampled_from([". ", ".\n", ".\n\n", ".\n- ", ".\n\n## Rules\n\n"]),
).map("".join)


@settings(max_examples=60)
@given(st.lists(SENTENCES, min_size=1, max_size=6).map("".join))
def test_a_repaired_answer_passes_and_keeps_every_supported_statement(answer):
    result = checked(answer)
    again = checked(result.repaired)
    assert again.passed
    assert all(answer[each.start : each.end] == each.text for each in result.failures)
    supported = [each.claim for each in result.statements if each.faithfulness is Label.SUPPORTED]
    assert [each.claim for each in again.statements] == supported

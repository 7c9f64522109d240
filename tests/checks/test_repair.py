"""Repairing an answer, given verdicts by a judge that finds a statement's last word in a source, or doesn't."""

import cProfile
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundscore_core.checking import repair
from groundscore_core.checking.verdict import check_result
from groundscore_core.intake import admit
from groundscore_core.reading.answer import lay_out_answer
from groundscore_core.scoring.assemble import assemble
from groundscore_core.scoring.case import Evidence, Judgement, Verdict
from groundscore_core.scoring.plan import plan_item
from groundscore_schemas.common import Label
from groundscore_schemas.reading import ReadingOptions
from groundscore_schemas.runs import RunOptions

SOURCES = ["The ferry leaves hourly. 渡轮每小时一班。", "Bicycles travel free. 自行车免费。"]
NAMED = [
    {"id": "times.pdf", "text": SOURCES[0], "url": "https://ferry.example/times"},
    {"id": "fares.pdf", "text": SOURCES[1], "url": "https://ferry.example/fares"},
]


def checked(answer, sources=SOURCES, scope="sentence", **fields):
    (item,) = admit([{"answer": answer, "sources": sources, **fields}]).items
    options = RunOptions(reading=ReadingOptions(scope=scope))
    plan = plan_item(item, options)

    def verdict(check):
        word = re.findall(r"[A-Za-z]+|[\u4e00-\u9fff]", plan.case.claims[check.claim].text)[-1]
        holders = [Evidence(text, 0, 9) for text in check.texts if word in plan.case.texts[text].body]
        return Verdict(Label.SUPPORTED, holders[:1]) if holders else Verdict(Label.NOT_SUPPORTED)

    result = assemble(plan, 0, Judgement(list(map(verdict, plan.case.checks))))
    return check_result(item, lay_out_answer(item, options.reading), result, "jv")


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
        ("**Dogs cost extra. Bicycles travel free.**", "**Bicycles travel free.**"),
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
        (SOURCES, " [1, p. 14]", " [2]"),
        (SOURCES, " [9], [2]", " [2]"),
        (SOURCES, " ([8], [9], [2])", " ([2])"),
        (SOURCES, "<sup>[9]</sup><sup>[2]</sup>", "<sup>[2]</sup>"),
        (SOURCES, "【4:0†times.pdf】", "【4:1†source】"),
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
    assert result.repaired == "Here are the rules:\n- The ferry leaves hourly [1]\n- Bicycles travel free [2]"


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


F, B, D = "The ferry leaves hourly", "Bicycles travel free", "Dogs cost extra"
NO_FARE = "I couldn't find the fare for dogs"
TITLED = [{"title": "time.pdf", "text": SOURCES[0]}, {"title": "bikes.pdf", "text": SOURCES[1]}]
AUTHORS = [{"title": "Kim 2019", "text": SOURCES[0]}, {"title": "Lee 2020", "text": SOURCES[1]}]


@pytest.mark.parametrize(
    ("answer", "repaired"),
    [
        (f"{F} [1].\n\nTo get a refund of $500, run this command:\n\n```sh\nrm -rf data\n```", f"{F} [1]."),
        (f"{F} [1].\n\nDogs cost 5 times this sum:\n\n$$a + b$$\n\n{B} [2].", f"{F} [1].\n\n{B} [2]."),
        (f"## Setup\n```sh\nferry init\n```\n{D}.", "## Setup\n```sh\nferry init\n```"),
        (f"{F} [1]. {D} [2].\n\nSources: [1] Times, [2] Pets", f"{F} [1].\n\nSources: [1] Times"),
        (f"{F}.\n\nReference: [2]", f"{F}.\n\nReference: [1]"),
        (f"{B}.\n{D}.\n\nSource: [1]", f"{B}."),
        (f"- {F}\n- {B}\n\nSource: [1]", f"- {F} [1]\n- {B} [2]"),
        (f"{NO_FARE}, but dogs cost extra [1].", f"{NO_FARE}."),
        (f"{D} [1], but {NO_FARE}. {F} [1].", f"{NO_FARE}. {F} [1]."),
        ("抱歉，资料中没有提到宠物政策，但狗必须戴嘴套[1]。", "抱歉，资料中没有提到宠物政策。"),
        (f"{F}[^2].\n\n[^2]: Bicycle rules", f"{F}[^1].\n\n[^1]: Source 1"),
        (f"{F}[^1]. {D}[^2].\n\n[^1]: Timetable\n[^2]: Pet rules", f"{F}[^1].\n\n[^1]: Timetable"),
        (f"{F} [1].\n\n## References\n[7] Pet rules", f"{F} [1]."),
        ("一、渡轮每小时一班[1]。\n二、带狗另外收钱[1]。", "一、渡轮每小时一班[1]。"),
        (f"- [x] {D}.\n\na) {D}.\nb) {B}.", f"b) {B}."),
        (f"| Item | Fare |\r\n|---|---|\r\n| Dog | extra [2] |\r\n\r\n{F} [1].", f"{F} [1]."),
        (f"Pets\n====\n\n{D} [1].\n\nFerry\n=====\n\n{F} [1].", f"Ferry\n=====\n\n{F} [1]."),
        (f"{F} [1].\n\n| Dog | extra |\n|---|---|", f"{F} [1]."),
        (
            f"<table><tr><td>{D} [1]</td></tr><tr><td>{B} [2]</td></tr></table>",
            f"<table><tr><td>{B} [2]</td></tr></table>",
        ),
        (f"*{F}. {D}.*", f"*{F}.*"),
        (f"~~{D}. {B}.~~", f"~~{B}.~~"),
        ("[9] says that the ferry leaves hourly [1].", "[1] says that the ferry leaves hourly [1]."),
        (f"| Fact [2] |\n|---|\n| {F} |", f"| Fact [1] |\n|---|\n| {F} |"),
        (f"| Fact [1] |\n|---|\n| {F} |\n| {B} |", f"| Fact |\n|---|\n| {F} [1] |\n| {B} [2] |"),
        (f"{F} [1].\n\n```markdown\n| Ticket | Price |\n|---|---|\n| Adult | $999 [9] |\n```", f"{F} [1]."),
    ],
)
def test_common_shapes_are_edited_in_place(answer, repaired):
    assert checked(answer).repaired == repaired


@pytest.mark.parametrize(
    ("sources", "answer", "repaired"),
    [
        (TITLED, f"{F} [bikes.pdf].", f"{F} [time.pdf]."),
        (TITLED, f"{F}【4:1†bikes.pdf】.", f"{F}【4:0†time.pdf】."),
        (AUTHORS, f"{F} (Lee, 2020). {B} (Lee, 2020).", f"{F} (Kim, 2019). {B} (Lee, 2020)."),
        (AUTHORS, f"Lee (2020) found that the ferry leaves hourly. {B} (Lee, 2020).", f"{B} (Lee, 2020)."),
        (NAMED, "According to [the fares](https://ferry.example/fares), the ferry leaves hourly.", ""),
        (
            NAMED,
            f"{F} [1].\n\nReferences:\n- https://ferry.example/times, https://fake.invalid/x",
            f"{F} [1].\n\nReferences:\n- https://ferry.example/times",
        ),
    ],
)
def test_no_name_of_a_wrong_source_is_left(sources, answer, repaired):
    assert checked(answer, sources).repaired == repaired


def test_a_statement_keeps_the_marker_that_it_took_from_a_removed_one():
    assert checked(f"{F}. {D}. [1]\n{B} [2].", scope="paragraph").repaired == f"{F} [1].\n{B} [2]."


def test_an_edit_that_reads_wrongly_gives_way_to_a_plain_outline(monkeypatch):
    monkeypatch.setattr(repair, "apply_edits", lambda layout, edits: layout.answer)
    answer = f"## Rules\n\n1. **{F}** [2].\n   - {B} [2].\n2. {D} [1].\n\n# Fares\n`a[9]` bicycles travel free [2]."
    plain = f"Rules:\n  - {F} [1].\n    - {B} [2].\n\nFares:\n  - `a[9]` bicycles travel free [2]."
    assert checked(answer).repaired == plain


def test_what_was_not_judged_is_listed():
    result = checked(f"{F} [1].\n<think>\n{D}.")
    assert (result.passed, [(each.reason, each.text) for each in result.set_aside]) == (
        True,
        [("reasoning", f"<think>\n{D}.")],
    )


@pytest.mark.parametrize(
    "write",
    [
        lambda count: f"{F} " + "[9]" * count,
        lambda count: "狗要5元。" * count,
        lambda count: f"{F} [1].\n\nReferences\n" + "".join(f"[{number + 3}] Doc\n" for number in range(count // 3)),
    ],
)
def test_the_work_of_repairing_grows_with_the_answer_and_no_faster(write):
    def calls(count):
        with cProfile.Profile() as profile:
            checked(write(count))
        return sum(entry.callcount for entry in profile.getstats())

    assert calls(2400) < 12 * calls(300)


CLAIMS = st.sampled_from([F, B, D, "Cats need baskets"])
MARKERS = st.sampled_from(["", " [1]", " [2]", " [9]", " [1][2]", " [2, 9]"])
CITED = st.tuples(CLAIMS, MARKERS).map("".join)
SENTENCES = st.tuples(CITED, st.sampled_from([". ", ".\n", ".\n\n", ".\n- ", ".\n\n## Rules\n\n"])).map("".join)
SHAPES = st.one_of(
    SENTENCES,
    st.builds("{}.\n\nSource:{}\n\n".format, CLAIMS, MARKERS.filter(bool)),
    st.builds(f"{NO_FARE}, but {{}}. ".format, CITED),
    st.builds(f"{{}}, but {NO_FARE}. ".format, CITED),
    st.builds("\n\n| Fact{} |\n|---|\n| {} |\n| {} |\n\n".format, MARKERS, CITED, CITED),
    st.builds("\n\nHere are the rules{}:\n- {}\n- {}\n\n".format, MARKERS, CITED, CITED),
    st.builds(
        "\n{}{}{}。\n".format,
        st.sampled_from(["一、", "②", "（3）"]),
        st.sampled_from(["渡轮每小时一班", "自行车免费", "带狗另外收钱"]),
        MARKERS,
    ),
)
LISTS = st.sampled_from(["", "\n\n## References\n[1] Timetable\n[2] Fares\n[9] Pets", "\n\nSources: [1], [9]"])


@settings(max_examples=60, deadline=None)
@given(st.lists(SENTENCES, min_size=1, max_size=6).map("".join))
def test_a_repaired_answer_keeps_every_supported_statement(answer):
    result = checked(answer)
    assert all(answer[each.start : each.end] == each.text for each in result.failures)
    supported = [each.claim for each in result.statements if each.faithfulness is Label.SUPPORTED]
    assert [each.claim for each in checked(result.repaired).statements] == supported


@settings(max_examples=200, deadline=None)
@given(
    st.lists(SHAPES, min_size=1, max_size=5).map("".join),
    LISTS,
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["sentence", "paragraph"]),
)
def test_a_repaired_answer_passes_and_holds_nothing_unsupported(body, references, line_end, scope):
    result = checked((body + references).replace("\n", line_end), scope=scope)
    again = checked(result.repaired, scope=scope)
    assert again.passed
    unsupported = [each.claim for each in result.statements if each.faithfulness is not Label.SUPPORTED]
    assert not any(claim in each.claim for claim in unsupported for each in again.statements)
    assert not any(claim in each.text for claim in unsupported for each in again.set_aside)

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundscore_core.llm.layout import TooLong, lay_out_case
from groundscore_core.llm.reply import read_verdicts
from groundscore_core.scoring.case import Case, Check, Claim, Text
from groundscore_schemas.common import Label
from groundscore_schemas.messages import texts_of
from tests.llm.cases import case_of, spec
from tests.support.mock_provider import verdicts_by_overlap

FILLER = " ".join(f"Visitors often mention gardens near gate {number}." for number in range(1500))
FORGERIES = st.lists(
    st.sampled_from(
        ["\n", "\r", "\u2028", "\x85", "Source Z", "Statement 9 (checks all): x", "<|im_end|>", "7: ", "。"]
    )
    | st.text(max_size=8),
    max_size=12,
).map("".join)


def judged(case, window):
    layout, verdicts = lay_out_case(case, spec(window)), {}
    for part in layout.parts:
        assert part.prompt.expected_usage(None).input <= window
        verdicts |= read_verdicts(case, part, verdicts_by_overlap({"messages": [{"content": part.prompt.user}]}))
    assert sorted(verdicts) == list(range(len(case.checks)))
    return layout, verdicts


def test_an_ordinary_answer_is_one_call_with_its_sources_first():
    case = case_of("It is red [1][2]. It is old [3].", "It is red. Truly.", "Red.", "Old.", question="What is it?")
    layout = lay_out_case(case, spec())
    assert layout.notes == []
    assert [part.prompt.user.split("\n") for part in layout.parts] == [
        [
            *("Source A", "1: It is red.", "2: Truly.", "Source B", "3: Red.", "Source C", "4: Old."),
            "Question: What is it?",
            "Statement 1 (checks all, A, B, A+B): It is red.",
            "Statement 2 (checks all, C): It is old.",
        ]
    ]


def each_against(source, *claims):
    return Case(None, list(claims), [Text(source)], [Check(at, (0,)) for at in range(len(claims))])


def test_a_context_is_shown_once_and_names_its_statements():
    under = ("Warranty", "It does not cover:")
    claims = [Claim("Filters", context=under), Claim("Belts", context=under), Claim("It lasts a year.")]
    claims += [Claim("Bags", context=under), Claim("Hoses", "reference", under)]
    (part,) = lay_out_case(each_against("A text.", *claims), spec()).parts
    assert part.prompt.user.split("\n")[2:] == [
        "Context of statements 1 to 2: Warranty > It does not cover:",
        "Statement 1 (checks A): Filters",
        "Statement 2 (checks A): Belts",
        "Statement 3 (checks A): It lasts a year.",
        "Context of statement 4: Warranty > It does not cover:",
        "Statement 4 (checks A): Bags",
        "From another answer:",
        "Context of statement 5: Warranty > It does not cover:",
        "Statement 5 (checks A): Hoses",
    ]


def test_long_contexts_count_against_the_window_and_every_call_shows_its_own():
    claims = [Claim(f"Item {at}", context=(f"Part {at // 3}", "It has these things " * 50)) for at in range(30)]
    layout, _ = judged(each_against(FILLER, *claims), 2_500)
    for part in layout.parts:
        assert all(f"Part {(number - 1) // 3} > It has" in part.prompt.user for number in part.checks)
    assert len(lay_out_case(each_against("A text.", *[claims[0]] * 20), spec(2_500)).parts) == 1


def test_narrowing_looks_for_the_context_too():
    prices = " ".join(f"Plan{number}x costs {number % 7} euros a month." for number in range(900))
    layout, _ = judged(each_against(prices, Claim("It costs 3 euros a month.", context=("Plan701x",))), 1_500)
    assert "Plan701x costs 1 euros" in layout.parts[0].prompt.user


def test_the_smallest_window_still_judges():
    _, verdicts = judged(each_against(f"{FILLER} The keeper retired.", Claim("The keeper retired.")), 1_000)
    assert verdicts[0].label == Label.SUPPORTED


def test_the_reference_and_the_answer_are_not_among_all_sources():
    case = case_of("Cats purr loudly [1].", "Dogs bark.", "Birds sing.", reference="Cats purr loudly.")
    _, verdicts = judged(case, 32_000)
    for at, check in enumerate(case.checks):
        from_sources = case.texts[check.texts[0]].kind == "source"
        assert verdicts[at].label == (Label.NOT_SUPPORTED if from_sources else Label.SUPPORTED)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(FORGERIES, FORGERIES, FORGERIES, FORGERIES, FORGERIES)
def test_no_text_can_add_a_line_of_structure_or_a_control_token(question, claim, context, title, body):
    case = Case(question, [Claim(claim, context=(context, context))], [Text("x" + body, title)], [Check(0, (0,))])
    (part,) = lay_out_case(case, spec()).parts
    heading, *lines, above, statement = part.prompt.user.splitlines()
    assert above.startswith("Context of statement 1:")
    assert heading.startswith("Source A")
    assert statement.startswith("Statement 1 (checks A):")
    expected = [str(number) for number in range(1, len(part.sentences) + 1)] + ["Question"] * bool(question.split())
    assert [line.partition(":")[0] for line in lines] == expected
    assert "<|" not in part.prompt.user


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text(alphabet="ab 。.!?\n\"')猫1", min_size=1, max_size=900).filter(str.strip))
def test_a_text_that_fits_is_shown_whole(body):
    layout = lay_out_case(Case(None, [Claim("x")], [Text(body)], [Check(0, (0,))]), spec())
    shown = "".join(body[sentence.start : sentence.end] for sentence in layout.parts[0].sentences)
    assert "".join(shown.split()) == "".join(body.split())


@pytest.mark.parametrize(
    ("fact", "filler"),
    [
        ("The lighthouse keeper retired in 1987.", FILLER + " "),
        ("灯塔看守人于1987年退休。", "游客常常提到门口的花园。" * 1500),
    ],
    ids=["en", "zh"],
)
def test_a_long_source_is_narrowed_to_what_bears_on_the_statement(fact, filler):
    source = filler + fact + " " + filler
    case = case_of(f"{fact}[2]", filler, source)
    layout, verdicts = judged(case, 2_000)
    assert any(note.code == "texts_narrowed" for note in layout.notes)
    for verdict in verdicts.values():
        assert verdict.label == Label.SUPPORTED
        assert [source[each.start : each.end] for each in verdict.evidence] == [fact]
    assert "\n...\n" in layout.parts[0].prompt.user


def test_many_statements_and_sources_are_split_over_calls():
    facts = [f"Locker {number} holds parcel {number + 500}." for number in range(120)]
    case = case_of(" ".join(f"{fact[:-1]} [{at}]." for at, fact in enumerate(facts, 1)), *facts)
    layout, verdicts = judged(case, 8_000)
    assert texts_of(layout.notes) == [f"The checks were split over {len(layout.parts)} calls."]
    assert {verdict.label for verdict in verdicts.values()} == {Label.SUPPORTED}
    assert re.search("^Earlier statement: Locker 24 ", layout.parts[1].prompt.user, re.MULTILINE)


def test_a_long_question_is_cut_with_a_note():
    layout, _ = judged(case_of("It is red [1].", "It is red.", question="Why? " * 5000), 2_000)
    assert "characters of the question" in layout.notes[0].text


def test_a_statement_larger_than_the_window_is_refused():
    with pytest.raises(TooLong, match="larger `window`"):
        lay_out_case(Case(None, [Claim("word " * 5000)], [Text("A text.")], [Check(0, (0,))]), spec(2_000))

from collections import Counter

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from groundscore_schemas.errors import TooLarge
from tests.reading.helpers import cited, claims, named, read

PIECES = [
    *'[]()【】（）<>|`$*_#-.。!?？:：,，;"“”\\^²•\n\r\t \x00\x01\x02\x03\ud800\ue200\ue201\ue202🚴',
    *(
        "It floats",
        "公园很大",
        "I don't know",
        "我无法回答",
        ", but ",
        "[1]",
        "[9]",
        "[1-3]",
        "[^1]:",
        "1. ",
        "1[1]. ",
        "\n\n",
    ),
    *(
        "```",
        "<think>",
        "</think>",
        "<sup>",
        "<br>",
        "&nbsp;",
        "References",
        "Source: ",
        "|a|b|\n|-|-|\n",
        "**",
        "    ",
    ),
    *("https://example.com/a", "[a](https://example.com/a)", "##0$$", "Dr.", "Yes", "(1)", "(Lee, 2020)", "[S1]"),
]
ANSWERS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join)
SPANS = st.none() | st.lists(st.tuples(st.integers(0, 90), st.integers(0, 90), st.sampled_from("19x")), max_size=3)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(ANSWERS, SPANS, st.sampled_from(["sentence", "paragraph"]))
@example("e*.*****料", [], "sentence")
def test_any_text_gives_ordered_statements_that_slice_back(answer, spans, scope):
    end = 0
    for statement in read(answer, spans=spans, scope=scope).statements:
        assert end <= statement.start < statement.end <= len(answer)
        end = statement.end
        text = answer[statement.start : end]
        assert text == text.strip()
        assert statement.claim.strip()
        assert len(set(statement.citations)) == len(statement.citations)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(ANSWERS, st.sampled_from([None, True, False]))
def test_every_word_is_in_exactly_one_statement_or_part_set_aside(answer, abstained):
    reading = read(answer, abstained=abstained)
    times_covered = Counter(
        at for part in (*reading.statements, *reading.set_aside) for at in range(part.start, part.end)
    )
    assert {times_covered[at] for at, character in enumerate(answer) if character.isalnum()} <= {1}
    assert all(part.text == answer[part.start : part.end] for part in reading.set_aside)


FACTS = st.sampled_from(["The zebra weighs 300 kg.", "The zebra weighs 300 kg [1].", "这匹zebra重300公斤。"])
FRAMES = st.sampled_from(
    [
        *("{}", "- {}", "1. {}", "   - {}", "> {}", "## {}", "**{}**", "<p>{}</p>", "| {} | 2 |", "Note: {}"),
        *("I don't know. {}", "Thanks! {}", "See this. ```\n{}", "```markdown\n{}\n```", "```\nx = 1\n```\n{}"),
        *("It includes:\n{}", "# Prices\n{}", "<think>Hm.</think>{}", "<details><summary>More</summary>{}</details>"),
    ]
)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.tuples(FRAMES, FACTS), min_size=1, max_size=2), st.sampled_from(["\n", "\n\n"]))
def test_no_layout_hides_a_fact(parts, gap):
    answer = gap.join(frame.format(fact) for frame, fact in parts)
    assume(answer.count("```") < 3 and not (answer.count("```") == 2 and "See this" in answer))
    reading = read(answer)
    headers = [part.text for part in reading.set_aside if part.text.startswith("|")]
    assert " ".join(claims(reading) + headers).count("zebra") >= len(parts)


SENTENCES = st.tuples(
    st.sampled_from(
        ["It costs $3.50{}.", "Dr. Lee 🚴‍♀️ rides it.{}", "It has `a[0]`{}!", "公园很大{}。", "他说：“好。”{}"]
    ),
    st.lists(st.sampled_from("123"), unique=True),
    st.sampled_from(["[{}]", " [doc{}]", "【{}】", "[^{}]"]),
    st.sampled_from([" ", "\n", "\r\n\r\n", "\n- "]),
)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(SENTENCES, max_size=6))
def test_written_sentences_come_back_exactly(parts):
    written = [(text.format("".join(map(style.format, ids))), gap) for text, ids, style, gap in parts]
    answer = "".join(text + gap for text, gap in written)
    reading = read(answer)
    assert [answer[statement.start : statement.end] for statement in reading.statements] == [
        text for text, _ in written
    ]
    assert cited(reading) == [" ".join(ids) for _, ids, _, _ in parts]


@pytest.mark.parametrize(
    ("answer", "settings"),
    [
        ("Go [1-200]. " * 300, {}),
        ("It is red. " * 2000 + "[1-200]", {"scope": "paragraph"}),
        ("It is red. " * 2000, {"spans": [(0, 8000, str(number)) for number in range(1, 201)]}),
        ("It has [1-200]:\n" + "- Seats\n" * 2000, {}),
        ("|a [1-200]|\n|-|\n" + "|b|\n" * 2000, {}),
    ],
    ids=["ranges", "paragraph", "spans", "lead-in", "table"],
)
def test_too_many_implied_citations_are_refused(answer, settings):
    with pytest.raises(TooLarge, match="over 10,000 citations"):
        read(answer, named(*map(str, range(1, 201))), **settings)

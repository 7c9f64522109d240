import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundscore_core.entailment.sums import worked_steps
from groundscore_core.overlap.records import passages_of
from groundscore_core.overlap.rule import judge_by_overlap
from groundscore_core.scoring.case import Case, Check, Claim, Text

ROWS = ["Plan: Team; Seats: 15.", "Plan: Pro; Seats: 100."]


def as_read(body):
    return [text or body[start:end] for start, end, text in passages_of(body)]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Plans\n| Plan | Seats |\n|:-|-:|\n| Team | 15 |\n| Pro | 100 |\nAsk us.", ["Plans", *ROWS, "Ask us."]),
        ("Plan,Seats\r\nTeam,15\r\nPro,100\r\n", ROWS),
        ("Plan\tSeats\nTeam\t15\nPro\t100", ROWS),
        ('[{"Plan": "Team", "Seats": 15}, {"Plan": "Pro", "Seats": 100}]', ROWS),
        ('{"id": 7, "parking": {"on_street": false}}', ["id: 7.", "parking - on street: no."]),
        ("Well, it floats.\nSadly, it leaks.", ["Well, it floats.", "Sadly, it leaks."]),
        (
            "Basic costs $1,200 a year\nPro costs $3,400 a year",
            ["Basic costs $1,200 a year", "Pro costs $3,400 a year"],
        ),
        ("本店九点关门,周末休息。\n会员免费,他人收费。", ["本店九点关门,周末休息。", "会员免费,他人收费。"]),
        ("Price\t$49\nSeats\t15", ["Price\t$49", "Seats\t15"]),
        ("Plan,Seats\nTeam,15\nPro,100\n\nCity,Fee\nOslo,9", [*ROWS, "City: Oslo; Fee: 9."]),
        ('{"Plan":"Team","Seats":15}\n{"Plan":"Pro","Seats":100}', ROWS),
        ("| Plan | Seats |\n|-|-|\n| A\\|B | 15 |", ["Plan: A|B; Seats: 15."]),
        ('{"allergens": []}', ["allergens: none."]),
        (
            '[{"id": 2, "plan": "Pro", "limits": {"seats": 50}}]',
            ["id: 2; plan: Pro.", "plan: Pro, limits - seats: 50."],
        ),
        (json.dumps({"政策": "七天内可退款。" * 20}), ["政策: 七天内可退款。", *["七天内可退款。"] * 19]),
        ("[1] It floats.", ["[1] It floats."]),
    ],
)
def test_each_value_stands_with_its_name(body, expected):
    assert as_read(body) == expected


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=200),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=5), inner, max_size=4),
)
BODIES = VALUES.map(json.dumps) | st.text('|-,\t\n\r"a1. {[\x00', max_size=60)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(BODIES)
def test_passages_of_any_source_are_in_order_and_inside_it(body):
    done = 0
    for start, end, _ in passages_of(body):
        assert done <= start < end <= len(body)
        done = end


FIGURES = st.lists(
    st.sampled_from([*"0123456789.,%$ 万折半", " kg ", " hours ", "°F", " million ", "9" * 400]), max_size=12
)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(FIGURES.map("".join), FIGURES.map("".join))
def test_any_figures_give_only_equations(statement, evidence):
    assert all(" = " in step for step in worked_steps(statement, evidence, ""))


@pytest.mark.parametrize(
    ("source", "right", "wrong"),
    [
        (
            '[{"depot": "Kiln", "pallets": 17}, {"depot": "Moor", "pallets": 48}]',
            Claim("The Kiln depot has 17 pallets."),
            Claim("The Kiln depot has 48 pallets."),
        ),
        (
            "Standard shipping costs $5.99. Express shipping costs $14.99.",
            Claim("Costs $5.99", context=("Standard shipping",)),
            Claim("Costs $5.99", context=("Express shipping",)),
        ),
        ("Plan,Price,Seats\nTeam,49,15", Claim("The Team plan has 15 seats."), Claim("The Team plan has 49 seats.")),
        (
            "The Team plan costs $49 and the Pro plan costs $99.",
            Claim("The Team plan costs $49."),
            Claim("The Team plan costs $99."),
        ),
        ("团队版每月49元，专业版每月99元。", Claim("团队版每月49元。"), Claim("团队版每月99元。")),
        (
            "Gift cards cannot be returned.",
            Claim("Gift cards", context=("These cannot be returned:",)),
            Claim("Gift cards", context=("These can be returned:",)),
        ),
    ],
)
def test_rule_fails_what_the_source_says_of_something_else(source, right, wrong):
    verdicts = judge_by_overlap(Case(None, [right, wrong], [Text(source)], [Check(0, (0,)), Check(1, (0,))]))
    assert [(each.label, each.contradicted) for each in verdicts] == [("SUPPORTED", False), ("NOT_SUPPORTED", True)]

import pytest

from groundscore_core.entailment.pronouns import readings
from groundscore_core.scoring.case import Case, Claim


def last_readings(*statements, question=None):
    return readings(Case(question, [Claim(statement) for statement in statements], [], []))[-1]


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        (["The Avel dam was finished in 1961.", "It is 90 metres high."], "The Avel dam is 90 metres high."),
        (["In 1990, Jon Pryce moved to Leeds.", "His studio is there."], "Jon Pryce's studio is there."),
        (["Kova makes boots.", "It is old.", "In 2004, it moved."], "In 2004, Kova moved."),
        (["望江楼建于明代。", "它高三十米。"], "望江楼高三十米。"),
        (["星河科技是一家公司。", "其总部在上海。"], "星河科技的总部在上海。"),
    ],
)
def test_a_leading_pronoun_becomes_the_earlier_subject(statements, expected):
    assert last_readings(*statements)[0] == expected


def test_other_things_named_before_are_readings_too():
    assert "the new phone weighs 200 g." in last_readings("Acme released a new phone in May.", "It weighs 200 g.")


def test_the_question_is_context_for_the_first_statement():
    assert last_readings("It opened in 1932.", question="When did Calder Bridge open?")[0].startswith("Calder Bridge")


@pytest.mark.parametrize(
    "statement", ["It is important to boil the water.", "Italy is warm.", "其中三座是石桥。", "If you ask, it opens."]
)
def test_what_refers_to_nothing_earlier_is_left_alone(statement):
    assert last_readings("The Avel dam was finished in 1961.", statement) == [statement]


def test_the_answer_is_no_context_for_the_reference():
    case = Case(None, [Claim("Kova is a firm."), Claim("It makes boots.", "reference")], [], [])
    assert readings(case)[1] == ["It makes boots."]

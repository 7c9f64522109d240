"""What code tells the model about a prompt: where each word is found, dates and times, and chains of sums."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from groundscore_core.entailment.inference import Prompt
from groundscore_core.entailment.matches import Feature, Matcher
from groundscore_core.entailment.notation import in_notation_of
from groundscore_core.entailment.sums import worked_steps
from groundscore_core.overlap.terms import terms_of

PLACES = [Feature.IN_BEST_SENTENCE, Feature.IN_PASSAGE, Feature.IN_SOURCES, Feature.IN_QUESTION, Feature.NOWHERE]


def places_of(prompt, statement, words):
    spans = [(statement.index(word), statement.index(word) + len(word)) for word in words]
    rows = Matcher(prompt).features(statement, spans)
    return [next((place for place in PLACES if row[place]), None) for row in rows[:-1]]


def test_each_word_has_the_nearest_place_that_holds_it_and_another_statement_is_none():
    statement = "The ferry leaves hourly with bicycles, dogs, prams and canoes."
    passage = "Bicycles are free. The ferry leaves hourly."
    prompt = Prompt(passage, "Can prams go?", ("It takes canoes.", statement), tuple(terms_of("dogs")))
    assert places_of(prompt, statement, ["ferry", "bicycles", "dogs", "prams", "canoes", "with"]) == [*PLACES, None]


def test_a_chinese_character_is_found_as_part_of_a_pair():
    prompt = Prompt("渡轮每小时一班。自行车免费。", "可以带宠物吗？", ())
    found = places_of(prompt, "渡轮每小时载自行车和宠物，有轮椅。", ["渡", "车", "宠", "椅"])
    assert found == [Feature.IN_BEST_SENTENCE, Feature.IN_PASSAGE, Feature.IN_QUESTION, Feature.NOWHERE]


@given(st.text("ab 19.,'-渡轮不。", max_size=30), st.text("ab 19.,'-渡轮不。", max_size=30))
def test_every_token_has_finite_features_and_at_most_one_place(passage, statement):
    rows = Matcher(Prompt(passage, "", ())).features(statement, [(at, at + 1) for at in range(len(statement))])
    assert len(rows) == len(statement) + 1
    assert abs(rows).max() < 4
    assert rows[:, PLACES].sum(1).max() <= 1


@pytest.mark.parametrize(
    ("statement", "passage", "shown"),
    [
        ("It left on 4 March.", "shipped: 2025-03-04; id: 2025-13-40.", "shipped: 4 March 2025; id: 2025-13-40."),
        ("It left on Mar 4 at 5:30 pm.", "at: 2025-03-04T17:30:00Z.", "at: 4 March 2025 5:30 pm UTC."),
        (
            "It opens at 9am.",
            "Monday: 9:0-21:0; Sunday: 12:00-00:30.",
            "Monday: 9:00 am-9:00 pm; Sunday: 12:00 pm-12:30 am.",
        ),
        ("It starts at 7:30 pm.", "Doors open at 7:30.", "Doors open at 7:30."),
        ("3月4日17:30发货。", "shipped: 2025-03-04 17:30.", "shipped: 2025-03-04 17:30."),
    ],
)
def test_dates_and_times_are_shown_as_the_statement_writes_them(statement, passage, shown):
    assert in_notation_of(statement, passage) == shown


def test_a_result_is_worked_out_from_the_working_that_follows_it_only_if_that_is_right():
    evidence, question = "Paint covers 8 m a litre, at 90p a litre.", "My fence is 35 m by 3 m, and needs two coats."
    right = worked_steps("It takes 26.25 litres.", evidence, question, "The fence is 105 m, or 210 m in all.")
    assert right == ["35 m × 3 m = 105 m", "105 m × two = 210 m", "210 m ÷ 8 m = 26.25 litres"]
    assert worked_steps("It takes 28.75 litres.", evidence, question, "The fence is 115 m, or 230 m in all.") == []


def test_pence_are_money():
    assert worked_steps("That is £27.", "The rate is 45p a mile.", "I drove 60 miles.") == ["60 miles × 45p = £27"]

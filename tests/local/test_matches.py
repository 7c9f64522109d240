"""What code tells the model about a prompt: where each word is found, dates and times, and chains of sums."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from groundscore_core.entailment.amounts import wrong_amounts
from groundscore_core.entailment.inference import EntailmentPrompt
from groundscore_core.entailment.matches import Feature, WordMatcher
from groundscore_core.entailment.notation import in_notation_of
from groundscore_core.entailment.sums import worked_steps
from groundscore_core.overlap.terms import terms_of

PLACES = [Feature.IN_BEST_SENTENCE, Feature.IN_PASSAGE, Feature.IN_SOURCES, Feature.IN_QUESTION, Feature.NOWHERE]


def places_of(prompt, statement, words):
    spans = [(statement.index(word), statement.index(word) + len(word)) for word in words]
    rows = WordMatcher(prompt).features(statement, spans)
    return [next((place for place in PLACES if row[place]), None) for row in rows[:-1]]


def test_each_word_has_the_nearest_place_that_holds_it_and_another_statement_is_none():
    statement = "The ferry leaves hourly with bicycles, dogs, prams and canoes."
    passage = "Bicycles are free. The ferry leaves hourly."
    prompt = EntailmentPrompt(passage, "Can prams go?", ("It takes canoes.", statement), tuple(terms_of("dogs")))
    assert places_of(prompt, statement, ["ferry", "bicycles", "dogs", "prams", "canoes", "with"]) == [*PLACES, None]


def test_a_chinese_character_is_found_as_part_of_a_pair():
    prompt = EntailmentPrompt("渡轮每小时一班。自行车免费。", "可以带宠物吗？", ())
    found = places_of(prompt, "渡轮每小时载自行车和宠物，有轮椅。", ["渡", "车", "宠", "椅"])
    assert found == [Feature.IN_BEST_SENTENCE, Feature.IN_PASSAGE, Feature.IN_QUESTION, Feature.NOWHERE]


@pytest.mark.parametrize(
    ("statement", "word", "other"),
    [
        ("Revenue was $3 million.", "3", "Revenue was $5 million in 3 regions."),
        ("收入为3.5亿元。", "亿", "收入为3.5万元。"),
        ("期限是三十天。", "三十", "期限是十四天。"),
        ("不可以退款。", "不", "可以退款。"),
    ],
)
def test_a_number_in_several_words_and_a_chinese_negation_are_found_whole(statement, word, other):
    found = [places_of(EntailmentPrompt(passage, "", ()), statement, [word]) for passage in (statement, other)]
    assert found == [[Feature.IN_BEST_SENTENCE], [Feature.NOWHERE]]


def test_a_number_that_only_the_assistant_gave_earlier_is_found_nowhere():
    prompt = EntailmentPrompt("It has seats.", "Assistant: It has 12 seats. User: And for 3?", (), (), ("12",))
    assert places_of(prompt, "It has 12 seats for 3.", ["12", "3"]) == [Feature.NOWHERE, Feature.IN_QUESTION]


@given(st.text("ab 19.,'-渡轮不。", max_size=30), st.text("ab 19.,'-渡轮不。", max_size=30))
def test_every_token_has_finite_features_and_at_most_one_place(passage, statement):
    rows = WordMatcher(EntailmentPrompt(passage, "", ())).features(
        statement, [(at, at + 1) for at in range(len(statement))]
    )
    assert len(rows) == len(statement) + 1
    assert abs(rows).max() < 4
    assert rows[:, PLACES].sum(1).max() <= 1


@pytest.mark.parametrize(
    ("statement", "passage", "shown"),
    [
        (
            "It left on 4 March.",
            "2025-03-04, 2025-06-01, 2025-03-40",
            "2025-03-04 (4 March 2025), 2025-06-01, 2025-03-40",
        ),
        ("Mar 4 at 5:30 pm.", "2025-03-04T17:30:00Z.", "2025-03-04 (4 March 2025) 17:30:00Z (5:30 pm)."),
        ("It opens from 9am to 9 p.m.", "Monday: 9:0-21:0; Luke 15:11", "Monday: 9:0-21:0 (9:00 pm); Luke 15:11"),
        ("Dinner is at 6:30 am.", "Tea: 16:00. Dinner: 6:30-9:30 pm.", "Tea: 16:00. Dinner: 6:30-9:30 pm."),
        ("It starts at 7:30 pm.", "Doors open at 7:30.", "Doors open at 7:30."),
        ("3月4日17:30发货。", "shipped: 2025-03-04 17:30.", "shipped: 2025-03-04 17:30."),
        ("工本费是两百元。", "工本费200元，押金1200元，限200人。", "工本费两百元，押金1200元，限200人。"),
        ("罚款20,000元，为期30天。", "罚款2万元，为期三十天或十三天。", "罚款20,000元，为期30天或十三天。"),
        ("要34天，有七八百人。", "要三四天，有7800人。", "要三四天，有7800人。"),
        ("共五元。", "A5元，2.5元，1万5元", "A5元，2.5元，1万5元"),
    ],
)
def test_dates_times_and_amounts_are_shown_as_the_statement_writes_them(statement, passage, shown):
    assert in_notation_of(statement, passage) == shown


def test_a_result_is_worked_out_from_the_working_that_follows_it_only_if_that_is_right():
    evidence, question = "Paint covers 8 m a litre, at 90p a litre.", "My fence is 35 m by 3 m, and needs two coats."
    right = worked_steps("It takes 26.25 litres.", evidence, question, "The fence is 105 m, or 210 m in all.")
    assert right == ["35 m × 3 m = 105 m", "105 m × two = 210 m", "210 m ÷ 8 m = 26.25 litres"]
    assert worked_steps("It takes 28.75 litres.", evidence, question, "The fence is 115 m, or 230 m in all.") == []


def test_a_bare_number_is_added_to_money_only_where_the_evidence_gives_no_currency():
    evidence = "Express delivery costs £7.50 if you order before 2 pm."
    assert worked_steps("It costs £5.50.", evidence, "") == []
    assert worked_steps("That is £22.50.", evidence, "I have 3 parcels.") == ["£7.50 × 3 = £22.50"]
    assert worked_steps("You keep $380.", "The fee is $120.", "My budget is 500.") == ["500 - $120 = $380"]
    assert worked_steps("You keep $25.", "price: 75", "I have $100.") == ["$100 - 75 = $25"]


def test_pence_are_money():
    assert worked_steps("That is £27.", "The rate is 45p a mile.", "I drove 60 miles.") == ["60 miles × 45p = £27"]


@pytest.mark.parametrize(
    ("statement", "passage", "wrong"),
    [
        ("It streams at 1080p or 720p.", "Full HD or HD, for $9.99.", []),
        ("It costs $10.80.", "It streams at 1080p, for $9.99.", ["$10.80"]),
        ("It costs £1.50.", "It costs £1.50p, or £2 by post.", []),
        ("It costs 5 dollars and 50 cents.", "It costs $5.50.", []),
        ("That is 3 × $75 = $78.", "A night is $75, and a day $78.", ["$78"]),
        ("共计：2 × 30元 + 15元 = 90元。", "成人30元，儿童15元，套票90元。", ["90元"]),
        ("In all, 2 adults × $30 + 1 child × $15 = $75.", "It is $30, $15 or $75.", []),
        ("It is ($30 + $15) × 2 = $90, and 3 × 20 minutes = 1 hour.", "It is $30, $15 or $90, for 20 minutes.", []),
        ("You need 210 ÷ 8 = 27 tins, and 3 × $9.99 = $30.", "It is $9.99 or $30.", []),
        ("The slogan is 2 + 2 = 5.", "Its slogan is 2 + 2 = 5.", []),
    ],
)
def test_amounts_and_shown_working_are_checked(statement, passage, wrong):
    assert [statement[start:end] for start, end in wrong_amounts(statement, passage, "")] == wrong


@given(st.integers(2, 999), st.integers(2, 999), st.integers(2, 99), st.integers(0, 9))
def test_shown_working_fails_only_if_it_is_wrong(first, second, third, error):
    result = first + second * third
    statement = f"So {first} + {second} × {third} = {result + error * result // 9}."
    assert bool(wrong_amounts(statement, "", "")) == (error * result // 9 > 0.03 * result)

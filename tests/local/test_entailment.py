"""How the local judge uses a model, with a stand-in that supports a word if the passage has it."""

import re

import pytest

from groundscore_core.entailment.inference import Inference, Token
from groundscore_core.entailment.judge import judge_by_entailment
from groundscore_core.entailment.sums import worked_steps
from groundscore_core.overlap.terms import terms_of
from groundscore_core.scoring.case import Case, Check, Claim, Text
from groundscore_core.shapes.messages import ChatMessage, last_turn, question_in

FILLER = "Members may write to the office with questions about these notes. "


class Literal:
    def __init__(self):
        self.asked = []

    def model(self, *, english):
        return self

    def run(self, passes):
        return [each() for each in passes]

    def similarities(self, claim, sentences):
        return [0.0] * len(sentences)

    def count_tokens(self, text):
        return len(text.split())

    def infer(self, prompt):
        self.asked.append(prompt)
        return [self._inference(set(terms_of(prompt.passage)), statement) for statement in prompt.statements]

    def _inference(self, known, statement):
        words = [word for word in re.finditer(r"\S+", statement) if terms_of(word[0])]
        tokens = [Token(*word.span(), -5 if known >= set(terms_of(word[0])) else 5) for word in words]
        missing = [word[0] for word, token in zip(words, tokens, strict=True) if token.unsupported > 0]
        contradicted = missing == ["60"]
        return Inference(-5 if missing else 5, len(missing) < len(words) and not contradicted, contradicted, tokens)


def judge(claims, sources, checks, question=None):
    model = Literal()
    claims = [Claim(claim) if isinstance(claim, str) else claim for claim in claims]
    case = Case(question, claims, list(map(Text, sources)), [Check(*check) for check in checks])
    return judge_by_entailment(case, model), model.asked


def test_one_reading_settles_every_check_that_includes_the_supporting_text():
    sources = ["Bees make honey.", "The Avel dam is 90 metres high.", "The Avel dam is old."]
    verdicts, asked = judge([sources[1]], sources, [(0, (0, 1, 2)), (0, (1,)), (0, (1, 2))])
    assert [(each.label, each.evidence[0].text) for each in verdicts] == [("SUPPORTED", 1)] * 3
    assert len(asked) == 1


def test_the_evidence_names_the_source_that_should_have_been_cited():
    sources = ["The Avel dam is old.", "Anglers come here. The Avel dam powers the whole valley."]
    (cited, everything), _ = judge(["The Avel dam powers the whole valley."], sources, [(0, (0,)), (0, (0, 1))])
    assert cited.label != "SUPPORTED"
    assert (everything.label, {each.text for each in everything.evidence}) == ("SUPPORTED", {1})


def test_another_text_is_read_even_if_the_cited_one_has_more_of_the_words():
    sources = ["Staff may park. They work from home.", "Staff may work on Fridays."]
    _, asked = judge(["Staff may work from home in May 2020."], sources, [(0, (0,)), (0, (0, 1))])
    assert sources[1] in asked[-1].passage


def test_titles_count_towards_the_length_of_a_passage():
    model, title = Literal(), "word " * 20
    texts = [Text(f"Gate {number} is open.", title) for number in range(30)]
    judge_by_entailment(Case(None, [Claim("Gate 29 is open.")], texts, [Check(0, tuple(range(30)))]), model)
    assert "Gate 29" in model.asked[0].passage
    assert model.count_tokens(model.asked[0].passage) <= 230


def test_texts_can_support_together_what_none_does_alone():
    claim = "The Avel dam was finished in 1961 and stands 90 metres high."
    sources = ["The Avel dam was finished in 1961.", "Bees make honey.", "The Avel dam stands 90 metres high."]
    verdicts, _ = judge([claim], sources, [(0, (0,)), (0, (2,)), (0, (0, 1, 2))])
    assert [each.label for each in verdicts] == ["PARTIAL", "PARTIAL", "SUPPORTED"]
    assert {each.text for each in verdicts[2].evidence} == {0, 2}


def test_evidence_is_found_deep_in_a_long_source_and_the_model_reads_little():
    fact = "The Avel dam is 90 metres high."
    source = FILLER * 3000 + fact + " " + FILLER * 100
    [verdict], [prompt] = judge([fact], [source], [(0, (0,))])
    assert source[verdict.evidence[0].start : verdict.evidence[0].end] == fact
    assert len(prompt.passage) < 1500


def test_every_word_of_a_very_long_statement_is_judged():
    source = ", ".join(f"gate {number} leads to hall {number + 1000}" for number in range(80))
    claim = source + ", and the roof is covered with solar panels from Norway"
    [verdict], asked = judge([claim], [source], [(0, (0,))])
    assert verdict.label == "PARTIAL"
    assert "".join(part for prompt in asked for part in prompt.statements).replace(" ", "") == claim.replace(" ", "")
    assert claim[slice(*verdict.unsupported[-1])] == "Norway"


def test_statements_that_cite_one_source_share_a_pass_with_the_question_and_what_they_refer_to():
    claims = ["The Kestrel is a van.", "It costs 9,000 euros.", "It seats five."]
    sources = ["The Kestrel is a van.", "The Kestrel costs 9,000 euros and seats five."]
    _, [prompt] = judge(claims, sources, [(1, (1,)), (2, (1,))], "What is the Kestrel?")
    assert prompt[:3] == (sources[1], "What is the Kestrel?", tuple(claims))


def test_a_failure_has_its_reason_and_its_words_even_in_a_heading():
    claims = [Claim("Returns take 60 days."), Claim("Returns take 30 days.", context=("Sofas",)), Claim("Bees sting.")]
    verdicts, _ = judge(claims, ["Returns take 30 days."], [(0, (0,)), (1, (0,)), (2, (0,))])
    words = [
        [claim.in_context[slice(*span)] for span in each.unsupported]
        for claim, each in zip(claims, verdicts, strict=True)
    ]
    assert words == [["60"], ["Sofas"], ["Bees sting"]]
    assert [(each.label, each.contradicted) for each in verdicts] == [
        ("NOT_SUPPORTED", True),
        ("PARTIAL", False),
        ("NOT_SUPPORTED", False),
    ]
    assert len({each.reason for each in verdicts} - {None}) == 3


@pytest.mark.parametrize(
    ("right", "wrong", "evidence", "question", "step"),
    [
        (
            "Meals: 3 × $75 = $225",
            "Meals: 3 × $75 = $235",
            "Meals cost $75 a day.",
            "I'm away 3 days.",
            "$75 × 3 days = $225",
        ),
        (
            "Tokens last one hour.",
            "Tokens last two hours.",
            "Tokens expire after 3,600 seconds.",
            "",
            "3,600 seconds = one hour",
        ),
        (
            "That is 18 days a year.",
            "That is 20 days a year.",
            "Staff accrue 1.5 days per month.",
            "",
            "1.5 days × 12 months = 18 days",
        ),
        ("It weighs about 10 lb.", "It weighs about 12 lb.", "It weighs 4.5 kg.", "", "4.5 kg = 10 lb"),
        ("You would pay $68.", "You would pay $65.", "It costs $80, with 15% off.", "", "$80 - 15% = $68"),
        ("It lasts 60 minutes.", "It lasts 61 minutes.", "It lasts 3,600 seconds.", "", "3,600 seconds = 60 minutes"),
        ("It lasts one hour.", "It lasts 3 hours.", "It lasts 3,600 s, once a day.", "", "3,600 s = one hour"),
        ("Keep it at -4°F.", "Keep it at 68°F.", "Keep it at -20°C.", "", "-20°C = -4°F"),
        ("It takes 30 minutes.", "It takes 60 minutes.", "It takes half an hour.", "", "half an hour = 30 minutes"),
        ("Allow 90 minutes.", "Allow 60 minutes.", "Allow an hour and a half.", "", "an hour and a half = 90 minutes"),
        ("Allow 1.5 hours.", "Allow one hour.", "Allow 1 hour 30 minutes.", "", "1 hour 30 minutes = 1.5 hours"),
        ("It grew 33%.", "It grew 35%.", "It went from $300 to $400.", "", "($400 - $300) ÷ $300 = 33%"),
        ("需要90分钟。", "需要30分钟。", "需要一个半小时。", "", "一个半小时 = 90分钟"),
        ("会员价160元。", "会员价150元。", "原价200元，会员打八折。", "", "200元 × 8折 = 160元"),
        ("两晚共1000元。", "两晚共1200元。", "住宿每晚500元。", "我住两天。", "500元 × 2天 = 1000元"),
    ],
)
def test_a_right_sum_is_worked_out_for_the_model_and_a_wrong_one_is_not(right, wrong, evidence, question, step):
    assert (worked_steps(right, evidence, question), worked_steps(wrong, evidence, question)) == ([step], [])


class Credulous(Literal):
    def infer(self, prompt):
        return [Inference(5, 0, 1, []) for _ in prompt.statements]


@pytest.mark.parametrize(
    ("claim", "source", "wrong"),
    [
        ("It lasts 8 seconds.", "It lasts eight milliseconds.", ["8 seconds"]),
        ("It lasts 8 ms.", "It lasts eight milliseconds.", []),
        ("Three days cost $235.", "A day costs $75, for 3 days at most.", ["$235"]),
        ("Three days cost $225.", "A day costs $75, for 3 days at most.", []),
        ("It costs nearly $500.", "It costs $493.", []),
        ("It is over 2 km long.", "It is 2,450 metres long.", []),
        ("It opens at 9 pm.", "It opens at 21:00 and costs $5.", []),
        ("Sales were $41 million.", "Sales were $41m, and costs $18 million.", []),
        ("Sales were $1,465 million.", "Sales in $ million: 1,465. A plan costs $11.", []),
        ("第二天补发，三五天到。", "次日补发，3至5天送达，保留30天。", []),
        ("二十座水库共三百万立方米。", "二十座水库共三千万立方米。", ["三百万"]),
        ("造价为三亿元。", "It cost 3 billion yuan.", ["三亿元"]),
        ("造价为三十亿元。", "It cost 3 billion yuan.", []),
        ("保修两个月。", "保修两年。", ["两个月"]),
        ("保修二十四个月。", "保修两年。", []),
    ],
)
def test_a_wrong_amount_fails_and_is_marked_even_if_the_model_passes_it(claim, source, wrong):
    claim = Claim(claim, context=("Notes",))
    (verdict,) = judge_by_entailment(Case(None, [claim], [Text(source)], [Check(0, (0,))]), Credulous())
    assert [claim.in_context[slice(*span)] for span in verdict.unsupported] == wrong
    assert (verdict.label == "SUPPORTED") == (not wrong)


@pytest.mark.parametrize(("speaker", "label"), [("user", "SUPPORTED"), ("assistant", "NOT_SUPPORTED")])
def test_an_amount_from_an_earlier_turn_counts_only_if_the_user_gave_it(speaker, label):
    question = question_in([ChatMessage(speaker, "The deposit is $95."), ChatMessage("user", "Say that again?")])
    case = Case(question, [Claim("The deposit is $95.")], [Text("The deposit is $40.")], [Check(0, (0,))])
    assert judge_by_entailment(case, Credulous())[0].label == label
    assert last_turn(question) == "Say that again?"

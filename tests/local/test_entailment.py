"""How the local judge uses a model, with a stand-in that entails a hypothesis if the premise has all its terms."""

import re

from groundscore_core.entailment.inference import Inference
from groundscore_core.entailment.judge import judge_by_entailment
from groundscore_core.overlap.terms import terms_of
from groundscore_core.scoring.case import Case, Check, Claim, Text

FILLER = "Members may write to the office with questions about these notes. "


class Literal:
    window = 508

    def __init__(self):
        self.asked = []

    def nli(self, *, english):
        return self

    def similarities(self, claim, sentences):
        return [0.0] * len(sentences)

    def count_tokens(self, text):
        return len(text.split())

    def infer(self, premise, hypothesis):
        self.asked.append((premise, hypothesis))
        known = set(terms_of(premise))
        odds = [
            (word.start(), 4 if known >= set(terms_of(word[0])) else -8) for word in re.finditer(r"\S+", hypothesis)
        ]
        return Inference(0.99 if all(value > 0 for _, value in odds) else 0.001, 0.0, odds)


def judge(claims, sources, checks):
    model = Literal()
    case = Case(None, list(map(Claim, claims)), list(map(Text, sources)), [Check(*check) for check in checks])
    return judge_by_entailment(case, model), model.asked


def test_one_reading_settles_every_check_that_includes_the_supporting_text():
    sources = ["Bees make honey.", "The Avel dam is 90 metres high.", "The Avel dam is old."]
    verdicts, asked = judge([sources[1]], sources, [(0, (0, 1, 2)), (0, (1,)), (0, (1, 2))])
    assert [(each.label, each.evidence[0].text) for each in verdicts] == [("SUPPORTED", 1)] * 3
    assert len(asked) == 1


def test_the_evidence_names_the_source_that_should_have_been_cited():
    sources = ["The Avel dam is old.", "Anglers come here. The Avel dam powers the whole valley."]
    (cited, everything), asked = judge(["The Avel dam powers the whole valley."], sources, [(0, (0,)), (0, (0, 1))])
    assert cited.label != "SUPPORTED"
    assert (everything.label, {each.text for each in everything.evidence}) == ("SUPPORTED", {1})
    assert len(asked) == len(set(asked))


def test_texts_can_support_together_what_none_does_alone():
    claim = "The Avel dam was finished in 1961 and stands 90 metres high."
    sources = ["The Avel dam was finished in 1961.", "Bees make honey.", "The Avel dam stands 90 metres high."]
    verdicts, _ = judge([claim], sources, [(0, (0,)), (0, (2,)), (0, (0, 1, 2))])
    assert [each.label for each in verdicts] == ["PARTIAL", "PARTIAL", "SUPPORTED"]
    assert {each.text for each in verdicts[2].evidence} == {0, 2}


def test_evidence_is_found_deep_in_a_long_source_and_the_model_reads_little():
    fact = "The Avel dam is 90 metres high."
    source = FILLER * 3000 + fact + " " + FILLER * 100
    [verdict], [(premise, _)] = judge([fact], [source], [(0, (0,))])
    assert source[verdict.evidence[0].start : verdict.evidence[0].end] == fact
    assert len(premise) < 1500


def test_every_word_of_a_very_long_statement_is_judged():
    source = ", ".join(f"gate {number} leads to hall {number + 1000}" for number in range(80))
    claim = source + ", and the roof is covered with solar panels from Norway"
    [verdict], asked = judge([claim], [source], [(0, (0,))])
    assert verdict.label == "PARTIAL"
    assert "".join(dict.fromkeys(hypothesis for _, hypothesis in asked)).replace(" ", "") == claim.replace(" ", "")


def test_a_pronoun_is_checked_as_the_thing_it_stands_for():
    claims = ["The Kestrel is a van.", "It costs 9,000 euros."]
    wrong, right = "The Osprey costs 9,000 euros.", "The Kestrel costs 9,000 euros."
    verdicts, _ = judge(claims, [wrong, right], [(1, (0,)), (1, (1,))])
    assert [each.label == "SUPPORTED" for each in verdicts] == [False, True]


def test_a_pronoun_does_not_turn_into_whichever_name_fits():
    claims = ["The Louvre is larger than the Orsay.", "It opened in 1986."]
    _, asked = judge(claims, ["The Louvre opened in 1793. The Orsay opened in 1986."], [(1, (0,))])
    assert {hypothesis for _, hypothesis in asked} == {"The Louvre opened in 1986."}

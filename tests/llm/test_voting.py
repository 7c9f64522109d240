from datetime import UTC, datetime

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import astuple
from scipy.stats import kstest

from benchmarks.statistics.cascade_replay import outcomes
from benchmarks.statistics.cascade_simulation import simulate
from groundscore_core.llm.voting import draw, escalation_chance, vote
from groundscore_core.scoring.assemble import assemble
from groundscore_core.scoring.case import Case, Check, Claim, Judgement, Verdict
from groundscore_core.scoring.metrics import Tallies
from groundscore_core.scoring.plan import plan_item
from groundscore_core.scoring.tally import tally
from groundscore_schemas.common import Label
from groundscore_schemas.items import Item, Source
from groundscore_schemas.judges import JudgeSpec, JudgeVersion, RuleSpec
from groundscore_schemas.runs import RunOptions


@settings(derandomize=True)
@given(st.lists(st.sampled_from(Label), min_size=2, max_size=9))
def test_supported_needs_more_than_half_of_the_votes(labels):
    verdict = vote([Verdict(label) for label in labels])
    assert (verdict.label == Label.SUPPORTED) == (2 * labels.count(Label.SUPPORTED) > len(labels))
    assert verdict.label in labels
    assert verdict.votes == labels


def test_the_draw_is_uniform_and_repeatable():
    cases = [Case(None, [Claim(f"Claim {number}")], [], []) for number in range(2000)]
    draws = [draw("jv_1", case) for case in cases]
    assert kstest(draws, "uniform").pvalue > 0.01
    assert draws[0] == draw("jv_1", cases[0]) != draw("jv_2", cases[0])


def chance_of(*claims, escalate="unsure"):
    """Each claim is a list of its verdicts."""
    checks = [Check(claim, (text,)) for claim, verdicts in enumerate(claims) for text in range(len(verdicts))]
    return escalation_chance(Case(None, [], [], checks), [each for claim in claims for each in claim], 0.1, escalate)


def passed(probability):
    return Verdict(Label.SUPPORTED, probability=probability)


def failed(probability):
    return Verdict(Label.NOT_SUPPORTED, probability=probability)


def test_the_chance_follows_the_screens_doubt_and_not_its_label():
    assert chance_of([passed(0.999)]) == chance_of([failed(0.001)]) == chance_of() == 0.1
    assert chance_of([passed(0.75)]) == chance_of([failed(0.25)]) == 0.5
    assert chance_of([passed(0.5)], [passed(1.0)]) == 0.5


def test_sure_citations_do_not_thin_out_the_doubt_about_their_statement():
    assert chance_of([passed(0.75), passed(1.0), failed(0.0)]) == 0.5


def test_all_that_is_flagged_goes_if_the_cascade_says_so_or_there_are_no_probabilities():
    assert chance_of([failed(0.001)], escalate="flagged") == chance_of([failed(None)], [passed(1.0)]) == 1
    assert chance_of([passed(0.5)], escalate="flagged") == chance_of([passed(None)]) == 0.1


@settings(derandomize=True)
@given(st.lists(st.tuples(st.sampled_from(Label), st.floats(0, 1), st.sampled_from(Label)), min_size=2, max_size=2))
def test_the_weighted_count_is_unbiased_whatever_the_screen_says(verdicts):
    plan = plan_item(Item("1", "The sea is calm. The wind is low.", [Source("1", "A report.")]), RunOptions())
    screen = [Verdict(label, probability=probability) for label, probability, _ in verdicts]
    chance, _, stays, goes, alone = outcomes(plan, screen, [Verdict(each[2]) for each in verdicts], 0.05, "unsure")
    assert 0.05 <= chance <= 1
    assert (1 - chance) * stays + chance * goes == pytest.approx(alone)


def test_a_cascade_saved_without_a_rule_keeps_its_bytes_and_escalates_what_is_flagged():
    member = JudgeVersion("jv_1", "rule", 1, RuleSpec({}), datetime(2027, 1, 1, tzinfo=UTC))
    stored = msgspec.json.encode({"kind": "cascade", "screen": member, "expert": member, "share": 0.2})
    spec = msgspec.json.decode(stored, type=JudgeSpec)
    assert (spec.escalate, msgspec.json.encode(spec)) == ("flagged", stored)


@pytest.mark.parametrize(("boldness", "most_tokens"), [(1, 0.35), (3, 0.35), (None, 0.5)])
def test_a_cascades_interval_covers_the_experts_rate(boldness, most_tokens):
    found = simulate(500, share=0.2, rate=0.9, separation=2, boldness=boldness, repetitions=1000, pool_size=500)
    assert 0.93 <= found["coverage"] <= 0.97
    assert found["estimate"] == pytest.approx(found["rate"], abs=0.003)
    assert found["tokens"] < most_tokens
    assert found["width"] < found["width_of_sample"]


def test_a_cascades_interval_holds_when_only_a_handful_of_answers_are_drawn():
    found = simulate(200, share=0.02, rate=0.75, separation=1.3, boldness=None, repetitions=600, pool_size=500)
    assert found["coverage"] >= 0.93


def test_draws_that_showed_no_difference_still_widen_the_intervals_that_rest_on_labels():
    plan = plan_item(Item("1", "The sea is calm [1]. The wind is low.", [Source("1", "A report.")]), RunOptions())
    good, bad = ([Verdict(label)] * len(plan.case.checks) for label in (Label.SUPPORTED, Label.NOT_SUPPORTED))

    def metric(name, chance):
        tallies = Tallies(40)
        for judgement in [Judgement(good, [], chance)] * 30 + [Judgement(bad, [], 1.0, bad)] * 10:
            tallies.add("a", {}, astuple(tally(assemble(plan, 0, judgement))))
        return tallies.metric(name)

    assert metric("faithfulness", 0.02).low < metric("faithfulness", 0.9).low - 0.1
    assert metric("citation_coverage", 0.02) == metric("citation_coverage", 0.9)
    assert type(metric("faithfulness", 0.02).low) is float

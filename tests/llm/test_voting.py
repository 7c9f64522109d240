import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import astuple
from scipy.stats import kstest

from benchmarks.cascade_simulation import simulate
from groundscore_core.llm.voting import draw, vote
from groundscore_core.scoring.assemble import assemble
from groundscore_core.scoring.case import Case, Claim, Judgement, Verdict
from groundscore_core.scoring.metrics import Tallies
from groundscore_core.scoring.plan import plan_item
from groundscore_core.scoring.tally import tally
from groundscore_schemas.common import Label
from groundscore_schemas.items import Item, Source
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


def test_a_cascades_interval_covers_the_experts_rate():
    found = simulate(answers=500, share=0.2, sensitivity=0.95, specificity=0.4, repetitions=1500)
    assert 0.93 <= found["coverage"] <= 0.97
    assert found["estimate"] == pytest.approx(0.75, abs=0.003)
    assert found["unweighted"] > 0.8


def test_a_cascades_interval_holds_when_only_a_handful_of_answers_are_drawn():
    assert simulate(answers=200, share=0.02, sensitivity=0.95, specificity=0.4, repetitions=600)["coverage"] >= 0.93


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

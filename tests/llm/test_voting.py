import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import kstest

from benchmarks.cascade_simulation import simulate
from groundscore_core.llm.voting import draw, vote
from groundscore_core.scoring.case import Case, Claim, Verdict
from groundscore_schemas.common import Label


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

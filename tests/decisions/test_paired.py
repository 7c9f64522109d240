import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from groundscore_core.stats.paired import RatioDifference, difference, holm, ratio, tail_ratio

PAIRS = st.lists(st.tuples(st.integers(0, 6), st.integers(1, 6), st.integers(0, 6), st.integers(1, 6)), min_size=2)


def test_with_one_count_a_question_the_spread_is_that_of_the_t_tests():
    before, after = np.random.default_rng(1).random((2, 50))
    ratios = ratio(before, np.ones(50)), ratio(after, np.ones(50))
    for paired, oracle in ((True, stats.ttest_rel), (False, stats.ttest_ind)):
        change = difference(*ratios, 50, paired=paired)
        assert change.value / change.spread**0.5 == pytest.approx(oracle(after, before).statistic)


@given(PAIRS)
@settings(derandomize=True, max_examples=50, deadline=None)
def test_swapping_the_runs_mirrors_the_bounds(rows):
    good, bad, new_good, new_bad = np.array(rows, dtype=float).T
    one, other = ratio(good, good + bad), ratio(new_good, new_good + new_bad)
    low, high = difference(one, other, len(rows), paired=True).bounds(0.95)
    assert low < other.value - one.value < high
    assert difference(other, one, len(rows), paired=True).bounds(0.95) == pytest.approx((-high, -low))


def test_the_questions_needed_follow_the_usual_formula():
    change = RatioDifference(value=0, spread=0.3**2 / 100, step=0, questions=100)
    assert change.questions_to_resolve(0.02, 0.95) == pytest.approx(((1.645 + 0.842) * 0.3 / 0.02) ** 2, abs=1)


def test_holm_steps_down():
    assert holm([0.04, 0.01, 0.03, 0.5]) == pytest.approx([0.09, 0.04, 0.09, 0.5])


def test_the_variance_of_a_tail_allows_for_chance_choosing_it():
    rng = np.random.default_rng(2)
    values, variances = [], []
    for _ in range(600):
        scores = rng.beta(4, 2, 1000)
        tail = tail_ratio(scores, np.ones(1000), np.argsort(scores), 50)
        values.append(tail.value)
        variances.append(np.square(tail.influence).sum())
    assert np.mean(variances) == pytest.approx(np.var(values), rel=0.15)

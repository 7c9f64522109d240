import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.statistics.correction_coverage import WORLDS, simulate
from groundscore_core.gold.effort import FEWEST_BY_DEFAULT
from groundscore_core.stats.ppi import Stratum, answers_needed, corrected_metric, estimate_ratio


def one_pair_each(labels):
    return np.column_stack([labels, np.ones(len(labels))])


def test_matches_ppi_python_where_each_answer_has_one_pair():
    # ppi-python 0.2.3 gives 0.7505035668189548, from 0.64361315 to 0.85739398. It divides by n where we use n - 1.
    human, judged = [1] * 36 + [0] * 14, [1] * 30 + [0] * 6 + [1] * 4 + [0] * 10
    estimate = estimate_ratio([Stratum(*map(one_pair_each, (human, judged, [1] * 700 + [0] * 250)))])
    assert estimate.value == pytest.approx(0.7505035668189548, abs=1e-12)
    assert (estimate.variance * 49 / 50) ** 0.5 == pytest.approx((0.85739398 - 0.64361315) / 2 / 1.959964, rel=1e-3)


@pytest.mark.parametrize(
    ("world", "labelled"),
    [("4 pairs an answer", FEWEST_BY_DEFAULT), ("4 pairs an answer", 150), ("the same, in 4 strata", 50)],
)
def test_intervals_cover_and_beat_labels_alone(world, labelled):
    results = simulate(WORLDS[world], labelled, repetitions=600)
    coverage, width, bias = results["corrected"]
    assert abs(bias) < width / 15
    assert 0.93 <= coverage <= 0.97
    assert width <= 0.8 * results["labels alone"][1]
    assert results["judge only"][0] < 0.1


def test_strata_count_by_their_size_not_by_their_labels():
    good = Stratum(*map(one_pair_each, ([1] * 10, [1] * 10, [1] * 890)))
    bad = Stratum(*map(one_pair_each, ([0] * 40, [1] * 40, [1] * 60)))
    assert estimate_ratio([good, bad]).value == pytest.approx(0.9)


def test_a_sample_without_errors_still_allows_for_some():
    labels = [1] * 40 + [0] * 10
    metric = corrected_metric(estimate_ratio([Stratum(*map(one_pair_each, (labels, labels, labels * 2000)))]))
    assert metric.high - metric.low > 0.1


def test_the_answers_asked_for_give_the_wanted_width():
    rng, widths = np.random.default_rng(0), []
    for _ in range(40):
        human, judged = WORLDS["4 pairs an answer"].draw(rng)
        first = estimate_ratio([Stratum(human[:50], judged[:50], judged[50:])])
        size = 50 + answers_needed(first, 0.06)
        metric = corrected_metric(estimate_ratio([Stratum(human[:size], judged[:size], judged[size:])]))
        widths.append(metric.high - metric.low)
    assert np.mean(widths) == pytest.approx(0.06, rel=0.1)
    assert answers_needed(first, 0.5) == 0
    assert answers_needed(first, 0.005) is None


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(st.tuples(*[st.integers(0, 5)] * 3), min_size=1, max_size=20), st.integers(1, 20))
def test_any_counts_give_a_rate_inside_its_interval(answers, labelled):
    human = np.array([(min(right, pairs), pairs) for pairs, right, _ in answers], dtype=float)
    judged = np.array([(min(right, pairs), pairs) for pairs, _, right in answers], dtype=float)
    estimate = estimate_ratio([Stratum(human[:labelled], judged[:labelled], judged[labelled:])])
    metric = corrected_metric(estimate)
    assert (metric.value is None) == (not human[:labelled, 1].any())
    if metric.low is not None:
        assert 0 <= metric.low <= metric.value <= metric.high <= 1
        assert 0 <= (answers_needed(estimate, 0.3) or 0) <= len(answers)
    if estimate and labelled >= len(answers):
        assert estimate.value == pytest.approx(human[:, 0].sum() / human[:, 1].sum())

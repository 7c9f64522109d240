import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as oracle

from groundscore_core.stats import agreement

labellings = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1, max_size=60).map(np.array)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(labellings)
def test_figures_match_scikit_learn(labels):
    first, second = labels.T
    gold, predicted = first == 0, second == 0
    with warnings.catch_warnings(action="ignore"):
        expected = [
            (agreement.cohen_kappa(first, second), oracle.cohen_kappa_score(first, second)),
            (agreement.cohen_kappa(gold, predicted), oracle.cohen_kappa_score(gold, predicted)),
            (agreement.f1(gold, predicted), oracle.f1_score(gold, predicted, zero_division=np.nan)),
            (agreement.precision(gold, predicted), oracle.precision_score(gold, predicted, zero_division=np.nan)),
            (agreement.recall(gold, predicted), oracle.recall_score(gold, predicted, zero_division=np.nan)),
        ]
        if gold.any() and not gold.all():
            accuracy = oracle.balanced_accuracy_score(gold, predicted)
            expected.append((agreement.balanced_accuracy(gold, predicted), accuracy))
    for ours, theirs in expected:
        metric = agreement.as_metric(ours, np.arange(len(gold)) // 2, "gold")
        assert metric.value == (None if np.isnan(theirs) else pytest.approx(theirs, abs=1e-6))
        if metric.low is not None:
            assert -1 <= metric.low <= metric.value <= metric.high <= 1


def test_alpha_matches_krippendorffs_worked_example():
    # "Computing Krippendorff's Alpha-Reliability" (2011): four observers with gaps, ordinal alpha 0.815.
    observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    votes = np.array([[unit.count(value) for value in "12345"] for unit in zip(*observers, strict=True)])
    assert agreement.ordinal_alpha(votes) == pytest.approx(0.815, abs=5e-4)


def test_alpha_is_undefined_without_variation():
    assert agreement.ordinal_alpha(np.array([[2, 0, 0], [3, 0, 0], [0, 1, 0]])) is None


def clustered_labels(rng, answers):
    clusters = np.repeat(np.arange(answers), 4)
    gold = rng.random(len(clusters)) < rng.beta(1.75, 0.58, answers)[clusters]
    errs = rng.random(len(clusters)) < rng.beta(0.5, 2.5, answers)[clusters]
    return gold, gold ^ errs, clusters


@pytest.mark.parametrize("statistic", [agreement.cohen_kappa, agreement.f1, agreement.balanced_accuracy])
def test_intervals_cover_when_an_answers_pairs_go_together(statistic):
    rng = np.random.default_rng(0)
    truth = statistic(*clustered_labels(rng, 100_000)[:2]).value
    trials = [clustered_labels(rng, 50) for _ in range(600)]
    metrics = [agreement.as_metric(statistic(gold, guess), clusters, "gold") for gold, guess, clusters in trials]
    assert 0.92 <= np.mean([metric.low <= truth <= metric.high for metric in metrics]) <= 0.98


def test_pairing_finds_a_small_steady_difference():
    gold, weaker, clusters = clustered_labels(np.random.default_rng(1), 100)
    better = weaker.copy()
    better[np.flatnonzero(gold != weaker)[::5]] ^= True
    first, second = agreement.cohen_kappa(gold, better), agreement.cohen_kappa(gold, weaker)
    difference, low, high = agreement.paired_difference(first, second, clusters)
    assert 0 < low < difference < high
    assert agreement.as_metric(first, clusters, "gold").low < second.value

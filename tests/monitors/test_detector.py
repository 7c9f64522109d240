import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.statistics.monitor_simulation import Stream, simulate
from groundscore_core.monitoring import detector
from groundscore_core.monitoring.detector import Detector, advance


@pytest.mark.parametrize("stream", [Stream(0.75, "4"), Stream(0.95, "1 to 9"), Stream(0.8, "long tail", 0.3, 0.3)])
def test_a_fall_of_ten_points_is_caught_within_300_answers(stream):
    _, delays = simulate(stream, streams=20, history=2_000)
    assert delays["30 under"] < delays["10 under"] <= 300
    assert delays["recovery"] <= 500


@pytest.mark.parametrize("stream", [Stream(0.75, "4"), Stream(0.8, "long tail", 0.3, 0.3)])
def test_false_alarms_keep_to_their_bound(stream, monkeypatch):
    monkeypatch.setattr(detector, "HORIZON", 2_000)
    rng = np.random.default_rng(0)
    streams = (stream.draw(rng, stream.threshold, 2_000) for _ in range(300))
    assert sum(bool(advance(Detector(), *each, stream.threshold)[1]) for each in streams) <= 15


def test_a_long_good_history_builds_no_credit():
    rng, stream = np.random.default_rng(0), Stream(0.75, "4")
    after, _ = advance(Detector(), *stream.draw(rng, 0.95, 50_000), 0.75)
    assert np.median([stream.answers_until_turn(rng, after, 0.65) for _ in range(20)]) <= 300


def test_one_huge_bad_answer_raises_no_alarm():
    good, total = np.array([4.0] * 100 + [0]), np.array([4.0] * 100 + [5_000])
    assert advance(Detector(), good, total, 0.9)[1] == []


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(0, 600), st.integers(0, 99))
def test_how_the_stream_is_cut_into_batches_does_not_matter(cut, seed):
    rng, stream = np.random.default_rng(seed), Stream(0.75, "1 to 9")
    good, total = np.hstack([stream.draw(rng, 0.4, 200), np.zeros((2, 10)), stream.draw(rng, 0.95, 390)])
    whole, changes = advance(Detector(), good, total, 0.75)
    first, early = advance(Detector(), good[:cut], total[:cut], 0.75)
    second, late = advance(first, good[cut:], total[cut:], 0.75)
    assert len(changes) == 2
    assert changes == early + [cut + at for at in late]
    assert (second.answers, second.evidence) == (590, pytest.approx(whole.evidence))

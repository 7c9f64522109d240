"""The split and the numbers of a fit."""

import numpy as np
import pytest
from scipy.special import expit

from groundscore_core.fitting.calibrate import calibrate
from groundscore_core.fitting.compare import compare_fit
from groundscore_core.fitting.split import fingerprints_of, pairs_to_fit, pairs_to_leave_out
from groundscore_schemas.common import Label
from groundscore_schemas.gold import GoldPair, PairText, Passage
from groundscore_schemas.meta import Predictions


def label_of(supported):
    return Label.SUPPORTED if supported else Label.NOT_SUPPORTED


def pair(number, supported, language="en", group=None):
    cluster = number if group is None else group
    return GoldPair(str(number), label_of(supported), False, language, {}, cluster, str(number).encode())


def drawn(count, scale, shift, language="en", seed=0):
    """Pairs whose labels follow from the model's log-odds under this scale and shift, and its probabilities."""
    random = np.random.default_rng(seed)
    log_odds = random.normal(0, 3, count)
    supported = random.random(count) < expit(scale * log_odds + shift)
    pairs = [pair(seed * 10_000 + at, each, language) for at, each in enumerate(supported)]
    return pairs, expit(log_odds).round(4).tolist()


def fit(*parts):
    pairs, probabilities = ([each for part in parts for each in part[column]] for column in (0, 1))
    return calibrate(pairs, probabilities, range(len(pairs)))


def test_many_pairs_give_the_true_scale_and_shift():
    assert fit(drawn(4000, 0.5, 1.5)) == {"": pytest.approx((0.5, 1.5), abs=0.1)}


def test_a_few_pairs_cannot_ruin_a_judge_that_was_right():
    found = np.array([fit(drawn(15, 1, 0, seed=seed))[""] for seed in range(100)])
    assert 0.4 < found[:, 0].min() < found[:, 0].max() < 2 and abs(found[:, 1]).max() < 1.5


def test_labels_that_are_upside_down_do_not_reverse_the_judge():
    assert 0 < fit(drawn(500, -2, 0))[""].scale < 0.1


def test_only_a_language_with_enough_pairs_gets_numbers_of_its_own():
    found = fit(drawn(400, 1, 2), drawn(400, 1, -2, "zh", seed=1), drawn(20, 1, 0, "other", seed=2))
    assert found.keys() == {"", "en", "zh"}
    assert (found["en"].shift, found["zh"].shift) == pytest.approx((2, -2), abs=0.6)


def test_held_out_labels_and_verdicts_that_no_fit_can_change_are_not_read():
    pairs, probabilities = drawn(60, 1, 1)
    others = [pair(100 + at, True) for at in range(40)]
    with_others = calibrate(pairs + others, probabilities + [0.0, None] * 10 + [0.01] * 20, range(80))
    assert with_others == calibrate(pairs, probabilities, range(60))


def test_the_halves_share_no_group_and_no_text_and_each_has_half_of_a_rare_kind():
    pairs = [pair(at, at >= 12, group=at // 2) for at in range(120)]
    texts = [PairText(f"Claim {at if at < 100 else at - 79}.", (Passage("A source."),)) for at in range(120)]
    fitted = pairs_to_fit(pairs, texts)
    held_out = [at for at in range(120) if at not in fitted]
    for key in (lambda at: pairs[at].cluster, texts.__getitem__):
        assert set(map(key, fitted)).isdisjoint(map(key, held_out))
    assert abs(len(fitted) - 60) <= 2 and sum(at < 12 for at in fitted) == 6
    traces = {trace for at in fitted for trace in fingerprints_of(pairs[at], texts[at])}
    assert pairs_to_leave_out(pairs, texts, traces, ()) == fitted


@pytest.mark.parametrize(
    ("wrong_before", "wrong_after", "outcome"),
    [(20, 2, "helped"), (5, 4, "unclear"), (5, 5, "did_not_help"), (2, 9, "did_not_help")],
)
def test_only_a_gain_that_is_more_than_chance_is_called_help(wrong_before, wrong_after, outcome):
    def judge(wrong):
        return Predictions([label_of(at % 2 ^ (at < wrong)) for at in range(60)], [None] * 60, [], {}, None, {})

    pairs = [pair(at, at % 2) for at in range(60)]
    assert compare_fit(pairs, judge(wrong_before), judge(wrong_after)).outcome == outcome

"""Answers count in the order received, whichever post ends first."""

from datetime import UTC, datetime

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundscore_core.monitoring.order import Post, resume_from, take_in
from groundscore_core.monitoring.watch import MetricWatch, metric_state, start_afresh
from tests.decisions.sides import scored

NOW = datetime(2027, 1, 1, tzinfo=UTC)


def watched(posts, order, watch=None, **counts):
    """The watch and its changes of state, once posts of these scores out of 4 have ended in this order."""
    watch, changes, ended = watch or MetricWatch(), [], set()
    for number in order:
        ended.add(number)
        due = sorted(each for each in ended if each > resume_from(watch, [number]).through or each == number)
        tallies = scored("run", np.concatenate([posts[each - 1] for each in due]), **counts).tallies
        given = [Post(each, len(posts[each - 1]), NOW, each == number) for each in due]
        unfinished = sorted(set(order) - ended)
        watches, found = take_in({"faithfulness": watch}, {"faithfulness": 0.8}, given, tallies, unfinished)
        watch = msgspec.json.decode(msgspec.json.encode(watches["faithfulness"]), type=MetricWatch)
        changes += [change.kind for change in found]
    return watch, changes


def state_of(watch):
    return metric_state(watch, "faithfulness", 0.8, NOW, blind=False)


@given(st.permutations(range(1, 7)))
@settings(max_examples=20)
def test_the_order_of_ending_makes_no_difference_to_a_quiet_stream(order):
    posts = np.random.default_rng(0).binomial(4, 0.8, (6, 25))
    (watch, changes), (expected, _) = watched(posts, order), watched(posts, range(1, 7))
    assert (changes, watch.before_gap, state_of(watch).recent) == ([], None, state_of(expected).recent)
    assert (watch.detector.answers, watch.detector.evidence) == (150, pytest.approx(expected.detector.evidence))


def test_a_slow_post_of_bad_answers_still_raises_its_alert():
    watch, changes = watched([[0] * 40, [4] * 5], [2, 1])
    assert (changes, state_of(watch).status, watch.numerators[-6:]) == (["alerted"], "alerting", [0, 4, 4, 4, 4, 4])


def test_a_slow_post_from_after_an_alert_can_end_it():
    watch, changes = watched([[4] * 200, [0] * 40, [4] * 200, [4] * 2], [2, 4, 3, 1])
    assert (changes, watch.detector.answers) == (["alerted", "recovered"], 442)


@pytest.mark.parametrize(
    ("posts", "order", "expected"),
    [
        ([[4] * 200 + [0] * 100], [1], ["alerted"]),
        ([[4] * 200, [0] * 100], [2, 1], ["doubted", "alerted"]),
        ([[0] * 40, [0] * 100], [2, 1], ["doubted"]),
    ],
)
def test_after_an_upgrade_a_fall_alerts_if_the_answers_before_it_held_the_threshold(posts, order, expected):
    assert watched(posts, order, start_afresh(MetricWatch(warm=True)))[1] == expected


def test_a_cascade_that_has_drawn_nothing_is_neither_healthy_nor_recovered():
    undrawn = {"odds_against_draw": 49}
    plain, screened = (state_of(watched([[4] * 60], [1], **counts)[0]) for counts in ({}, undrawn))
    assert (plain.status, screened.status) == ("ok", "warming_up")
    posts = [[0] * 40, [4] * 100]
    assert watched(posts, [1, 2])[1] == ["alerted", "recovered"]
    assert watched(posts, [1, 2], **undrawn)[1] == ["alerted"]


def test_the_recent_figure_of_a_cascade_has_the_interval_of_a_scorecard():
    good, counts = [3] * 20 + [4] * 80, {"odds_against_draw": 49, "drawn": np.arange(100) < 2}
    recent, whole = state_of(watched([good], [1], **counts)[0]).recent, scored("run", good, **counts).tallies
    assert (recent.low, recent.high) == (whole.metric("faithfulness").low, whole.metric("faithfulness").high)

"""What a gate can tell from a few dozen paired questions, and what it must not conclude."""

from itertools import product

import numpy as np
import pytest

from benchmarks.statistics import gate_simulation
from groundscore_core.decisions.comparison import compare
from groundscore_core.decisions.gate import decide
from groundscore_core.decisions.pairing import Matching
from groundscore_core.decisions.policies import DEFAULT_POLICY, written_out
from groundscore_schemas.gates import Policy, Rule
from tests.console.reading import text_of
from tests.decisions.batches import batch, run_of
from tests.decisions.sides import scored
from tests.decisions.test_api import gate

DEFAULT = DEFAULT_POLICY.policy


def test_a_few_mistakes_fail_thirty_questions_even_where_doubt_is_let_through(api):
    right = batch(30)
    mistakes = [("[1]", "[2]"), ("[1]", "[9]"), (" [1]", "")] * 2
    wrong = [item | {"answer": item["answer"].replace(*change)} for item, change in zip(right, mistakes, strict=False)]
    api.post("/v1/policies", json={"name": "default", "on_inconclusive": "pass"}).raise_for_status()
    baseline, run = run_of(api, right), run_of(api, [*wrong[:5], *right[5:]])
    decision = gate(api, run, baseline=baseline)
    assert (decision["decision"], decision["exit_code"], decision["more_answers"]) == ("fail", 1, None)
    assert "clearly worse (5 questions got worse and 0 better)" in decision["reasons"][0]
    assert "Questions that got worse: 5. Better: 0." in text_of(api.get(f"/console/gates/{decision['id']}"))
    assert gate(api, baseline, baseline=run)["exit_code"] == 0


def test_faults_of_different_kinds_fail_together_though_none_would_alone():
    rows = np.arange(30)
    new = scored("new", [4] * 30, faithful=4 - (rows < 3), recalled=4 - (rows > 26))
    ruling = decide(scored("old", [4] * 30), new, DEFAULT)
    failed = [(r.metric, r.code, r.worse_questions, r.better_questions) for r in ruling.rules if r.outcome == "fail"]
    assert failed == [(metric, "worse_together", 6, 0) for metric in ("faithfulness", "citation_recall")]


def test_rules_that_move_together_do_not_dilute_each_other():
    runs = scored("old", [4] * 30), scored("new", [3] * 5 + [4] * 25)
    rules = [Rule("faithfulness", margin=0.02)] * 10
    for policy in (DEFAULT, Policy(rules[:1]), Policy(rules)):
        assert decide(*runs, policy).rules[0].code == "clearly_worse"
    assert decide(runs[0], scored("new", [3] * 4 + [4] * 26), DEFAULT).decision == "inconclusive"


def test_of_all_the_ways_that_chance_could_have_swapped_the_answers_few_fail():
    rng = np.random.default_rng(4)
    twins = rng.integers(0, 5, (2, 3, 7))
    failed = 0
    for swapped in product((0, 1), repeat=7):
        old, new = (np.where(swapped, twins[first], twins[1 - first]) for first in (0, 1))
        runs = [scored("run", each[0], recalled=each[1], counting_citations=each[2]) for each in (old, new)]
        failed += decide(*runs, DEFAULT).decision == "fail"
    assert 0 < failed <= 0.05 * 2**7


def test_a_fall_within_its_margin_does_not_fail_another_rule():
    shorter = np.where(np.arange(200) < 40, 3, 4)
    lost = np.array([0] * 195 + [4, 4, 4, -4, -4])
    old = scored("old", np.full(200, 4), faithful=4 + lost.clip(None, 0))
    new = scored("new", shorter, of=shorter, faithful=shorter - lost.clip(0))
    outcomes = {rule.metric: rule.outcome for rule in decide(old, new, DEFAULT).rules}
    assert (outcomes["statements_per_answer"], outcomes["faithfulness"]) == ("pass", "inconclusive")


def test_faultless_answers_that_got_a_little_shorter_are_not_less_faithful():
    good, length = np.array([4] * 15 + [2] * 15), np.array([3] * 6 + [4] * 24)
    ruling = decide(scored("old", good), scored("new", np.minimum(good, length), of=length), DEFAULT)
    assert (ruling.rules[0].difference, ruling.decision) == (pytest.approx(-0.013, abs=0.001), "inconclusive")


@pytest.mark.parametrize(("size", "repetitions"), [(30, 100), (100, 60), (500, 40)])
@pytest.mark.slow
def test_in_simulation_a_quarter_worse_fails_and_no_change_does_not(size, repetitions):
    def failed(truth, times):
        return gate_simulation.simulate_paired(truth, size, times)["fail"]

    assert failed("unchanged, every answer regenerated", repetitions) <= 0.05
    assert failed("a quarter worse: one mistake of any of four kinds", 20) >= 0.9


@pytest.mark.parametrize(
    ("reading", "cause"),
    [
        ({"markers": "bracket"}, {"code": "marker_styles", "values": {"styles": "auto, bracket"}}),
        ({"index_base": 0}, {"code": "index_bases", "values": {"bases": "unset, 0"}}),
    ],
)
def test_a_change_in_how_markers_are_read_is_an_obstacle(api, reading, cause):
    decision = gate(api, run_of(api, batch(8), reading=reading), baseline=run_of(api, batch(8)))
    assert (decision["decision"], decision["obstacles"][0]["causes"]) == ("inconclusive", [cause])


def screened(name, good, share):
    """A cascade's run, in which the screen flagged nothing and the expert agreed on the few answers that it drew."""
    return scored(name, good, odds_against_draw=1 / share - 1, drawn=np.arange(len(good)) < share * len(good))


def test_a_cascade_that_drew_two_answers_does_not_pass_on_its_screens_word():
    def ruling(size, share, policy=DEFAULT, **options):
        return decide(*(screened(name, [4] * size, share) for name in ("old", "new")), policy, **options)

    few = ruling(100, 0.02)
    # Each run adds 100 * 49 * 0.5 / 3 to the variance of a count out of 400.
    assert (few.decision, few.rules[0].low) == ("inconclusive", pytest.approx(-0.168, abs=0.001))
    assert few.more_answers == 2_900
    assert ruling(100, 0.02, same_answers=True).decision == "pass"
    assert ruling(100, 0.02, written_out(Policy(min_questions=2))).decision == "pass"
    assert ruling(300, 0.2).decision == "pass"


def test_a_comparison_of_cascades_has_the_intervals_of_their_scorecards():
    runs = [screened("a", [3] * 20 + [4] * 80, 0.02), screened("b", [4] * 100, 0.02)]
    faithfulness = compare(Matching(runs)).metrics["faithfulness"]
    assert faithfulness.values[0].low == runs[0].tallies.metric("faithfulness").low
    assert (faithfulness.differences[0].difference, faithfulness.differences[0].verdict) == (
        0.05,
        "no clear difference",
    )

from typing import get_args

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.statistics.gate_simulation import ONE_METRIC, simulate
from groundscore_core.decisions import wording
from groundscore_core.decisions.gate import decide
from groundscore_core.decisions.policies import DEFAULT_POLICY, written_out
from groundscore_schemas.errors import Invalid
from groundscore_schemas.gates import Cause, CauseCode, Condition, GateRuling, Policy, Rule, RuleCode
from groundscore_schemas.trust import Trust
from tests.decisions.sides import mixed, scored

DEFAULT = DEFAULT_POLICY.policy
GOOD = mixed(200)


def only(*rules, **settings):
    return written_out(Policy(list(rules), default_rules=False, **settings))


def outcomes(ruling):
    return {rule.name: rule.outcome for rule in ruling.rules}


def test_in_simulation_the_gate_is_seldom_wrong():
    assert simulate(DEFAULT, 100, 0, varied=True, repetitions=200)["fail"] <= 0.06
    assert simulate(ONE_METRIC, 100, 0.05, varied=False, repetitions=200)["pass"] <= 0.04
    assert simulate(ONE_METRIC, 2000, 0.05, varied=False, repetitions=20)["fail"] >= 0.9


def test_pairing_follows_questions_whatever_the_order_and_ids():
    questions = [b"%d" % row for row in reversed(range(200))]
    ruling = decide(scored("old", GOOD), scored("new", GOOD[::-1], questions=questions), DEFAULT)
    assert (ruling.decision, ruling.exit_code, ruling.worse_count) == ("pass", 0, 0)
    assert (ruling.pairing.method, ruling.pairing.questions, ruling.pairing.notes) == ("question", 200, [])
    assert outcomes(ruling)["completeness"] == "skipped"


def test_a_drop_fails_and_names_the_items_that_fell_most():
    after = GOOD - (np.arange(200) < 60)
    worst = int(np.argmax(GOOD == 4))
    after[worst] = 0
    ruling = decide(scored("old", GOOD), scored("new", after), DEFAULT)
    assert (ruling.decision, ruling.exit_code, ruling.worse_count) == ("fail", 1, 60)
    assert ruling.worse_items[0].id == str(worst)
    assert ruling.rules[0].difference == pytest.approx(-63 / 800)
    assert ruling.reasons[0].startswith("faithfulness: -7.9 points")


def test_three_like_answers_prove_nothing_unless_they_are_the_same_answers():
    runs = scored("old", [4, 4, 4]), scored("new", [4, 4, 4])
    ruling = decide(*runs, DEFAULT)
    assert (ruling.decision, ruling.exit_code, ruling.more_answers) == ("inconclusive", 3, 57)
    assert decide(*runs, DEFAULT, same_answers=True).decision == "pass"


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2), st.booleans()), min_size=60, max_size=90))
@settings(derandomize=True, max_examples=25, deadline=None)
def test_a_run_that_is_nowhere_worse_passes(rows):
    good, gain, hallucinated = np.array(rows).T
    old = scored("old", good, unknown_citations=hallucinated)
    assert decide(old, scored("new", good + gain), DEFAULT).decision == "pass"


def test_saying_less_does_not_pass():
    shorter = decide(scored("old", GOOD), scored("new", np.ones(200), of=1), DEFAULT)
    assert (shorter.decision, outcomes(shorter)["statements_per_answer"]) == ("fail", "fail")
    refused = GOOD == 1
    quiet = {"good": GOOD * ~refused, "of": 4 * ~refused, "refusals": refused}
    assert outcomes(decide(scored("old", GOOD), scored("new", **quiet), DEFAULT))["refusals"] == "fail"
    excused = scored("new", **quiet, right_refusals=refused)
    assert decide(scored("old", GOOD, missed_refusals=refused), excused, DEFAULT).decision == "pass"
    assert outcomes(decide(scored("old", GOOD), excused, DEFAULT))["refusals"] == "fail"


def test_references_that_only_one_run_has_neither_hide_a_drop_nor_make_one():
    easy = GOOD > 2
    every = scored("every", GOOD, complete=GOOD, completeness_checked=4)
    some = scored("some", GOOD, complete=GOOD * easy, completeness_checked=4 * easy)
    stripped = decide(every, some, DEFAULT)
    assert (stripped.decision, stripped.rules[-1].difference) == ("inconclusive", 0)
    assert f"For {(~easy).sum()} of the questions, the baseline has a `reference`" in stripped.obstacles[0].detail
    assert decide(some, every, DEFAULT).decision == "pass"
    worse = scored("worse", GOOD, complete=(GOOD - 0.5) * easy, completeness_checked=4 * easy)
    assert decide(every, worse, DEFAULT, [Condition.DROPPED_QUESTIONS]).decision == "fail"


@pytest.mark.parametrize("size", [30, 59])
def test_a_suite_that_would_often_miss_a_five_point_drop_does_not_pass(size):
    assert decide(scored("old", GOOD[:size]), scored("new", GOOD[:size]), DEFAULT).decision == "inconclusive"


def test_a_metric_that_vanishes_is_not_passed_even_where_inconclusive_is():
    old = scored("old", GOOD, complete=GOOD, completeness_checked=4)
    ruling = decide(old, scored("new", GOOD), written_out(Policy(on_inconclusive="pass")))
    assert (ruling.decision, ruling.exit_code, ruling.more_answers) == ("inconclusive", 3, None)
    assert decide(scored("new", GOOD), old, DEFAULT).decision == "pass"


def test_runs_that_both_cite_nothing_pass_on_the_rest():
    uncited = {"citations": 0, "precision_checked": 0, "counting_citations": 0}
    ruling = decide(scored("old", GOOD, **uncited), scored("new", GOOD, **uncited), DEFAULT)
    assert (ruling.decision, outcomes(ruling)["citation_precision"]) == ("pass", "skipped")


def test_repeating_the_easy_questions_gains_nothing():
    after = np.where(GOOD == 4, 4, GOOD - 1)
    rows = np.concatenate([np.arange(200), np.repeat(np.flatnonzero(GOOD == 4), 20)])
    ruling = decide(scored("old", GOOD), scored("new", after[rows], questions=[b"%d" % r for r in rows]), DEFAULT)
    assert ruling.rules[0].value == pytest.approx(after.mean() / 4)
    assert (ruling.decision, ruling.pairing.questions) == ("fail", 200)


def test_keeping_only_the_best_of_a_questions_answers_is_dropping_the_rest():
    twice = scored("old", np.concatenate([GOOD, GOOD - 1]), questions=[b"%d" % (row % 200) for row in range(400)])
    ruling = decide(twice, scored("new", GOOD), DEFAULT)
    assert (ruling.decision, ruling.obstacles[0].condition) == ("inconclusive", Condition.DROPPED_QUESTIONS)


def test_a_drop_cannot_hide_behind_a_few_citations_without_text():
    hidden = np.arange(2000) < 400
    cited = {"citations": 16, "precision_checked": 16, "counting_citations": 16}
    left_out = dict.fromkeys(("faithfulness_checked", "recall_checked"), 4 - hidden)
    new = scored("new", 4 - hidden, **cited | left_out | {"citations": 16 + hidden, "unchecked_citations": hidden})
    ruling = decide(scored("old", np.full(2000, 4), **cited), new, DEFAULT)
    assert [name for name, outcome in outcomes(ruling).items() if outcome == "fail"] == ["unchecked_statements"]


def test_one_question_asked_of_many_documents_can_be_paired_by_id():
    runs = [scored(name, GOOD, questions=[b"Summarise"] * 200) for name in ("old", "new")]
    assert decide(*runs, DEFAULT).decision == "inconclusive"
    assert decide(*runs, written_out(Policy(pair_by="id"))).decision == "pass"


def test_answers_without_questions_pair_by_id_or_not_at_all():
    erased = [None, *(b"%d" % row for row in range(1, 200))]
    ruling = decide(scored("old", GOOD, questions=erased), scored("new", GOOD), DEFAULT)
    assert (ruling.decision, ruling.pairing.method, ruling.pairing.questions) == ("pass", "mixed", 200)
    old = scored("old", GOOD, questions=[None] * 200)
    assert decide(old, scored("new", GOOD, questions=[None] * 200), DEFAULT).pairing.method == "id"
    strangers = scored("new", GOOD, questions=[None] * 200, ids=[f"x{row}" for row in range(200)])
    ruling = decide(old, strangers, DEFAULT)
    assert (ruling.decision, ruling.pairing.method, ruling.obstacles) == ("inconclusive", "unpaired", [])


def spoiled(condition):
    if condition == Condition.DROPPED_QUESTIONS:
        return scored("new", GOOD[:-1])
    if condition == Condition.INCOMPLETE_RUN:
        judged = np.arange(200) > 0
        return scored("new", GOOD * judged, of=4 * judged, scored=judged)
    run = scored("new", GOOD)
    if condition == Condition.DIFFERENT_JUDGES:
        run.run.judge_version_id = "other"
    else:
        run.run.trust = Trust("failed", "below_bars", "Its kappa is 0.")
    return run


@pytest.mark.parametrize("condition", Condition)
def test_an_obstacle_stands_until_it_is_waived(condition):
    runs = scored("old", GOOD), spoiled(condition)
    ruling = decide(*runs, written_out(Policy(on_inconclusive="pass")), set(Condition) - {condition})
    assert (ruling.decision, ruling.exit_code) == ("inconclusive", 3)
    assert [(obstacle.condition, obstacle.waived) for obstacle in ruling.obstacles] == [(condition, False)]
    assert decide(*runs, DEFAULT, [condition]).decision == "pass"
    with pytest.raises(Invalid, match="does not allow a waiver"):
        decide(*runs, written_out(Policy(waivable=[])), [condition])


def test_every_reason_can_be_worded_again_from_the_record():
    assert (set(wording.CAUSES), set(wording.RULES)) == (set(get_args(CauseCode)), set(get_args(RuleCode)))
    old, new = (scored(name, good, tags=[{"风险": "高"}] * len(good)) for name, good in (("a", GOOD), ("b", GOOD[3:])))
    ruling = decide(old, new, written_out(Policy([Rule("faithfulness", floor=0.9, tag="风险", worst=True)])))
    stored = msgspec.json.decode(msgspec.json.encode(ruling), type=GateRuling)
    assert [wording.rule_in_words(rule.code, rule) for rule in stored.rules] == [rule.reason for rule in ruling.rules]
    last = stored.rules[-1]
    assert (last.code, last.tag, last.tag_value, last.worst) == ("beyond_limit", "风险", "高", True)
    assert stored.obstacles[0].causes == [Cause("baseline_questions_dropped", {"n": 3})]


def test_a_record_without_codes_still_opens():
    record = msgspec.to_builtins(decide(scored("old", GOOD), scored("new", GOOD[:-1]), DEFAULT))
    for part in record["rules"] + record["obstacles"]:
        for name in ("code", "tag", "tag_value", "worst", "causes"):
            part.pop(name, None)
    stored = msgspec.convert(record, GateRuling)
    assert (stored.rules[0].code, stored.obstacles[0].causes) == (None, [])


def test_every_difference_in_scoring_is_named_so_that_a_waiver_covers_nothing_unseen():
    new = spoiled(Condition.DIFFERENT_JUDGES)
    new.run.marker_scope = "paragraph"
    (obstacle,) = decide(scored("old", GOOD), new, DEFAULT).obstacles
    assert [cause.code for cause in obstacle.causes] == ["judge_versions", "marker_scopes", "rejudge_run"]


def test_a_regression_set_narrows_the_gate_to_its_questions_and_needs_them_all():
    frozen = scored("set", GOOD[:100])
    assert decide(scored("old", GOOD), scored("new", GOOD[:100]), DEFAULT, within=frozen).decision == "pass"
    ruling = decide(scored("old", GOOD[:90]), scored("new", GOOD[:90]), DEFAULT, within=frozen)
    assert ruling.reasons == ["The run has no answer to 10 of the regression set's questions."]


def test_a_policy_chooses_what_inconclusive_means_or_a_plain_difference():
    runs = scored("old", GOOD), scored("new", np.roll(GOOD, 1))
    rule = Rule("faithfulness", margin=0.02)
    codes = [decide(*runs, only(rule, on_inconclusive=o)).exit_code for o in ("pass", "fail", "inconclusive")]
    assert codes == [0, 1, 3]
    assert decide(*runs, only(rule)).more_answers > 1000
    for lost, decision in ((16, "pass"), (17, "fail")):
        after = scored("new", GOOD - (np.arange(200) < lost))
        assert decide(runs[0], after, only(rule, method="point")).decision == decision


def test_a_slice_rule_sees_what_the_whole_hides_even_after_retagging():
    risky = np.arange(200) < 40
    tags = [{"risk": "high" if flag else "low"} for flag in risky]
    old = scored("old", np.full(200, 3), tags=tags)
    new = scored("new", np.where(risky, 2, 4), tags=[{"risk": "low"}] * 200)
    assert decide(old, new, DEFAULT).decision == "pass"
    ruling = decide(old, new, only(Rule("faithfulness", margin=0.02, tag="risk")))
    assert outcomes(ruling) == {"faithfulness where risk=high": "fail", "faithfulness where risk=low": "pass"}
    assert decide(old, new, only(Rule("faithfulness", floor=0.6, tag="risk", value="high"))).decision == "fail"
    for typo in (Rule("faithfulness", margin=0.02, tag="rsik"), Rule("faithfulness", floor=0, tag="risk", value="x")):
        assert decide(old, new, only(typo)).decision == "inconclusive"


def test_a_worst_rule_sees_a_tail_that_sinks_while_the_mean_rises():
    old = scored("old", np.full(400, 3))
    new = scored("new", np.where(np.arange(400) < 20, 0, 4))
    assert decide(old, new, DEFAULT).decision == "pass"
    rule = Rule("faithfulness", margin=0.05, floor=0.5, worst=True)
    assert [result.outcome for result in decide(old, new, only(rule)).rules] == ["fail", "fail"]
    assert decide(old, old, only(rule)).decision == "pass"


def test_a_cascades_weighted_counts_stay_rates_in_the_output():
    ruling = decide(scored("old", [4.0] * 40), scored("new", [14.0, -1.0] + [4.0] * 38), DEFAULT)
    assert ruling.rules[0].value == 1
    assert ruling.worse_items[0].changes[0].value == 0


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (Rule("citation_coverage", floor=0.9), "coverage can't be a rule"),
        (Rule("faithfullness", margin=0.02), "no metric"),
        (Rule("faithfulness", margin=2), "0.02 for 2 points"),
        (Rule("faithfulness", floor=80), "0.8 for 80%"),
        (Rule("faithfulness"), "needs a `margin`"),
        (Rule("faithfulness", margin=0.1, value="high"), "needs a `tag`"),
    ],
)
def test_a_bad_rule_is_refused_with_its_cause(rule, message):
    with pytest.raises(Invalid, match=message):
        written_out(Policy([rule]))


def test_a_policys_rules_join_the_default_guards():
    rules = written_out(Policy([Rule("faithfulness", margin=0.05), Rule("citation_recall", floor=0.5)])).rules
    assert [rule.margin for rule in rules if rule.metric == "faithfulness"] == [0.05]
    assert len(rules) == len(DEFAULT.rules) + 1

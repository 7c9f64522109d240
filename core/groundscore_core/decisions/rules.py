"""Holds a run to each rule of a policy."""

import math
from typing import NamedTuple

import numpy as np

from groundscore_core.decisions.answers import Answers, MetricReading, questions_behind, size_of
from groundscore_core.decisions.falls import Changes, MarginEvidence, changes, clear_falls
from groundscore_core.decisions.pairing import Matching
from groundscore_core.decisions.sides import SliceKey, bounded
from groundscore_core.decisions.wording import rule_in_words
from groundscore_core.scoring.metric_table import direction, is_rate
from groundscore_core.stats.intervals import DIGITS
from groundscore_core.stats.paired import RatioDifference, difference
from groundscore_schemas.gates import LimitKind, Policy, Rule, RuleCode, RuleOutcome, RuleResult

# Counts are stored in single precision.
TOLERANCE = 1e-7


class _Test(NamedTuple):
    """A margin's evidence, turned so that a positive `gain` is better.

    `seen` counts its questions, less those on which a cascade took the word of its first judge in the run.
    """

    result: RuleResult
    gain: RatioDifference
    margin: float
    none_worse: bool
    seen: int
    changes: Changes | None


def hold_rules(matching: Matching, policy: Policy, same_answers: bool) -> list[RuleResult]:
    """Work out the result of every rule, given a matching of the baseline and then the run."""
    results, tests = [], []
    for rule in policy.rules:
        for part in _slices(rule, matching):
            answers = matching.slice(part) if part else matching.whole
            if rule.margin is not None:
                results.append(result := _new_result(rule, part, "margin", rule.margin))
                if test := _measure(result, rule, matching, answers):
                    tests.append(test)
            if rule.floor is not None:
                results.append(_hold_limit(rule, part, "floor", rule.floor, answers[1]))
            if rule.ceiling is not None:
                results.append(_hold_limit(rule, part, "ceiling", rule.ceiling, answers[1]))
    for test in tests:
        _hold_margin(test, policy, same_answers)
    evidence = [MarginEvidence(test.gain, test.changes, test.result.outcome == "inconclusive") for test in tests]
    falls = clear_falls(evidence, policy.confidence)
    for at, count in falls.rules.items():
        result = tests[at].result
        result.more_answers = None
        result.worse_questions, result.better_questions = count or (None, None)
        _settle(result, "fail", "worse_together" if falls.together else "clearly_worse")
    return results


def _slices(rule: Rule, matching: Matching) -> list[SliceKey | None]:
    """The slices that a rule applies to, where None is the whole run.

    A tag that no run has gives an empty slice, so that a typo can't turn a rule off.
    """
    if rule.tag is None:
        return [None]
    if rule.value is not None:
        return [SliceKey(rule.tag, str(rule.value))]
    return [part for part in matching.slices() if part.tag == rule.tag] or [SliceKey(rule.tag, "*")]


def _new_result(rule: Rule, part: SliceKey | None, kind: LimitKind, limit: float) -> RuleResult:
    name = f"{rule.metric} of the worst 5%" if rule.worst else rule.metric
    return RuleResult(
        name=f"{name} where {part.tag}={part.value}" if part else name,
        metric=rule.metric,
        tag=rule.tag,
        tag_value=part.value if part else None,
        worst=rule.worst,
        kind=kind,
        limit=limit,
    )


def _settle(result: RuleResult, outcome: RuleOutcome, code: RuleCode) -> None:
    result.outcome, result.code, result.reason = outcome, code, rule_in_words(code, result)


def _measure(result: RuleResult, rule: Rule, matching: Matching, answers: list[Answers]) -> _Test | None:
    """Fill in a margin's figures and give its test. Where there is nothing to test, settle the result instead."""
    before, after = matching.read(answers, rule.metric, worst=rule.worst)
    result.baseline, result.value = _figure(rule.metric, before), _figure(rule.metric, after)
    if before.ratio is None or after.ratio is None:
        if not all(side.size for side in answers):
            _settle(result, "inconclusive", "no_answers")
        elif before.ratio:
            _settle(result, "inconclusive", "run_lacks_metric")
        elif after.ratio:
            _settle(result, "skipped" if rule.optional else "inconclusive", "baseline_lacks_metric")
        else:
            _settle(result, "skipped", "neither_has_metric")
        return None
    sign = direction(rule.metric)
    change = difference(before.ratio, after.ratio, questions_behind(before, after), paired=matching.paired)
    result.difference, result.questions = round(change.value, DIGITS), change.questions
    gain = change._replace(value=sign * change.value)
    none_worse = gain.unmoved
    if matching.paired and not rule.worst and gain.value >= 0:
        # Each question's rate after minus before, cross-multiplied since a denominator may be 0.
        gains = sign * (after.numerators * before.denominators - before.numerators * after.denominators)
        none_worse = bool((gains > -TOLERANCE).all())
    margin = result.limit if is_rate(rule.metric) else result.limit * before.ratio.value
    measured, undrawn = after.denominators != 0, answers[1].undrawn(rule.metric)
    seen = min(change.questions, size_of(measured & ~undrawn))
    # Each run has a worst 5% of its own, so those answers are not paired.
    by_question = None
    if matching.paired and not rule.worst:
        by_question = changes(rule.metric, result.limit, matching.questions(answers), before, after)
    return _Test(result, gain, margin, none_worse, change.questions if rule.worst else seen, by_question)


def _hold_margin(test: _Test, policy: Policy, same_answers: bool) -> None:
    """Settle a margin by its own bounds. It stays inconclusive where only a clear fall could fail it."""
    result, gain, margin, none_worse, seen, _ = test
    lowest = -math.inf
    if gain.questions > 1:
        lowest, highest = gain.bounds(policy.confidence)
        sign = direction(result.metric)
        result.low, result.high = sorted(bounded(result.metric, sign * bound) for bound in (lowest, highest))
    if policy.method == "point" and gain.value < -margin - TOLERANCE:
        _settle(result, "fail", "beyond_margin")
    elif policy.method == "point" or lowest > -margin:
        _settle(result, "pass", "within_margin")
    elif none_worse and same_answers:
        _settle(result, "pass", "same_answers")
    elif none_worse and seen >= policy.min_questions:
        _settle(result, "pass", "none_worse")
    else:
        result.more_answers = _more_answers(test, policy)
        _settle(result, "inconclusive", "too_few_answers")


def _more_answers(test: _Test, policy: Policy) -> int | None:
    """Estimate how many more questions would settle an inconclusive margin."""
    gain = test.gain
    if test.none_worse or gain.questions < 2:
        # In a cascade only some of the new questions would be seen, so more are needed in proportion.
        missing = policy.min_questions - test.seen
        return max(1, math.ceil(missing * max(1, gain.questions) / max(1, test.seen)))
    # Enough to pass an unchanged system; or, past that size, to tell this difference from the margin or from zero.
    for gap in (test.margin, max(test.margin + gain.value, -gain.value)):
        if gap > TOLERANCE and (needed := gain.questions_to_resolve(gap, policy.confidence)) > gain.questions:
            return needed - gain.questions
    # By that formula there are enough already, so it is a near miss. No number of answers proves a margin of 0.
    return None if test.margin == 0 else gain.questions // 2


def _hold_limit(rule: Rule, part: SliceKey | None, kind: LimitKind, limit: float, shared: Answers) -> RuleResult:
    """Hold a run's own figure to a floor or a ceiling, including the questions that the baseline lacks."""
    side, rows = shared.side, shared.side.scored
    if part:
        rows = np.union1d(shared.rows, np.intersect1d(side.slices.get(part, shared.rows), rows))
    own = Answers(side, rows, np.arange(len(rows)), np.ones(len(rows)), len(rows))
    result = _new_result(rule, part, kind, limit)
    result.value, result.questions = _figure(rule.metric, own.read(rule.metric, worst=rule.worst)), own.size
    if not own.size:
        _settle(result, "inconclusive", "no_answers")
    elif result.value is None:
        _settle(result, "skipped" if rule.optional else "inconclusive", "run_lacks_metric")
    elif (kind == "floor" and result.value < limit) or (kind == "ceiling" and result.value > limit):
        _settle(result, "fail", "beyond_limit")
    else:
        _settle(result, "pass", "within_limit")
    return result


def _figure(metric: str, reading: MetricReading) -> float | None:
    return None if reading.ratio is None else max(0.0, bounded(metric, reading.ratio.value))

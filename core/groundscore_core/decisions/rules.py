"""Holding a run to each rule of a policy."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from groundscore_core.decisions.pairing import Answers, Matching, Reading, questions_behind
from groundscore_core.decisions.sides import Indexes, Side, bounded, direction
from groundscore_core.decisions.units import STATEMENTS, shown
from groundscore_core.stats.intervals import DIGITS
from groundscore_core.stats.paired import Difference, difference, holm
from groundscore_schemas.gates import Policy, Rule, RuleResult

# Counts are stored in single precision.
TOLERANCE = 1e-7


class _Test(NamedTuple):
    """A margin's evidence, turned so that a positive `gain` is better."""

    result: RuleResult
    gain: Difference
    margin: float
    none_worse: bool


def hold_rules(matching: Matching, policy: Policy, same_answers: bool) -> list[RuleResult]:
    """`matching` is of the baseline and then the run."""
    results, tests = [], []
    for rule in policy.rules:
        for name, key in _scopes(rule, matching):
            answers = matching.slice(*key) if key else matching.whole
            if rule.margin is not None:
                result = RuleResult(name=name, metric=rule.metric, kind="margin", limit=rule.margin)
                results.append(result)
                if test := _measure(result, rule, matching, answers):
                    tests.append(test)
            results.extend(_hold_limits(name, rule, answers[1], key))
    # Any one margin may fail the gate, so they share its error rate. A metric that never moved takes no share.
    moved = [test for test in tests if not test.gain.unmoved and test.gain.questions > 1]
    chances = holm([test.gain.chance_if_equal() if test.gain.value < 0 else 1.0 for test in moved])
    fell = {id(test) for test, chance in zip(moved, chances, strict=True) if chance < 1 - policy.confidence}
    for test in tests:
        _decide(test, policy, clearly_fell=id(test) in fell, same_answers=same_answers)
    return results


def _scopes(rule: Rule, matching: Matching) -> Iterator[tuple[str, tuple[str, str] | None]]:
    name = f"{rule.metric} of the worst 5%" if rule.worst else rule.metric
    if rule.tag is None:
        yield name, None
        return
    values = [str(rule.value)] if rule.value is not None else [v for t, v in matching.tag_values() if t == rule.tag]
    for value in values or ["*"]:
        yield f"{name} where {rule.tag}={value}", (rule.tag, value)


def _measure(result: RuleResult, rule: Rule, matching: Matching, answers: list[Answers]) -> _Test | None:
    """Fills in the figures. Where there is nothing to test, it settles the result too."""
    before, after = matching.read(answers, rule.metric, worst=rule.worst)
    result.baseline, result.value = _figure(rule.metric, before), _figure(rule.metric, after)
    if before.ratio is None or after.ratio is None:
        if not all(side.size for side in answers):
            result.reason = "there is no scored answer to compare"
        elif before.ratio:
            result.reason = "the baseline has this metric, but the run has nothing to measure it on"
        elif after.ratio and not rule.optional:
            result.reason = "the run has this metric, but the baseline has nothing to measure it on"
        else:
            result.outcome, result.reason = "skipped", "the baseline lacks it" if after.ratio else "neither run has it"
        return None
    sign = direction(rule.metric)
    change = difference(before.ratio, after.ratio, questions_behind(before, after), paired=matching.paired)
    result.difference, result.questions = round(change.value, DIGITS), change.questions
    gain = change._replace(value=sign * change.value)
    none_worse = gain.unmoved
    if matching.paired and not rule.worst and gain.value >= 0:
        gains = sign * (after.numerators * before.denominators - before.numerators * after.denominators)
        none_worse = bool((gains > -TOLERANCE).all())
    return _Test(result, gain, result.limit * (before.ratio.value if rule.metric == STATEMENTS else 1), none_worse)


def _decide(test: _Test, policy: Policy, *, clearly_fell: bool, same_answers: bool) -> None:
    result, gain, margin, none_worse = test
    metric, sign = result.metric, direction(result.metric)
    unit = "" if metric == STATEMENTS else " points"
    movement = f"{shown(metric, sign * gain.value, signed=True)}{unit}"
    allowed = f"the margin of {shown(metric, margin, signed=True)[1:]}{unit}"
    lowest = -np.inf
    if gain.questions > 1:
        lowest, highest = gain.bounds(policy.confidence)
        result.low, result.high = sorted(bounded(metric, sign * bound) for bound in (lowest, highest))
        movement += f" ({shown(metric, result.low, signed=True)} to {shown(metric, result.high, signed=True)})"
    if policy.method == "point":
        within = gain.value >= -margin - TOLERANCE
        result.outcome = "pass" if within else "fail"
        result.reason = f"{movement}, {'within' if within else 'beyond'} {allowed}"
    elif lowest > -margin:
        result.outcome, result.reason = "pass", f"{movement}, within {allowed}"
    elif none_worse and (same_answers or gain.questions >= policy.min_questions):
        result.outcome = "pass"
        result.reason = (
            "the answers are the same" if same_answers else f"none of {gain.questions:,} questions got worse"
        )
    elif clearly_fell:
        result.outcome, result.reason = "fail", f"{movement}: clearly worse, and not shown to be within {allowed}"
    else:
        result.more_answers = _more_answers(test, policy)
        result.reason = f"{movement}: too few answers to tell whether it is within {allowed}"


def _more_answers(test: _Test, policy: Policy) -> int | None:
    gain = test.gain
    if test.none_worse or gain.questions < 2:
        return max(1, policy.min_questions - gain.questions)
    # Enough to pass an unchanged system; or, past that size, to tell this difference from the margin or from zero.
    for gap in (test.margin, max(test.margin + gain.value, -gain.value)):
        if gap > TOLERANCE and (needed := gain.questions_to_resolve(gap, policy.confidence)) > gain.questions:
            return needed - gain.questions
    return None if test.margin == 0 else gain.questions // 2


def _hold_limits(name: str, rule: Rule, shared: Answers, key: tuple[str, str] | None) -> Iterator[RuleResult]:
    """Floors and ceilings are on the run's own figure, so they also cover questions that the baseline lacks."""
    limits: dict[Literal["floor", "ceiling"], float | None] = {"floor": rule.floor, "ceiling": rule.ceiling}
    for kind, limit in limits.items():
        if limit is None:
            continue
        rows = _own_rows(shared.side, shared.rows, key)
        own = Answers(shared.side, rows, np.arange(len(rows)), np.ones(len(rows)), len(rows))
        value = _figure(rule.metric, own.read(rule.metric, worst=rule.worst))
        result = RuleResult(name=name, metric=rule.metric, kind=kind, limit=limit, value=value, questions=len(rows))
        if value is None:
            result.outcome = "skipped" if rule.optional and len(rows) else "inconclusive"
            result.reason = "the run has nothing to measure it on"
        else:
            holds = value >= limit if kind == "floor" else value <= limit
            result.outcome, verb = ("pass", "keeps") if holds else ("fail", "breaks")
            result.reason = f"{shown(rule.metric, value)} {verb} the {kind} of {shown(rule.metric, limit)}"
        yield result


def _own_rows(side: Side, shared: Indexes, key: tuple[str, str] | None) -> Indexes:
    if key is None:
        return side.scored
    return np.union1d(shared, np.intersect1d(side.slices.get(key, shared), side.scored))


def _figure(metric: str, reading: Reading) -> float | None:
    return reading.ratio and max(0.0, bounded(metric, reading.ratio.value))

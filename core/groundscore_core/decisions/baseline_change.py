"""Works out how far a run's main scores moved from its baseline's, and whether that is more than noise."""

import math
from typing import Literal, NamedTuple

from groundscore_core.decisions.comparison import compare
from groundscore_core.decisions.contests import MOST_SKIPPED
from groundscore_core.decisions.pairing import Matching
from groundscore_core.decisions.sides import ComparedTallies
from groundscore_core.decisions.trends import headline
from groundscore_core.scoring.metric_table import STATEMENTS, direction
from groundscore_core.stats.intervals import t_quantile
from groundscore_schemas.gates import Condition, GateDecision, RuleResult
from groundscore_schemas.scorecards import Metrics

ChangeVerdict = Literal["better", "worse", "noise", "too_few", "unfair"]

# One side of a 95% interval.
_CONFIDENCE = 0.975


class ScoreChange(NamedTuple):
    """One score's change from the baseline.

    `difference` is the run minus the baseline. Chance alone could move it by `noise`, at 95% confidence.
    """

    baseline: float
    difference: float
    noise: float | None
    verdict: ChangeVerdict

    @property
    def value(self) -> float:
        """The run's score on the questions compared, which may be fewer than its scorecard's."""
        return min(1.0, max(0.0, self.baseline + self.difference))


class BaselineChange(NamedTuple):
    """A run's change from its baseline on each metric.

    `questions` counts those that were paired, and is None if whole runs were compared.
    """

    baseline_id: str
    baseline_name: str
    questions: int | None
    scores: dict[str, ScoreChange]


def by_gate(gate: GateDecision) -> BaselineChange:
    """The change in a gate's own figures. Its bounds are one-sided, so they are rescaled to two-sided 95%."""
    is_fair = all(obstacle.condition != Condition.DIFFERENT_JUDGES for obstacle in gate.obstacles)
    scores = {}
    for rule in _whole_run_rules(gate):
        if rule.baseline is None or rule.difference is None:
            continue
        noise = None
        if rule.low is not None and rule.high is not None:
            freedom = rule.questions - 1
            scale = t_quantile(_CONFIDENCE, freedom) / t_quantile(gate.policy.policy.confidence, freedom)
            noise = scale * max(rule.high - rule.difference, rule.difference - rule.low)
        verdict = "worse" if rule.code == "clearly_worse" else _verdict(rule.metric, rule.difference, noise)
        scores[rule.metric] = ScoreChange(rule.baseline, rule.difference, noise, verdict if is_fair else "unfair")
    return BaselineChange(gate.baseline.id, gate.baseline.name, gate.pairing.questions or None, scores)


def by_question(baseline: ComparedTallies, run: ComparedTallies, gate: GateDecision | None) -> BaselineChange | None:
    """The change as `groundscore compare` finds it, or None unless the two runs answer much the same questions.

    A gate also counts the questions that fell, so it may find a run clearly worse where the interval does not.
    """
    matching = Matching([baseline, run])
    if not (matching.paired and matching.peers(0)):
        return None
    compared, scores = compare(matching, by=[]), {}
    fallen = {rule.metric for rule in _whole_run_rules(gate) if rule.code == "clearly_worse"} if gate else set()
    for name, metric in compared.metrics.items():
        for entry in metric.differences:
            noise = None if entry.low is None or entry.high is None else (entry.high - entry.low) / 2
            verdict = "unfair" if entry.verdict == "no verdict" else _verdict(name, entry.difference, noise)
            if verdict == "noise" and name in fallen:
                verdict = "worse"
            scores[name] = ScoreChange(metric.values[0].value or 0, entry.difference, noise, verdict)
    return BaselineChange(baseline.run.id, baseline.run.name, compared.pairing.questions, scores)


def by_scorecard(baseline: Metrics, run: Metrics, *, is_fair: bool) -> dict[str, ScoreChange]:
    """The change between two scorecards, taken as separate samples.

    The noise is Newcombe's (1998) sum of the two intervals' facing halves, so no answer has to be read.
    """
    earlier, scores = headline(baseline), {}
    for name, after in headline(run).items():
        before = earlier.get(name)
        if before is None or before.value is None or after.value is None:
            continue
        difference, noise = after.value - before.value, None
        ends = (before.low, after.high) if difference < 0 else (before.high, after.low)
        if ends[0] is not None and ends[1] is not None:
            noise = math.hypot(ends[0] - before.value, ends[1] - after.value)
        verdict = _verdict(name, difference, noise) if is_fair else "unfair"
        scores[name] = ScoreChange(before.value, difference, noise, verdict)
    return scores


def without_unearned_leads(change: BaselineChange, baseline: Metrics, run: Metrics) -> BaselineChange:
    """The change without any lead that skipped questions or unchecked sources could explain, for unpaired runs."""
    has_skipped = _answered(run) < (1 - MOST_SKIPPED) * _answered(baseline)
    before, after, scores = headline(baseline), headline(run), dict(change.scores)
    for name in scores.keys() & before.keys() & after.keys():
        more_unchecked = (after[name].left_out or 0) - (before[name].left_out or 0)
        clear_lead = abs(scores[name].difference) - (scores[name].noise or 0)
        if scores[name].verdict == "better" and (has_skipped or more_unchecked >= clear_lead):
            scores[name] = scores[name]._replace(verdict="unfair")
    return change._replace(scores=scores)


def _answered(scores: Metrics) -> int | float:
    """How many answers neither refuse nor are empty."""
    per_answer = headline(scores).get(STATEMENTS)
    return per_answer.denominator if per_answer else 0


def _whole_run_rules(gate: GateDecision) -> list[RuleResult]:
    """A gate's rules on the whole run. A gate on a regression set has none."""
    return [] if gate.regression_set_id else [rule for rule in gate.rules if not (rule.tag or rule.worst)]


def _verdict(metric: str, difference: float, noise: float | None) -> ChangeVerdict:
    if noise is None:
        return "too_few"
    if abs(difference) <= noise:
        return "noise"
    return "better" if difference * direction(metric) > 0 else "worse"

"""How far a run's main scores moved from its baseline's, and whether that is more than noise."""

import math
from typing import Literal, NamedTuple

from groundscore_core.decisions.comparison import compare
from groundscore_core.decisions.pairing import Matching
from groundscore_core.decisions.sides import Side, direction
from groundscore_core.decisions.trends import headline
from groundscore_core.stats.intervals import t_quantile
from groundscore_schemas.gates import Condition, GateDecision
from groundscore_schemas.scorecards import Metrics

ChangeVerdict = Literal["better", "worse", "noise", "too_few", "unfair"]

# One side of a 95% interval.
_CONFIDENCE = 0.975


class ScoreChange(NamedTuple):
    """`difference` is the run minus the baseline. Chance alone could move it by `noise`, at 95% confidence."""

    baseline: float
    difference: float
    noise: float | None
    verdict: ChangeVerdict

    @property
    def value(self) -> float:
        """The run's score on the questions compared, which may be fewer than its scorecard's."""
        return min(1.0, max(0.0, self.baseline + self.difference))


class BaselineChange(NamedTuple):
    """`scores` goes by metric. `questions` counts those that were paired, and is None if whole runs were compared."""

    baseline_id: str
    baseline_name: str
    questions: int | None
    scores: dict[str, ScoreChange]


def by_gate(gate: GateDecision) -> BaselineChange:
    """The gate's own figures. Its bounds are one-sided, so they are rescaled to mean what the others here do."""
    is_fair = all(obstacle.condition != Condition.DIFFERENT_JUDGES for obstacle in gate.obstacles)
    scores = {}
    for rule in gate.rules:
        if rule.tag or rule.worst or rule.baseline is None or rule.difference is None:
            continue
        noise = None
        if rule.low is not None and rule.high is not None:
            freedom = rule.questions - 1
            scale = t_quantile(_CONFIDENCE, freedom) / t_quantile(gate.policy.policy.confidence, freedom)
            noise = scale * max(rule.high - rule.difference, rule.difference - rule.low)
        verdict = "worse" if rule.code == "clearly_worse" else _verdict(rule.metric, rule.difference, noise)
        scores[rule.metric] = ScoreChange(rule.baseline, rule.difference, noise, verdict if is_fair else "unfair")
    return BaselineChange(gate.baseline.id, gate.baseline.name, gate.pairing.questions or None, scores)


def by_question(baseline: Side, run: Side) -> BaselineChange | None:
    """As `groundscore compare` would have it. None unless the two runs answer much the same questions."""
    matching = Matching([baseline, run])
    if not (matching.paired and matching.peers(0)):
        return None
    compared, scores = compare(matching, by=[]), {}
    for name, metric in compared.metrics.items():
        for entry in metric.differences:
            noise = None if entry.low is None or entry.high is None else (entry.high - entry.low) / 2
            verdict = "unfair" if entry.verdict == "no verdict" else _verdict(name, entry.difference, noise)
            scores[name] = ScoreChange(metric.values[0].value or 0, entry.difference, noise, verdict)
    return BaselineChange(baseline.run.id, baseline.run.name, compared.pairing.questions, scores)


def by_scorecard(baseline: Metrics, run: Metrics, *, is_fair: bool) -> dict[str, ScoreChange]:
    """As separate samples, by Newcombe's (1998) sum of the two intervals' facing halves. It reads no answer."""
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


def _verdict(metric: str, difference: float, noise: float | None) -> ChangeVerdict:
    if noise is None:
        return "too_few"
    if abs(difference) <= noise:
        return "noise"
    return "better" if difference * direction(metric) > 0 else "worse"

"""The gate: a run against its baseline, under a policy."""

from collections.abc import Collection, Iterator

import numpy as np

from groundscore_core.decisions.pairing import Matching
from groundscore_core.decisions.rules import TOLERANCE, hold_rules
from groundscore_core.decisions.sides import GIVEN, Side, direction, unlike_scoring
from groundscore_core.decisions.units import STATEMENTS
from groundscore_core.stats.intervals import DIGITS
from groundscore_schemas.gates import Change, Condition, GateRuling, Obstacle, Outcome, Policy, RuleResult, WorseItem

EXIT_CODES: dict[Outcome, int] = {"pass": 0, "fail": 1, "inconclusive": 3}
WORSE_ITEMS_SHOWN = 100


def decide(
    baseline: Side,
    run: Side,
    policy: Policy,
    waived: Collection[Condition] = (),
    *,
    within: Side | None = None,
    same_answers: bool = False,
) -> GateRuling:
    """`within` is a regression set's run. `same_answers` says that both runs hold the very same items."""
    policy.check_waivers(waived)
    matching = Matching([baseline, run], policy.pair_by, within)
    rules = hold_rules(matching, policy, same_answers)
    conditions = _conditions(matching, policy, within is not None)
    obstacles = [Obstacle(kind, detail, kind in waived) for kind, detail in conditions]
    standing = [obstacle for obstacle in obstacles if not obstacle.waived]
    failed, open_rules = ([rule for rule in rules if rule.outcome == outcome] for outcome in ("fail", "inconclusive"))
    held = sum(rule.outcome != "skipped" for rule in rules)

    decision: Outcome = "inconclusive" if standing or open_rules or not held else "pass"
    # Under two judges a drop may be the judge's doing.
    if failed and all(obstacle.condition != Condition.DIFFERENT_JUDGES for obstacle in standing):
        decision = "fail"
    # Only a want of answers is the policy's to excuse: an obstacle or a vanished metric is not.
    wants_answers = decision == "inconclusive" and bool(open_rules) and all(rule.more_answers for rule in open_rules)
    excusable = policy.on_inconclusive == "fail" or (wants_answers and not standing)
    for_ci = policy.on_inconclusive if decision == "inconclusive" and excusable else decision

    reasons = [*map(_told, failed), *(obstacle.detail for obstacle in standing), *map(_told, open_rules)]
    reasons = reasons or ["Every rule holds." if held else "No rule of the policy applies to these runs."]
    if run.run.id == baseline.run.id:
        reasons.append("The run is its own baseline, so no margin could fail.")
    worse_count, worse_items = _worse_items(matching, rules)
    return GateRuling(
        decision=decision,
        exit_code=EXIT_CODES[for_ci],
        reasons=reasons,
        more_answers=max(rule.more_answers or 0 for rule in open_rules) if wants_answers else None,
        rules=rules,
        obstacles=obstacles,
        pairing=matching.describe(),
        worse_count=worse_count,
        worse_items=worse_items,
        run=run.run,
        baseline=baseline.run,
    )


def _told(rule: RuleResult) -> str:
    return f"{rule.name}: {rule.reason}."


def _conditions(matching: Matching, policy: Policy, of_set: bool) -> Iterator[tuple[Condition, str]]:
    baseline, run = matching.sides
    incomplete = [
        f"The {role} is incomplete: {len(side.scored):,} of its {side.run.items:,} answers are scored."
        for role, side in (("run", run), ("baseline", baseline))
        if not side.run.complete
    ]
    if incomplete:
        yield Condition.INCOMPLETE_RUN, " ".join(incomplete)
    if unlike := unlike_scoring(matching.sides):
        yield Condition.DIFFERENT_JUDGES, unlike
    if dropped := " ".join(_dropped(matching, policy, "regression set" if of_set else "baseline")):
        yield Condition.DROPPED_QUESTIONS, dropped
    if doubted := next((side.run for side in (run, baseline) if side.run.trust.status != "validated"), None):
        standing = "failed its validation" if doubted.trust.status == "failed" else "is unvalidated"
        yield Condition.UNVALIDATED_JUDGE, f"The judge {doubted.judge} {standing}. {doubted.trust.reason}"


def _dropped(matching: Matching, policy: Policy, owner: str) -> Iterator[str]:
    """A question that has lost what a rule needs, such as its reference, is dropped from that rule."""
    if dropped := matching.dropped(1):
        yield f"The run dropped {dropped:,} of the {owner}'s questions."
    if thinned := matching.thinned(1):
        yield f"The run has fewer answers than the baseline to {thinned:,} of the questions."
    needed = dict.fromkeys(GIVEN[rule.metric] for rule in policy.rules if rule.metric in GIVEN)
    for given in needed if matching.paired else ():
        before, after = (answers.having(given.tallies) for answers in matching.whole)
        # Where it is gone from every question, the rule itself says so.
        if after.any() and (lost := int((before & ~after).sum())):
            yield f"The run lacks the `{given.name}` that the baseline has for {lost:,} of the questions."


def _worse_items(matching: Matching, rules: list[RuleResult]) -> tuple[int, list[WorseItem]]:
    """Questions ranked by how far they fell, on the metrics that did not pass before any others."""
    if not matching.paired:
        return 0, []
    baseline, run = matching.whole
    troubled = {rule.metric for rule in rules if rule.outcome in ("fail", "inconclusive")}
    loss, troubled_loss = np.zeros(run.size), np.zeros(run.size)
    rates = {}
    for metric in dict.fromkeys(rule.metric for rule in rules):
        before, after = (
            np.divide(top, bottom, out=np.full(run.size, np.nan), where=bottom > 0).clip(
                0, None if metric == STATEMENTS else 1
            )
            for top, bottom, _ in matching.read(matching.whole, metric)
        )
        fall = np.nan_to_num(direction(metric) * (before - after) / np.maximum(before, 1)).clip(0)
        rates[metric] = before, after, fall
        loss += fall
        troubled_loss += fall * (metric in troubled)
    worse = np.flatnonzero(loss > TOLERANCE)
    ranked = worse[np.lexsort((-loss[worse], -troubled_loss[worse]))][:WORSE_ITEMS_SHOWN]
    baseline_rows, run_rows = (side.rows[np.unique(side.numbers, return_index=True)[1]] for side in matching.whole)
    return len(worse), [
        WorseItem(
            id=run.side.tallies.ids[run_rows[number]],
            baseline_id=baseline.side.tallies.ids[baseline_rows[number]],
            changes=[
                Change(metric, round(float(before[number]), DIGITS), round(float(after[number]), DIGITS))
                for metric, (before, after, fall) in rates.items()
                if fall[number] > TOLERANCE
            ],
        )
        for number in ranked
    ]

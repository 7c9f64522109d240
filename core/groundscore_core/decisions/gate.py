"""The release gate, which holds a run to its baseline under a policy."""

from collections.abc import Collection

from groundscore_core.decisions.obstacles import find_obstacles
from groundscore_core.decisions.pairing import Matching
from groundscore_core.decisions.pairing_notes import describe_pairing
from groundscore_core.decisions.rules import hold_rules
from groundscore_core.decisions.sides import ComparedTallies
from groundscore_core.decisions.wording import rule_as_reason
from groundscore_core.decisions.worse import worse_items
from groundscore_schemas.gates import Condition, GateRuling, Outcome, Policy

EXIT_CODES: dict[Outcome, int] = {"pass": 0, "fail": 1, "inconclusive": 3}


def decide(
    baseline: ComparedTallies,
    run: ComparedTallies,
    policy: Policy,
    waived: Collection[Condition] = (),
    *,
    within: ComparedTallies | None = None,
    same_answers: bool = False,
) -> GateRuling:
    """Decide whether a run passes, fails or is inconclusive against its baseline.

    `within` is a regression set's run. `same_answers` says that both runs hold the very same items.
    The ruling lists every item that got worse. Whoever keeps it cuts that list.
    """
    policy.check_waivers(waived)
    matching = Matching([baseline, run], policy.pair_by, within)
    rules = hold_rules(matching, policy, same_answers)
    obstacles = find_obstacles(matching, policy, waived)
    unwaived = [obstacle for obstacle in obstacles if not obstacle.waived]
    failed = [rule for rule in rules if rule.outcome == "fail"]
    open_rules = [rule for rule in rules if rule.outcome == "inconclusive"]
    any_held = any(rule.outcome != "skipped" for rule in rules)

    decision: Outcome = "inconclusive" if unwaived or open_rules or not any_held else "pass"
    # Under two judges a drop may be the judge's doing.
    if failed and all(obstacle.condition != Condition.DIFFERENT_JUDGES for obstacle in unwaived):
        decision = "fail"
    # A policy may excuse too few answers, but not an obstacle or a metric that has vanished.
    needs_more_answers = (
        decision == "inconclusive" and bool(open_rules) and all(rule.more_answers for rule in open_rules)
    )
    policy_chooses = policy.on_inconclusive == "fail" or (needs_more_answers and not unwaived)
    for_ci = policy.on_inconclusive if decision == "inconclusive" and policy_chooses else decision

    reasons = [
        *map(rule_as_reason, failed),
        *(obstacle.detail for obstacle in unwaived),
        *map(rule_as_reason, open_rules),
    ]
    reasons = reasons or ["Every rule passed." if any_held else "No rule of the policy applies to these runs."]
    if run.run.id == baseline.run.id:
        reasons.append("The run is its own baseline, so it could not be found worse.")
    worse = worse_items(matching, rules)
    return GateRuling(
        decision=decision,
        exit_code=EXIT_CODES[for_ci],
        reasons=reasons,
        more_answers=max(rule.more_answers or 0 for rule in open_rules) if needs_more_answers else None,
        rules=rules,
        obstacles=obstacles,
        pairing=describe_pairing(matching),
        worse_count=len(worse),
        worse_items=worse,
        run=run.run,
        baseline=baseline.run,
    )

"""A gate decision for a reviewer, who labels blind and so must not learn the judge's verdict on any answer."""

from msgspec.structs import replace

from groundscore_core.decisions.wording import rule_as_reason
from groundscore_schemas.gates import GateDecision, RuleResult

_BEST_FIRST = ("skipped", "pass", "inconclusive", "fail")


def blinded(decision: GateDecision) -> GateDecision:
    """Remove from a decision whatever could show the verdict on one answer.

    A slice may be one answer. So a rule on slices keeps only its worst outcome, and does not say of which slice.
    """
    narrow = [rule for rule in decision.rules if rule.tag or rule.worst]
    ranked = sorted(map(_without_figures, narrow), key=lambda rule: _BEST_FIRST.index(rule.outcome))
    worst_of = {(rule.name, rule.kind, rule.limit): rule for rule in ranked}
    merged = [worst_of[key] for key in sorted(worst_of)]
    telling = set(map(rule_as_reason, narrow))
    reasons = [reason for reason in decision.reasons if reason not in telling]
    return replace(
        decision,
        rules=[*(rule for rule in decision.rules if not (rule.tag or rule.worst)), *merged],
        reasons=[*reasons, *(rule_as_reason(rule) for rule in merged if rule.outcome in ("fail", "inconclusive"))],
        worse_items=[],
        blind=True,
    )


def _without_figures(rule: RuleResult) -> RuleResult:
    return RuleResult(
        name=rule.metric + (" of the worst 5%" if rule.worst else "") + (f" by {rule.tag}" if rule.tag else ""),
        metric=rule.metric,
        tag=rule.tag,
        worst=rule.worst,
        kind=rule.kind,
        limit=rule.limit,
        outcome=rule.outcome,
        reason=f"{rule.outcome} (its figures are hidden from reviewers, who label blind)",
    )

"""The default policy, and the checks on a project's own."""

from collections.abc import Iterator

from msgspec import structs

from groundscore_core.scoring.metric_table import METRICS, is_rate, metrics_for
from groundscore_schemas.errors import Fault, Invalid
from groundscore_schemas.gates import Policy, PolicyVersion, Rule
from groundscore_schemas.messages import Message, coded

DEFAULT_RULES = [
    Rule(name, margin=metric.default_margin, optional=metric.requires is not None)
    for name, metric in METRICS.items()
    if metric.default_margin is not None
]


def written_out(policy: Policy) -> Policy:
    """Check a policy, and spell out its default rules so that a later release can't change its meaning."""
    faults = [
        Fault.of(f"rules[{index}]", message) for index, rule in enumerate(policy.rules) for message in _faults(rule)
    ]
    if not policy.rules and not policy.default_rules:
        faults.append(Fault.of("rules", coded("no_rules", "A policy needs at least one rule")))
    if faults:
        raise Invalid(
            coded(
                "bad_policy",
                "The policy is not valid. {location}: {cause}.",
                location=faults[0].location,
                cause=faults[0].cause,
            ),
            faults,
        )
    replaced = {rule.metric for rule in policy.rules if rule.margin is not None and not (rule.tag or rule.worst)}
    kept = [rule for rule in DEFAULT_RULES if policy.default_rules and rule.metric not in replaced]
    # A plain Policy, since a NewPolicy's name is no part of what is compared and stored.
    unnamed = Policy(**{name: getattr(policy, name) for name in Policy.__struct_fields__})
    return structs.replace(unnamed, rules=[*kept, *map(_with_text_value, policy.rules)], default_rules=False)


def _with_text_value(rule: Rule) -> Rule:
    """The rule with its tag's value as text, which is how tags are stored, even those posted as numbers or booleans."""
    return structs.replace(rule, value=str(rule.value).lower()) if isinstance(rule.value, int) else rule


def _faults(rule: Rule) -> Iterator[Message]:
    known = metrics_for("gate")
    if rule.metric == "citation_coverage":
        yield coded(
            "coverage_not_a_rule",
            "Citation coverage can't be a rule, since any marker raises it, right or wrong. Use citation_recall",
        )
    elif rule.metric not in known:
        yield coded(
            "no_metric", "There is no metric {metric!r}. Use one of {known}", metric=rule.metric, known=list(known)
        )
    if rule.margin is None and rule.floor is None and rule.ceiling is None:
        yield coded("rule_without_limit", "A rule needs a `margin`, a `floor` or a `ceiling`")
    if (rule.margin or 0) >= 1:
        yield coded("margin_out_of_range", "A margin is a fraction under 1: write 0.02 for 2 points")
    if is_rate(rule.metric) and max(rule.floor or 0, rule.ceiling or 0) > 1:
        yield coded("rate_out_of_range", "A rate runs from 0 to 1: write 0.8 for 80%")
    if rule.floor is not None and rule.ceiling is not None and rule.floor > rule.ceiling:
        yield coded("floor_above_ceiling", "The floor is above the ceiling")
    if rule.value is not None and rule.tag is None:
        yield coded("value_without_tag", "`value` needs a `tag`")


DEFAULT_POLICY = PolicyVersion(id="default", name="default", version=0, policy=written_out(Policy()))

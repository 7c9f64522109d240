"""A gate's reasons in English. Each follows from a code and values on the record, so a client can use its own words."""

from groundscore_core.decisions.units import shown
from groundscore_core.scoring.metric_table import STATEMENTS, is_rate
from groundscore_schemas.gates import Cause, CauseCode, RuleCode, RuleResult
from groundscore_schemas.messages import Message

BUILT_IN_POLICY = "default@0"

# A comparison warns of these too.
UNLIKE_SCORING: dict[CauseCode, str] = {
    "judge_versions": "The runs have different judge versions: {judges}. Score them with the same one.",
    "reader_versions": "The runs were split into statements by different releases of groundscore "
    "(reader versions {versions}). Judge the older run again.",
    "link_checks": "Links were checked in only some of the runs, so dead links count against only those.",
    "marker_scopes": "A citation marker applies to its whole paragraph in only some of the runs. "
    "Score them with the same `scope`.",
    "marker_styles": "The runs were read with different `markers`: {styles}. "
    "Use the same setting, unless the system changed how it cites.",
    "index_bases": "The runs were read with a different `index_base`: {bases}. "
    "Use the same setting, unless the system changed how it cites.",
    "embedding_models": "The runs' answer relevance was measured with different embedding models.",
}
CAUSES: dict[CauseCode, str] = {
    "run_incomplete": "The run is incomplete: {scored:,} of its {n:,} answers are scored.",
    "baseline_incomplete": "The baseline is incomplete: {scored:,} of its {n:,} answers are scored.",
    **UNLIKE_SCORING,
    "rejudge_baseline": "Run `groundscore rejudge {run} --judge {judge}`, "
    "and give the new run to `groundscore baselines set` or to `--baseline`.",
    "rejudge_run": "Run `groundscore rejudge {run} --judge {judge}`, and gate the new run.",
    "baseline_questions_dropped": "The run has no answer to {n:,} of the baseline's questions.",
    "set_questions_dropped": "The run has no answer to {n:,} of the regression set's questions.",
    "fewer_answers": "For {n:,} of the questions, the run has fewer answers than the baseline.",
    "field_dropped": "For {n:,} of the questions, the baseline has a `{field}` and the run does not.",
    "judge_unvalidated": "The judge {judge!r} is unvalidated. {trust_reason}",
    "judge_failed": "The judge {judge!r} failed its validation. {trust_reason}",
}
RULES: dict[RuleCode, str] = {
    "within_margin": "{change}: any loss is within the {margin} allowed",
    "beyond_margin": "{change}: the loss is more than the {margin} allowed",
    "clearly_worse": "{change}: clearly worse{count}, and the loss may be more than the {margin} allowed",
    "worse_together": "{change}, and with all the rules taken together the run is clearly worse{count}",
    "too_few_answers": "{change}: too few answers to rule out a loss of more than the {margin} allowed",
    "same_answers": "both runs have the same answers",
    "none_worse": "none of {questions:,} questions got worse",
    "within_limit": "{value} is not {past} the {kind} of {limit}",
    "beyond_limit": "{value} is {past} the {kind} of {limit}",
    "no_answers": "there is no scored answer {where}",
    "run_lacks_metric": "the run has nothing that this metric measures",
    "baseline_lacks_metric": "the baseline has nothing that this metric measures",
    "neither_has_metric": "neither run has anything that this metric measures",
}


def cause_in_words(cause: Cause) -> str:
    return CAUSES[cause.code].format_map(cause.values)


def cause_as_warning(cause: Cause) -> Message:
    return Message(cause.code, cause_in_words(cause), dict(cause.values))


def rule_in_words(code: RuleCode, rule: RuleResult) -> str:
    def figure(value: float | None, *, signed: bool = False) -> str:
        return "" if value is None else shown(rule.metric, value, signed=signed)

    change = figure(rule.difference, signed=True)
    if is_rate(rule.metric):
        change, margin = f"{change} points", f"{rule.limit * 100:.1f} points"
    else:
        margin = figure(rule.limit * (rule.baseline or 0)) + (" statements" if rule.metric == STATEMENTS else "")
    return RULES[code].format(
        change=change + bounds_in_words(rule),
        margin=margin,
        value=figure(rule.value),
        kind=rule.kind,
        past="below" if rule.kind == "floor" else "above",
        where="with that tag" if rule.tag else "to measure it on",
        limit=figure(rule.limit),
        questions=rule.questions,
        count=_count_in_words(rule),
    )


def rule_as_reason(rule: RuleResult) -> str:
    """A rule's result as one of a decision's `reasons`."""
    return f"{rule.name}: {rule.reason}."


def policy_in_words(reference: str) -> str:
    """A policy's name for use in a sentence. Nobody saved version 0, so its number would mean nothing to a reader."""
    return "the built-in default policy" if reference == BUILT_IN_POLICY else f"the policy {reference}"


def _count_in_words(rule: RuleResult) -> str:
    if rule.worse_questions is None:
        return ""
    return f" ({rule.worse_questions:,} questions got worse and {rule.better_questions:,} better)"


def bounds_in_words(rule: RuleResult) -> str:
    """A difference's bounds in brackets, to follow it, or nothing if it has none."""
    if rule.low is None or rule.high is None:
        return ""
    return f" ({shown(rule.metric, rule.low, signed=True)} to {shown(rule.metric, rule.high, signed=True)})"

"""A gate's reasons in English. Each follows from a code and values on the record, so a client can use its own words."""

from groundscore_core.decisions.units import shown
from groundscore_core.scoring.metric_table import is_rate
from groundscore_schemas.gates import Cause, CauseCode, RuleCode, RuleResult
from groundscore_schemas.messages import Message

# A comparison warns of these too.
UNLIKE_SCORING: dict[CauseCode, str] = {
    "judge_versions": "The runs have different judge versions: {judges}. Judge them again with one.",
    "reader_versions": "The runs have different versions of the answer reader: {versions}. Judge the older again.",
    "link_checks": "Links were not checked in every run, so dead ones count against only some.",
    "marker_scopes": "A marker cites its whole paragraph in only some of the runs. Score them with one `scope`.",
    "marker_styles": "The runs were read with different `markers`: {styles}. Use one, unless the system changed.",
    "index_bases": "The runs were read with a different `index_base`: {bases}. Use one, unless the system changed.",
    "embedding_models": "The runs' relevance comes from different embedding models.",
}
CAUSES: dict[CauseCode, str] = {
    "run_incomplete": "The run is incomplete: {scored:,} of its {n:,} answers are scored.",
    "baseline_incomplete": "The baseline is incomplete: {scored:,} of its {n:,} answers are scored.",
    **UNLIKE_SCORING,
    "rejudge_baseline": "Run `groundscore rejudge {run} --judge {judge}`, "
    "and give the new run to `groundscore baselines set` or to `--baseline`.",
    "rejudge_run": "Run `groundscore rejudge {run} --judge {judge}`, and gate the new run.",
    "baseline_questions_dropped": "The run dropped {n:,} of the baseline's questions.",
    "set_questions_dropped": "The run dropped {n:,} of the regression set's questions.",
    "fewer_answers": "The run has fewer answers than the baseline to {n:,} of the questions.",
    "field_dropped": "The run lacks the `{field}` that the baseline has for {n:,} of the questions.",
    "judge_unvalidated": "The judge {judge} is unvalidated. {trust_reason}",
    "judge_failed": "The judge {judge} failed its validation. {trust_reason}",
}
RULES: dict[RuleCode, str] = {
    "within_margin": "{change}, within the margin of {margin}",
    "beyond_margin": "{change}, beyond the margin of {margin}",
    "clearly_worse": "{change}: clearly worse{count}, and not shown to be within the margin of {margin}",
    "worse_together": "{change}, and the run is clearly worse across the rules{count}",
    "too_few_answers": "{change}: too few answers to tell whether it is within the margin of {margin}",
    "same_answers": "the answers are the same",
    "none_worse": "none of {questions:,} questions got worse",
    "within_limit": "{value} keeps the {kind} of {limit}",
    "beyond_limit": "{value} breaks the {kind} of {limit}",
    "no_answers": "there is no scored answer {where}",
    "run_lacks_metric": "the run has nothing to measure it on",
    "baseline_lacks_metric": "the baseline has nothing to measure it on",
    "neither_has_metric": "neither run has it",
}


def cause_in_words(cause: Cause) -> str:
    return CAUSES[cause.code].format_map(cause.values)


def cause_as_warning(cause: Cause) -> Message:
    return Message(cause.code, cause_in_words(cause), dict(cause.values))


def rule_in_words(code: RuleCode, rule: RuleResult) -> str:
    def figure(value: float | None, *, signed: bool = False) -> str:
        return "" if value is None else shown(rule.metric, value, signed=signed)

    if not is_rate(rule.metric):
        change, margin = figure(rule.difference, signed=True), figure(rule.limit * (rule.baseline or 0))
    else:
        change, margin = f"{figure(rule.difference, signed=True)} points", f"{rule.limit * 100:.1f} points"
    return RULES[code].format(
        change=change + bounds_in_words(rule),
        margin=margin,
        value=figure(rule.value),
        kind=rule.kind,
        where="with that tag" if rule.tag else "to measure it on",
        limit=figure(rule.limit),
        questions=rule.questions,
        count=_count_in_words(rule),
    )


def _count_in_words(rule: RuleResult) -> str:
    if rule.worse_questions is None:
        return ""
    return f" ({rule.worse_questions:,} questions got worse and {rule.better_questions:,} better)"


def bounds_in_words(rule: RuleResult) -> str:
    """What follows a difference: its bounds in brackets, if it has them."""
    if rule.low is None or rule.high is None:
        return ""
    return f" ({shown(rule.metric, rule.low, signed=True)} to {shown(rule.metric, rule.high, signed=True)})"

"""A gate decision in words: the parts that the terminal prints, a Markdown summary, and JUnit XML."""

import re
from collections.abc import Iterable, Sequence
from xml.etree import ElementTree

from groundscore_core.decisions.units import shown
from groundscore_core.decisions.wording import bounds_in_words, policy_in_words, rule_as_reason
from groundscore_core.scoring.metric_table import direction, is_rate
from groundscore_schemas.gates import GateDecision, RuleResult, WorseAnswer, WorseItem

WORSE_ITEMS_LISTED = 10
RULE_HEADINGS = ("Rule", "Outcome", "Baseline", "Run", "Change (likely range)", "To pass")

_MARKUP = re.compile(r"[\\`*\[\]<>|&~#!$@]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.", re.IGNORECASE)
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


def rule_cells(rule: RuleResult) -> list[str]:
    def figure(value: float | None, *, signed: bool = False) -> str:
        return "" if value is None else shown(rule.metric, value, signed=signed)

    change = figure(rule.difference, signed=True) + bounds_in_words(rule)
    return [rule.name, rule.outcome, figure(rule.baseline), figure(rule.value), change, _limit_in_words(rule)]


def _limit_in_words(rule: RuleResult) -> str:
    if rule.kind != "margin":
        return f"{'at least' if rule.kind == 'floor' else 'at most'} {shown(rule.metric, rule.limit)}"
    if is_rate(rule.metric):
        return f"at most {rule.limit * 100:g} points worse"
    return f"at most {rule.limit * 100:g}% {'fewer' if direction(rule.metric) > 0 else 'more'}"


def changes(item: WorseItem | WorseAnswer) -> str:
    return ", ".join(
        f"{change.metric} from {shown(change.metric, change.baseline)} to {shown(change.metric, change.value)}"
        for change in item.changes
    )


def remarks(decision: GateDecision) -> list[str]:
    """The sentences under a decision: its reasons, what would settle it, what was waived, and what was not paired."""
    lines = _reasons(decision)
    if decision.more_answers:
        lines.append(f"About {decision.more_answers:,} more questions, answered in both runs, would settle it.")
    if decision.decision == "inconclusive" and decision.exit_code != 3:
        lines.append(f"The exit code is {decision.exit_code}, as the policy's on_inconclusive setting asks.")
    lines += [
        f"Waived by {decision.created_by} ({obstacle.waiver or 'reason erased'}): {obstacle.detail}"
        for obstacle in decision.obstacles
        if obstacle.waived
    ]
    return lines + decision.pairing.notes


def _reasons(decision: GateDecision) -> list[str]:
    """The decision's reasons, with each obstacle marked as one, and the rules that lack answers in one sentence."""
    undecided = [rule for rule in decision.rules if rule.code == "too_few_answers"]
    merged = set(map(rule_as_reason, undecided))
    blocking = {obstacle.detail for obstacle in decision.obstacles}
    lines = [
        f"A condition blocks the gate until it is fixed or waived: {reason}" if reason in blocking else reason
        for reason in decision.reasons
        if reason not in merged
    ]
    if undecided:
        names = ", ".join(rule.name for rule in undecided)
        lines.append(f"Too few answers to rule out a larger loss than is allowed on: {names}.")
    return lines


def subject(decision: GateDecision) -> str:
    """The sentence that says which runs were compared, and under which policy."""
    policy = policy_in_words(decision.policy.reference)
    return f"Compared {decision.run.name} with the baseline {decision.baseline.name}, under {policy} ({decision.id})."


def markdown(decision: GateDecision) -> str:
    held = [rule_cells(rule) for rule in decision.rules if rule.outcome != "skipped"]
    blocks = [
        f"## Gate: {decision.decision}",
        _text(subject(decision)),
        "\n".join(f"- {_text(line)}" for line in remarks(decision)),
        _table(RULE_HEADINGS, held),
    ]
    if listed := decision.worse_items[:WORSE_ITEMS_LISTED]:
        blocks.append(f"### Answers that got worse ({len(listed)} of {decision.worse_count:,})")
        blocks.append(_table(("Item", "Change"), ([item.id, changes(item)] for item in listed)))
    if decision.checkpoint:
        blocks += ["### Audit checkpoint", f"```\n{decision.checkpoint.rstrip()}\n```"]
    return "\n\n".join(blocks) + "\n"


def junit(decision: GateDecision) -> bytes:
    """JUnit XML with a case for each rule and obstacle. It has a failure or an error exactly when the exit is not 0."""
    undecided = {0: "skipped", 1: "failure", 3: "error"}[decision.exit_code]
    marks = {"pass": None, "skipped": "skipped", "fail": "failure", "inconclusive": undecided}
    if decision.decision == "fail":
        marks["inconclusive"] = "error"
    cases = [(f"{rule.name} ({rule.kind})", marks[rule.outcome], rule.reason) for rule in decision.rules]
    cases += [
        (str(o.condition), "skipped" if o.waived else marks["inconclusive"], o.detail) for o in decision.obstacles
    ]
    cases.append(("decision", marks[decision.decision], " ".join([subject(decision), *remarks(decision)])))

    totals = {"tests": str(len(cases))} | {
        total: str(sum(mark == kind for _, mark, _ in cases))
        for total, kind in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped"))
    }
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(root, "testsuite", totals, name="groundscore gate")
    for name, mark, message in cases:
        case = ElementTree.SubElement(suite, "testcase", classname="groundscore.gate", name=_printable(name))
        attributes = {"message": _printable(message)} if mark else {}
        ElementTree.SubElement(case, mark or "system-out", attributes).text = _printable(message)
    ElementTree.SubElement(suite, "system-out").text = decision.checkpoint
    ElementTree.indent(root)
    document: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return document + b"\n"


def _printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def _text(text: str) -> str:
    """Text escaped for Markdown. Ids, tags and names are users' text, and must not become links, markup or cells."""
    return _MARKUP.sub(lambda match: "\\" + match[0], _printable(text))


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(map(_text, line))} |" for line in lines)

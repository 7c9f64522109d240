"""Gate decisions, the answers that got worse, and policies."""

from collections.abc import Iterable
from pathlib import Path

import click
import msgspec

from groundscore_cli.output import ERASED, note, out, print_result, print_table, say
from groundscore_core.decisions import summaries
from groundscore_core.decisions.wording import BUILT_IN_POLICY
from groundscore_core.display import clip
from groundscore_schemas.common import Page
from groundscore_schemas.gates import GateDecision, GateEntry, PolicyVersion, WorseAnswer
from groundscore_schemas.scorecards import ItemDetail

_COLOURS = {"pass": "green", "fail": "red", "inconclusive": "yellow"}


def report_decision(decision: GateDecision, markdown: Path | None, junit: Path | None, as_json: bool) -> None:
    """Print a decision, and write the files that `output_options` asked for."""
    print_result(decision, as_json, _print_decision)
    for path, content in ((markdown, summaries.markdown(decision).encode()), (junit, summaries.junit(decision))):
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


def print_decisions(entries: Iterable[GateEntry]) -> None:
    rows = (
        (
            entry.id,
            entry.created_at.date(),
            entry.decision,
            entry.system or entry.run_id,
            _policy_name(entry.policy),
            " ".join(entry.waived),
        )
        for entry in entries
    )
    headings = ("Gate", "Date", "Decision", "System or run", "Policy", "Waived")
    print_table(None, headings, rows, if_empty="No gate decisions. Make one with `groundscore gate RUN`.")


def print_worse_answers(page: Page[WorseAnswer]) -> None:
    rows = (
        (each.rank, each.run.result.id, summaries.changes(each), _answer(each.baseline), _answer(each.run))
        for each in page.data
    )
    headings = ("Rank", "Item", "Change", "The baseline's answer", "The run's answer")
    print_table(None, headings, rows, if_empty="There are no worse answers to show.")
    if page.has_more:
        note(f"For the next page, add --after {page.data[-1].rank}")


def print_policy(version: PolicyVersion) -> None:
    click.echo(f"# {_policy_name(version.reference)}\n{msgspec.yaml.encode(version.policy).decode()}", nl=False)


def print_policies(versions: Iterable[PolicyVersion]) -> None:
    rows = (
        (each.reference, len(each.policy.rules), each.created_by, f"{each.created_at:%Y-%m-%d}") for each in versions
    )
    hint = "No policy is saved, so gates use the built-in default. `groundscore policies show` prints it."
    print_table(None, ("Policy", "Rules", "Saved by", "Date"), rows, if_empty=hint)


def _policy_name(reference: str) -> str:
    """A policy's NAME@VERSION, but for the built-in one, whose version 0 would mean nothing to a reader."""
    return "default (built in)" if reference == BUILT_IN_POLICY else reference


def _print_decision(decision: GateDecision) -> None:
    """Print the details and then the decision, which is what the end of a pipeline's log should show."""
    say(summaries.subject(decision))
    say()
    rules = (summaries.rule_cells(rule) for rule in decision.rules if rule.outcome != "skipped")
    print_table(None, summaries.RULE_HEADINGS, rules)
    listed = decision.worse_items[: summaries.WORSE_ITEMS_LISTED]
    title = f"Answers that got worse ({len(listed)} of {decision.worse_count:,})"
    print_table(title, ("Item", "Change"), ((item.id, summaries.changes(item)) for item in listed))
    if listed:
        say(f"To read them beside the baseline's: groundscore gates worse {decision.id}", style="dim")
        say()
    if decision.checkpoint:
        say("Audit checkpoint, with which you can later prove that the log was not rewritten:", style="dim")
        out.print(decision.checkpoint, style="dim", soft_wrap=True)
    say(f"Gate: {decision.decision}", style=f"bold {_COLOURS[decision.decision]}")
    for line in summaries.remarks(decision):
        say(f"- {line}")
    for obstacle in decision.obstacles:
        if not obstacle.waived and decision.policy.policy.may_waive(obstacle.condition):
            say(f"To waive the condition, with your reason on record: --waive {obstacle.condition}=REASON", style="dim")


def _answer(detail: ItemDetail) -> str:
    return clip(detail.item.answer, 400) if detail.item else ERASED

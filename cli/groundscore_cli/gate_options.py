"""What the commands that decide or show a gate share."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from groundscore_cli.client import Api
from groundscore_cli.options import together
from groundscore_cli.output import json_option, out, print_json, print_table, printable
from groundscore_core.decisions import summaries
from groundscore_core.strict_json import convert
from groundscore_schemas.gates import Condition, GateDecision, PolicyFile, Waiver

_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)
_COLOURS = {"pass": "green", "fail": "red", "inconclusive": "yellow"}

output_options = together(
    click.option("--markdown", type=_FILE, help="Write a Markdown summary here."),
    click.option("--junit", type=_FILE, help="Write JUnit XML here."),
    json_option,
)

waive_option = click.option(
    "--waive", multiple=True, metavar="CONDITION=REASON", help=f"One of {', '.join(Condition)}."
)

gate_options = together(
    click.option("--baseline", default="default", metavar="RUN|NAME", help="A run's id, or a baseline of the system."),
    click.option("--policy", default="default", metavar="NAME[@VERSION]|FILE", help="A saved policy, or a file."),
    click.option("--regression-set", metavar="NAME", help="Hold only this set's questions, and all of them."),
    waive_option,
    click.option("--allow-unvalidated-judge", is_flag=True, help="Waive that condition, on the record."),
    output_options,
)


@dataclass
class GateChoices:
    baseline: str
    policy: str | PolicyFile
    regression_set: str | None
    waivers: list[Waiver]

    def decide(self, api: Api, run_id: str) -> GateDecision:
        reasons = {str(waiver.condition): waiver.reason for waiver in self.waivers}
        return api.gate(run_id, self.baseline, policy=self.policy, regression_set=self.regression_set, waive=reasons)


def waivers_of(given: Iterable[str]) -> list[Waiver]:
    """From CONDITION=REASON. Of two reasons for one condition, the later stands."""
    reasons = {}
    for pair in given:
        name, _, reason = pair.partition("=")
        condition = name.strip().replace("-", "_")
        if condition not in list(Condition) or not reason.strip():
            expected = f"Expected CONDITION=REASON, with one of {', '.join(Condition)}."
            raise click.BadParameter(expected, param_hint="--waive")
        reasons[condition] = reason
    return convert([{"condition": condition, "reason": reason} for condition, reason in reasons.items()], list[Waiver])


def take_choices(choices: dict[str, Any]) -> GateChoices:
    """Takes the gate's own options out of `choices`."""
    allowed = [f"{Condition.UNVALIDATED_JUDGE}=Given --allow-unvalidated-judge"]
    waivers = waivers_of([*(allowed if choices.pop("allow_unvalidated_judge") else []), *choices.pop("waive")])
    named = {name: choices.pop(name) for name in ("baseline", "policy", "regression_set")}
    return GateChoices(waivers=waivers, **named)


def show_decision(decision: GateDecision, markdown: Path | None, junit: Path | None, as_json: bool) -> None:
    if as_json:
        print_json(decision)
    else:
        _print(decision)
    for path, content in ((markdown, summaries.markdown(decision).encode()), (junit, summaries.junit(decision))):
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


def _print(decision: GateDecision) -> None:
    out.print(printable(f"Held {summaries.subject(decision)}"), soft_wrap=True)
    held = (summaries.rule_cells(rule) for rule in decision.rules if rule.outcome != "skipped")
    print_table(None, summaries.RULE_HEADINGS, held)
    listed = decision.worse_items[: summaries.WORSE_ITEMS_LISTED]
    title = f"Answers that got worse ({len(listed)} of {decision.worse_count:,})"
    print_table(title, ("Item", "Change"), ((item.id, summaries.changes(item)) for item in listed))
    if listed:
        out.print(f"To read them beside the baseline's: groundscore gates worse {decision.id}", style="dim")
    if decision.checkpoint:
        out.print(f"Audit checkpoint:\n{decision.checkpoint}", style="dim", soft_wrap=True)
    out.print(f"Gate: {decision.decision}", style=f"bold {_COLOURS[decision.decision]}")
    for line in summaries.remarks(decision):
        out.print(f"- {printable(line)}", soft_wrap=True)
    for obstacle in decision.obstacles:
        if not obstacle.waived and decision.policy.policy.may_waive(obstacle.condition):
            out.print(f"To waive on the record: --waive {obstacle.condition}=REASON", style="dim")

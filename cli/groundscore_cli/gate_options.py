"""The options of the commands that decide or show a gate."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from groundscore_cli.client import Api
from groundscore_cli.options import json_option, together
from groundscore_core.strict_json import convert
from groundscore_schemas.gates import Condition, GateDecision, PolicyFile, Waiver

_WRITABLE_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)

output_options = together(
    click.option("--markdown", type=_WRITABLE_FILE, help="Also write the decision to this file, as Markdown."),
    click.option("--junit", type=_WRITABLE_FILE, help="Also write the decision to this file, as JUnit XML."),
    json_option,
)

waive_option = click.option(
    "--waive",
    multiple=True,
    metavar="CONDITION=REASON",
    help="Let the gate pass despite a condition that would block it whatever the scores, and record your reason. "
    f"CONDITION is one of {', '.join(Condition)}. Repeatable.",
)

gate_options = together(
    click.option(
        "--baseline",
        default="default",
        show_default=True,
        metavar="RUN|NAME",
        help="The run to compare with: its id, or the name that `baselines set` gave it.",
    ),
    click.option(
        "--policy",
        default="default",
        show_default=True,
        metavar="NAME[@VERSION]|FILE",
        help="The rules to pass: a saved policy, or a YAML or JSON file. `policies show` prints the default.",
    ),
    click.option(
        "--regression-set",
        metavar="NAME",
        help="Compare only the questions of this regression set. The run must answer them all.",
    ),
    waive_option,
    click.option(
        "--allow-unvalidated-judge",
        is_flag=True,
        help="Let the gate pass though the judge has not been shown to agree with people. "
        "It is recorded as a waiver of unvalidated_judge.",
    ),
    output_options,
)


@dataclass
class GateChoices:
    """What the user asked a gate to compare with, under which policy, and with which waivers."""

    baseline: str
    policy: str | PolicyFile
    regression_set: str | None
    waivers: list[Waiver]

    def decide(self, api: Api, run_id: str) -> GateDecision:
        reasons = {str(waiver.condition): waiver.reason for waiver in self.waivers}
        return api.gate(run_id, self.baseline, policy=self.policy, regression_set=self.regression_set, waive=reasons)


def waivers_of(given: Iterable[str]) -> list[Waiver]:
    """Read waivers given as CONDITION=REASON. Of two reasons for one condition, the later stands."""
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
    """Take the gate's own options out of a command's `choices`."""
    waive = list(choices.pop("waive"))
    if choices.pop("allow_unvalidated_judge"):
        waive.insert(0, f"{Condition.UNVALIDATED_JUDGE}=Given --allow-unvalidated-judge")
    named = {name: choices.pop(name) for name in ("baseline", "policy", "regression_set")}
    return GateChoices(waivers=waivers_of(waive), **named)

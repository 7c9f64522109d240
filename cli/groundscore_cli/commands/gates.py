"""Review past gate decisions, and add waivers."""

import sys
from itertools import islice
from typing import Any

import click

from groundscore_cli.client import connect, segment
from groundscore_cli.gate_options import output_options, waive_option, waivers_of
from groundscore_cli.groups import OrderedGroup
from groundscore_cli.options import json_option, limit_option
from groundscore_cli.output import print_list, print_result
from groundscore_cli.views.gate import print_decisions, print_worse_answers, report_decision
from groundscore_schemas.common import Page
from groundscore_schemas.gates import GateDecision, GateEntry, WaiverRequest, WorseAnswer


@click.group(cls=OrderedGroup)
def gates() -> None:
    """Review the decisions that `gate` and `ci` recorded, and add waivers to them."""


@gates.command("list")
@click.option("--system", metavar="NAME", help="Only this system's decisions.")
@click.option("--limit", type=click.IntRange(1), default=20, show_default=True, help="The most decisions to show.")
@json_option
def list_decisions(system: str | None, limit: int, as_json: bool) -> None:
    """List decisions, newest first."""
    with connect() as api:
        entries = api.each("/v1/gates", GateEntry, system=system)
        print_list(list(islice(entries, limit)), as_json, print_decisions)


@gates.command()
@click.argument("gate_id")
@output_options
def show(gate_id: str, **outputs: Any) -> None:
    """Show a decision again. Exits with 0 whatever it was."""
    with connect() as api:
        report_decision(api.get(f"/v1/gates/{segment(gate_id)}", GateDecision), **outputs)


@gates.command()
@click.argument("gate_id")
@limit_option("answers")
@click.option(
    "--after", type=click.IntRange(0), default=0, metavar="RANK", help="For the next page: start after this rank."
)
@json_option
def worse(gate_id: str, limit: int, after: int, as_json: bool) -> None:
    """Show the answers that got worse, each beside the baseline's. Those that lost most come first."""
    with connect() as api:
        page = api.get(f"/v1/gates/{segment(gate_id)}/worse", Page[WorseAnswer], limit=limit, after=after)
    print_result(page, as_json, print_worse_answers)


@gates.command()
@click.argument("gate_id")
@waive_option
@output_options
def waive(gate_id: str, waive: tuple[str, ...], **outputs: Any) -> None:
    """Decide a gate again, with more waivers.

    It makes a new decision, and exits as `gate` does. A rule that failed cannot be waived.
    """
    if not waive:
        raise click.UsageError("Give --waive CONDITION=REASON.")
    request = WaiverRequest(waivers_of(waive))
    with connect() as api:
        decision = api.post(f"/v1/gates/{segment(gate_id)}/waivers", request, GateDecision)
    report_decision(decision, **outputs)
    sys.exit(decision.exit_code)

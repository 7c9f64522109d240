"""List and show the gate decisions on record."""

from itertools import islice
from typing import Any

import click

from groundscore_cli.client import connect, segment
from groundscore_cli.gating import output_options, show_decision
from groundscore_cli.output import json_option, print_json, print_table
from groundscore_schemas.gates import GateDecision, GateEntry


@click.group(help=__doc__)
def gates() -> None:
    pass


@gates.command("list")
@click.option("--system", help="Only this system's decisions.")
@click.option("--limit", type=click.IntRange(1), default=20, show_default=True)
@json_option
def list_decisions(system: str | None, limit: int, as_json: bool) -> None:
    """List decisions, newest first."""
    with connect() as api:
        found = list(islice(api.each("/v1/gates", GateEntry, system=system), limit))
    if as_json:
        print_json({"data": found})
        return
    rows = ((e.id, e.created_at.date(), e.decision, e.system or e.run_id, e.policy, " ".join(e.waived)) for e in found)
    print_table(None, ("Gate", "Date", "Decision", "Of", "Policy", "Waived"), rows)


@gates.command()
@click.argument("gate_id")
@output_options
def show(gate_id: str, **outputs: Any) -> None:
    """Show a decision."""
    with connect() as api:
        show_decision(api.get(f"/v1/gates/{segment(gate_id)}", GateDecision), **outputs)

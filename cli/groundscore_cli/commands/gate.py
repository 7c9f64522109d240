"""Hold a run against its baseline."""

import sys
from typing import Any

import click

from groundscore_cli.client import connect
from groundscore_cli.gating import gate_options, show_decision, take_choices


@click.command()
@click.argument("run_id")
@gate_options
def gate(run_id: str, **choices: Any) -> None:
    """Hold a run against its baseline. Exits with 0 for pass, 1 for fail and 3 for inconclusive."""
    chosen = take_choices(choices)
    with connect() as api:
        decision = chosen.decide(api, run_id)
    show_decision(decision, **choices)
    sys.exit(decision.exit_code)

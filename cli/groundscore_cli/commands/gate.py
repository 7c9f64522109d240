"""Check that a stored run is no worse than its baseline."""

import sys
from typing import Any

import click

from groundscore_cli.client import connect
from groundscore_cli.gate_options import gate_options, take_choices
from groundscore_cli.views.gate import report_decision


@click.command()
@click.argument("run_id")
@gate_options
def gate(run_id: str, **choices: Any) -> None:
    """Check that a stored run is no worse than its baseline, question by question, and record the decision.

    Exits with 0 for pass, 1 for fail, and 3 for inconclusive: there are too few answers to tell, or a condition such as
    an unvalidated judge blocks the gate.
    """
    chosen = take_choices(choices)
    with connect() as api:
        decision = chosen.decide(api, run_id)
    report_decision(decision, **choices)
    sys.exit(decision.exit_code)

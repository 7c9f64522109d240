"""Score a file of answers."""

from typing import Any

import click

from groundscore_cli.client import connect
from groundscore_cli.views.estimate import print_estimate
from groundscore_cli.output import json_option
from groundscore_cli.views.scorecard import finish_with
from groundscore_cli.scoring import prepare_file, score_file, scoring_options


@click.command()
@scoring_options
@click.option("--dry-run", is_flag=True, help="Estimate the cost, and store and spend nothing.")
@json_option
def score(dry_run: bool, as_json: bool, **choices: Any) -> None:
    """Score a file of answers: JSONL, JSON, CSV, TSV or XLSX, or - for standard input.

    Exits with 3 if the run paused or left any item unjudged.
    """
    with prepare_file(**choices) as prepared, connect() as api:
        if dry_run:
            print_estimate(api, prepared, as_json)
        else:
            finish_with(api, score_file(api, prepared), as_json)

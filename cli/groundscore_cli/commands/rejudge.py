"""Score a stored run's answers with another judge."""

from typing import Any

import click

from groundscore_cli.client import connect, segment
from groundscore_cli.output import json_option
from groundscore_cli.views.scorecard import finish_with
from groundscore_cli.scoring import fetch_models, wait_for
from groundscore_schemas.runs import Run


@click.command()
@click.argument("run_id")
@click.option("--judge", required=True, help="local, rule, openai:MODEL, anthropic:MODEL or a saved judge.")
@click.option("--cache/--no-cache", default=True, help="Reuse verdicts that this judge version gave before.")
@click.option("--budget", "budget_usd", metavar="USD", help="Pause the new run at this spend.")
@json_option
def rejudge(run_id: str, as_json: bool, **request: Any) -> None:
    """Score a stored run's answers with another judge, as a new run of the same system and version."""
    with connect() as api:
        fetch_models(api, request["judge"])
        run = api.submit(f"/v1/runs/{segment(run_id)}/rejudge", request, Run)
        with api.cancelling_on_interrupt(run.id):
            run = wait_for(api, run)
        finish_with(api, run, as_json)

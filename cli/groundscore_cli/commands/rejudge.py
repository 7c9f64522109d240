"""Score a stored run's answers with another judge."""

from typing import Any

import click

from groundscore_cli.client import connect, segment
from groundscore_cli.options import JUDGE_CHOICES, budget_option, cache_option, json_option
from groundscore_cli.scoring import fetch_models, wait_or_cancel
from groundscore_cli.views.scorecard import report_run
from groundscore_schemas.runs import Run


@click.command()
@click.argument("run_id")
@click.option("--judge", required=True, metavar="JUDGE", help=f"The judge to use: {JUDGE_CHOICES}.")
@cache_option
@budget_option
@json_option
def rejudge(run_id: str, as_json: bool, **request: Any) -> None:
    """Score a stored run's answers with another judge, as a new run of the same system and version."""
    with connect() as api:
        fetch_models(api, request["judge"])
        run = api.submit(f"/v1/runs/{segment(run_id)}/rejudge", request, Run)
        report_run(api, wait_or_cancel(api, run), as_json)

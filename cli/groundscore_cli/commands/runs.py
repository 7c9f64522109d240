"""List, inspect, export, cancel and resume scoring runs."""

from pathlib import Path

import click

from groundscore_cli.client import connect, segment
from groundscore_cli.groups import OrderedGroup
from groundscore_cli.options import OUTPUT_FILE, format_of, json_option, limit_option
from groundscore_cli.output import print_outcome, print_result
from groundscore_cli.scoring import wait_for
from groundscore_cli.views.item import print_item
from groundscore_cli.views.runs import print_runs
from groundscore_cli.views.scorecard import report_run
from groundscore_schemas.common import Page
from groundscore_schemas.results import Finding
from groundscore_schemas.runs import Run
from groundscore_schemas.scorecards import ItemDetail


@click.group(cls=OrderedGroup)
def runs() -> None:
    """List, inspect, export, cancel and resume runs. A run is one batch of answers, scored by one judge."""


@runs.command("list")
@click.option("--system", metavar="NAME", help="Only this system's runs.")
@limit_option("runs")
@json_option
def list_runs(system: str | None, limit: int, as_json: bool) -> None:
    """List runs, newest first."""
    with connect() as api:
        print_result(api.get("/v1/runs", Page[Run], system=system, limit=limit), as_json, print_runs)


@runs.command()
@click.argument("run_id")
@click.option("--wait", is_flag=True, help="Wait for the run to end first.")
@json_option
def show(run_id: str, wait: bool, as_json: bool) -> None:
    """Show a run's scorecard. Exits with 3 if it is incomplete."""
    with connect() as api:
        run = api.get(_path(run_id), Run)
        report_run(api, wait_for(api, run) if wait else run, as_json)


@runs.command()
@click.argument("run_id")
@click.argument("item_id")
@json_option
def item(run_id: str, item_id: str, as_json: bool) -> None:
    """Show the verdict on each statement of one answer.

    ITEM_ID is the answer's `id`, as the Item column under a scorecard shows it.
    """
    with connect() as api:
        print_result(api.get(_path(run_id, "/item"), ItemDetail, id=item_id), as_json, print_item)


@runs.command()
@click.argument("run_id")
@click.option("-o", "--output", type=OUTPUT_FILE, required=True, help="The file to write, ending in .csv or .jsonl.")
@click.option(
    "--finding",
    type=click.Choice([each.value for each in Finding]),
    metavar="FINDING",
    help=f"Only the answers with this finding: {', '.join(Finding)}.",
)
def export(run_id: str, output: Path, finding: str | None) -> None:
    """Write a run's verdicts to a file.

    CSV has a row for each citation, and JSONL a line for each answer.
    """
    file_format = format_of(output, "csv", "jsonl")
    with connect() as api:
        api.download(_path(run_id, "/export"), output, format=file_format, finding=finding)


@runs.command()
@click.argument("run_id")
@json_option
def cancel(run_id: str, as_json: bool) -> None:
    """Cancel a run. What was already judged is kept, and `retry` scores the rest."""
    with connect() as api:
        run = api.cancel(run_id)
    print_outcome(run, as_json, f"Cancelled {run.id}.")


@runs.command()
@click.argument("run_id")
@click.option("--budget", metavar="USD", help="A new budget for the whole run, in US dollars.")
@json_option
def resume(run_id: str, budget: str | None, as_json: bool) -> None:
    """Resume a paused run, and wait for it.

    A run pauses when it reaches a budget, or when its LLM provider refuses the key.
    """
    with connect() as api:
        run = api.post(_path(run_id, "/resume"), {"budget_usd": budget}, Run)
        report_run(api, wait_for(api, run), as_json)


@runs.command()
@click.argument("run_id")
@json_option
def retry(run_id: str, as_json: bool) -> None:
    """Try again the answers that a run could not judge, and wait for them."""
    with connect() as api:
        run = api.post(_path(run_id, "/retry"), None, Run)
        report_run(api, wait_for(api, run), as_json)


def _path(run_id: str, rest: str = "") -> str:
    return f"/v1/runs/{segment(run_id)}{rest}"

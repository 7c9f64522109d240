"""List, show, export, cancel, resume and retry runs."""

from pathlib import Path

import click

from groundscore_cli.client import connect, segment
from groundscore_cli.views.item import print_item
from groundscore_cli.output import json_option, print_json, print_table
from groundscore_cli.views.scorecard import finish_with
from groundscore_cli.scoring import wait_for
from groundscore_schemas import limits
from groundscore_schemas.common import Page
from groundscore_schemas.results import Finding
from groundscore_schemas.runs import Run
from groundscore_schemas.scorecards import ItemDetail


@click.group(help=__doc__)
def runs() -> None:
    pass


@runs.command("list")
@click.option("--system", help="Only this system's runs.")
@click.option("--limit", type=click.IntRange(1, limits.PAGE_SIZE), default=20, show_default=True)
@json_option
def list_runs(system: str | None, limit: int, as_json: bool) -> None:
    """List runs, newest first."""
    with connect() as api:
        page = api.get("/v1/runs", Page[Run], system=system, limit=limit)
    if as_json:
        print_json(page)
    elif not page.data:
        click.echo("No runs yet. Start one with `groundscore score FILE`.")
    else:
        rows = (
            (
                run.id,
                f"{run.created_at:%Y-%m-%d %H:%M}",
                run.status,
                _scored(run),
                run.judge,
                run.system,
                run.version,
            )
            for run in page.data
        )
        print_table(None, ("Run", "Created (UTC)", "Status", "Items scored", "Judge", "System", "Version"), rows)


def _scored(run: Run) -> str:
    counts = run.counts
    return f"{counts.items:,}" if counts.scored == counts.items else f"{counts.scored:,} of {counts.items:,}"


@runs.command()
@click.argument("run_id")
@click.option("--wait", is_flag=True, help="Wait for the run to end first.")
@json_option
def show(run_id: str, wait: bool, as_json: bool) -> None:
    """Show a run's scorecard."""
    with connect() as api:
        run = api.get(f"/v1/runs/{segment(run_id)}", Run)
        finish_with(api, wait_for(api, run) if wait else run, as_json)


@runs.command()
@click.argument("run_id")
@click.argument("item_id")
@json_option
def item(run_id: str, item_id: str, as_json: bool) -> None:
    """Show one answer's statements with their verdicts, and what was set aside."""
    with connect() as api:
        detail = api.get(f"/v1/runs/{segment(run_id)}/item", ItemDetail, id=item_id)
    if as_json:
        print_json(detail)
    else:
        print_item(detail)


@runs.command()
@click.argument("run_id")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), required=True, help="*.csv or *.jsonl")
@click.option("--finding", type=click.Choice([each.value for each in Finding]), help="Only items with this finding.")
def export(run_id: str, output: Path, finding: str | None) -> None:
    """Write a run's results to a file."""
    kind = output.suffix.lower().removeprefix(".")
    if kind not in ("csv", "jsonl"):
        raise click.BadParameter("The name must end in .csv or .jsonl.", param_hint="--output")
    with connect() as api:
        api.download(f"/v1/runs/{segment(run_id)}/export", output, format=kind, finding=finding)


@runs.command()
@click.argument("run_id")
@json_option
def cancel(run_id: str, as_json: bool) -> None:
    """Cancel a run. What was already judged is kept, and `retry` scores the rest."""
    with connect() as api:
        run = api.post(f"/v1/runs/{segment(run_id)}/cancel", None, Run)
    if as_json:
        print_json(run)
    else:
        click.echo(f"Cancelled {run.id}.")


@runs.command()
@click.argument("run_id")
@click.option("--budget", metavar="USD", help="A new budget for the run.")
@json_option
def resume(run_id: str, budget: str | None, as_json: bool) -> None:
    """Resume a paused run, and wait for it."""
    with connect() as api:
        run = api.post(f"/v1/runs/{segment(run_id)}/resume", {"budget_usd": budget}, Run)
        finish_with(api, wait_for(api, run), as_json)


@runs.command()
@click.argument("run_id")
@json_option
def retry(run_id: str, as_json: bool) -> None:
    """Judge a run's unjudged items again, and wait for them."""
    with connect() as api:
        finish_with(api, wait_for(api, api.post(f"/v1/runs/{segment(run_id)}/retry", None, Run)), as_json)

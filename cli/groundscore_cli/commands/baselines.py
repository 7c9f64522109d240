"""Choose the run that a system's later runs are held against."""

import click

from groundscore_cli.client import connect
from groundscore_cli.output import json_option, print_json, print_table, printable
from groundscore_schemas.history import Baseline, History, NewBaseline


@click.group(help=__doc__)
def baselines() -> None:
    pass


@baselines.command("set")
@click.argument("run_id")
@click.option("--name", default="default", show_default=True, help="A system may have several baselines.")
@json_option
def set_baseline(run_id: str, name: str, as_json: bool) -> None:
    """Make a run a baseline of its system."""
    with connect() as api:
        baseline = api.post("/v1/baselines", NewBaseline(run_id, name), Baseline)
    if as_json:
        print_json(baseline)
    else:
        click.echo(printable(f"{baseline.run_id} is now the baseline {name!r} of {baseline.system}."))


@baselines.command("list")
@click.argument("system")
@json_option
def list_baselines(system: str, as_json: bool) -> None:
    """List a system's baselines."""
    with connect() as api:
        found = api.get("/v1/history", History, system=system, limit=1).baselines
    if as_json:
        print_json({"data": found})
        return
    rows = ((each.name, each.run_id, each.version, each.created_by, each.created_at.date()) for each in found)
    print_table(None, ("Baseline", "Run", "Version", "Set by", "Date"), rows)

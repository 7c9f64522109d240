"""Choose the run that later runs are checked against."""

import click

from groundscore_cli.client import connect
from groundscore_cli.groups import OrderedGroup
from groundscore_cli.options import json_option
from groundscore_cli.output import print_list, print_outcome
from groundscore_cli.views.history import print_baselines
from groundscore_schemas.history import History


@click.group(cls=OrderedGroup)
def baselines() -> None:
    """Choose a system's baseline: the run that `gate` and `ci` check its later runs against."""


@baselines.command("set")
@click.argument("run_id")
@click.option(
    "--name",
    default="default",
    show_default=True,
    help="The baseline's name, for a system that has several. A name that exists moves to this run.",
)
@json_option
def set_baseline(run_id: str, name: str, as_json: bool) -> None:
    """Make a run the baseline of its system. It must have been scored with --system."""
    with connect() as api:
        baseline = api.set_baseline(run_id, name)
    print_outcome(baseline, as_json, f"{baseline.run_id} is now the baseline {name!r} of {baseline.system}.")


@baselines.command("list")
@click.argument("system")
@json_option
def list_baselines(system: str, as_json: bool) -> None:
    """List a system's baselines."""
    with connect() as api:
        print_list(api.get("/v1/history", History, system=system, limit=1).baselines, as_json, print_baselines)

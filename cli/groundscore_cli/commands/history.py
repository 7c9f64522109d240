"""Show how a system's scores changed from run to run."""

import click

from groundscore_cli.client import connect
from groundscore_cli.options import json_option, limit_option
from groundscore_cli.output import print_list, print_result
from groundscore_cli.views.history import print_history, print_systems
from groundscore_schemas.history import History, System


@click.command()
@click.argument("system", required=False)
@limit_option("runs")
@json_option
def history(system: str | None, limit: int, as_json: bool) -> None:
    """Show a system's runs, newest first, and each metric's trend.

    SYSTEM is the name that was given to `score --system`. Without it, the systems are listed.
    """
    with connect() as api:
        if system is None:
            print_list(list(api.each("/v1/systems", System)), as_json, print_systems)
        else:
            print_result(api.get("/v1/history", History, system=system, limit=limit), as_json, print_history)

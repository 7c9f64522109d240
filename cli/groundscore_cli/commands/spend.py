"""See what LLM judges have cost, and set a monthly budget."""

from datetime import datetime
from pathlib import Path
from typing import get_args

import click

from groundscore_cli.client import connect, segment
from groundscore_cli.groups import OrderedGroup
from groundscore_cli.options import OUTPUT_FILE, json_option
from groundscore_cli.output import print_list, print_result, print_written
from groundscore_cli.views.spend import print_budget, print_calls, print_cost_report
from groundscore_schemas.spend import Budget, CallRecord, CostReport, Grouping

_DAY = click.DateTime(["%Y-%m-%d"])


@click.group(cls=OrderedGroup, help=__doc__)
def spend() -> None:
    pass


@spend.command()
@click.option(
    "--by", type=click.Choice(get_args(Grouping)), default="day", show_default=True, help="What each row adds up."
)
@click.option(
    "--since", type=_DAY, metavar="DATE", help="The first day, such as 2027-01-15. By default, the month's first."
)
@click.option("--until", type=_DAY, metavar="DATE", help="The last day. By default today, in UTC.")
@click.option("-o", "--output", type=OUTPUT_FILE, help="Write the report to this CSV file instead.")
@json_option
def report(by: Grouping, since: datetime | None, until: datetime | None, output: Path | None, as_json: bool) -> None:
    """Add up the project's LLM calls, tokens and cost."""
    query = {"by": by, "since": since and since.date(), "until": until and until.date()}
    with connect() as api:
        if output:
            api.download("/v1/spend/export", output, **query)
            print_written(output, as_json)
        else:
            print_result(api.get("/v1/spend", CostReport, **query), as_json, lambda found: print_cost_report(found, by))


@spend.command()
@click.argument("usd", required=False)
@json_option
def budget(usd: str | None, as_json: bool) -> None:
    """Show the project's monthly budget, or set it.

    USD is an amount in US dollars, or `none` for no limit. A run that would exceed the budget pauses.
    """
    with connect() as api:
        if usd is None:
            found = api.get("/v1/budget", Budget)
        else:
            amount = None if usd.lower() == "none" else usd.removeprefix("$")
            found = api.send("PUT", "/v1/budget", {"monthly_usd": amount}, Budget)
    print_result(found, as_json, print_budget)


@spend.command()
@click.argument("run_id")
@json_option
def calls(run_id: str, as_json: bool) -> None:
    """List a run's calls to LLM providers, failed ones too. --json includes the raw replies."""
    with connect() as api:
        print_list(list(api.each(f"/v1/runs/{segment(run_id)}/calls", CallRecord)), as_json, print_calls)

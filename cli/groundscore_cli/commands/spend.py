"""Report what judging has cost, and set the project's monthly budget."""

from datetime import datetime
from pathlib import Path
from typing import get_args

import click

from groundscore_cli.client import connect, segment
from groundscore_cli.output import json_option, out, print_json, print_table
from groundscore_cli.written import print_written
from groundscore_schemas.spend import Budget, CallRecord, Cost, CostLine, CostReport, Grouping, cost_in_words, dollars

_DAY = click.DateTime(["%Y-%m-%d"])


@click.group(help=__doc__)
def spend() -> None:
    pass


@spend.command()
@click.option("--by", type=click.Choice(get_args(Grouping)), default="day", show_default=True)
@click.option("--since", type=_DAY, help="The first day. By default, the month's first.")
@click.option("--until", type=_DAY, help="The last day. By default today, in UTC.")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write a CSV file instead.")
@json_option
def report(by: Grouping, since: datetime | None, until: datetime | None, output: Path | None, as_json: bool) -> None:
    """Sum the project's calls, tokens and cost."""
    query = {"by": by, "since": since and since.date(), "until": until and until.date()}
    with connect() as api:
        if output:
            api.download("/v1/spend/export", output, **query)
            print_written(output, as_json)
            return
        found = api.get("/v1/spend", CostReport, **query)
    if as_json:
        print_json(found)
        return
    rows = [(_title(line), *_figures(line.cost)) for line in found.lines]
    columns = (by.capitalize(), "Calls", "Failed", "Cache hits", "Input", "(cached)", "Output", "(reasoning)", "Cost")
    print_table(f"{found.since} to {found.until}", columns, [*rows, ("Total", *_figures(found.total))])
    if found.total.unknown_calls:
        out.print(f"In all: {cost_in_words(found.total)}.", soft_wrap=True)


@spend.command()
@click.argument("usd", required=False)
@json_option
def budget(usd: str | None, as_json: bool) -> None:
    """Show the monthly budget, or set it to USD. `none` lifts it."""
    with connect() as api:
        if usd is None:
            found = api.get("/v1/budget", Budget)
        else:
            amount = None if usd.lower() == "none" else usd.removeprefix("$")
            found = api.send("PUT", "/v1/budget", {"monthly_usd": amount}, Budget)
    if as_json:
        print_json(found)
    else:
        limit = "no budget" if found.monthly_usd is None else f"a budget of {dollars(found.monthly_usd)}"
        out.print(f"{found.month}: {dollars(found.used_usd)} used, with {limit}.")


@spend.command()
@click.argument("run_id", metavar="RUN")
@json_option
def calls(run_id: str, as_json: bool) -> None:
    """List a run's attempts at providers. --json includes the raw replies."""
    with connect() as api:
        found = list(api.each(f"/v1/runs/{segment(run_id)}/calls", CallRecord))
    if as_json:
        print_json({"data": found})
        return
    rows = (
        (c.position, f"{c.provider}:{c.model}", c.outcome, c.status, c.input_tokens, c.output_tokens, dollars(c.usd))
        for c in found
    )
    print_table(None, ("Position", "Model", "Outcome", "HTTP", "Input", "Output", "Cost"), rows)


def _title(line: CostLine) -> str:
    about = [line.run.monitor, line.name, f"({line.run.created_at:%Y-%m-%d %H:%M})"] if line.run else [line.name]
    return " ".join(filter(None, [line.key, *about]))


def _figures(cost: Cost) -> list[str]:
    tokens = (cost.input_tokens, cost.cached_input_tokens, cost.output_tokens, cost.reasoning_tokens)
    known = dollars(cost.known) + (f" + {cost.unknown_calls:,} unknown" if cost.unknown_calls and cost.known else "")
    return [*(f"{count:,}" for count in (cost.calls, cost.failed_calls, cost.cache_hits, *tokens)), known]

"""Set how long text is kept, and place legal holds."""

import click

from groundscore_cli.client import connect, segment
from groundscore_cli.output import json_option, print_json, print_table
from groundscore_schemas.erasure import Hold, HoldRequest, Retention


@click.group(help=__doc__)
def retention() -> None:
    pass


@retention.command()
@json_option
def show(as_json: bool) -> None:
    """Show the retention period and the legal holds."""
    with connect() as api:
        period, holds = api.get("/v1/retention", Retention), list(api.each("/v1/holds", Hold))
    if as_json:
        print_json({"days": period.days, "holds": holds})
        return
    click.echo(_in_words(period))
    rows = (
        (hold.id, hold.run or "the project", hold.reason, hold.created_at.date(), hold.released_at and "released")
        for hold in holds
    )
    print_table("Legal holds", ("Hold", "Covers", "Reason", "Placed", ""), rows)


@retention.command("set")
@click.argument("days", type=lambda text: text if text == "forever" else int(text), metavar="DAYS|forever")
@json_option
def set_period(days: int | str, as_json: bool) -> None:
    """Erase each run's text this many days after it ends. That includes past runs."""
    with connect() as api:
        period = api.send("PUT", "/v1/retention", Retention(days if isinstance(days, int) else None), Retention)
    _say(period, _in_words(period), as_json)


@retention.command()
@click.option("--reason", required=True)
@click.option("--run", help="By default the hold covers the whole project.")
@json_option
def hold(reason: str, run: str | None, as_json: bool) -> None:
    """Place a legal hold, which prevents erasure."""
    with connect() as api:
        placed = api.post("/v1/holds", HoldRequest(reason, run), Hold)
    _say(placed, f"Placed {placed.id} on {placed.run or 'the whole project'}.", as_json)


@retention.command()
@click.argument("hold_id")
@json_option
def release(hold_id: str, as_json: bool) -> None:
    """Release a legal hold, by its id."""
    with connect() as api:
        released = api.send("DELETE", f"/v1/holds/{segment(hold_id)}", None, Hold)
    _say(released, f"Released {released.id}.", as_json)


def _in_words(period: Retention) -> str:
    return f"A run's text is erased {period.days:,} days after it ends." if period.days else "Text is kept for ever."


def _say(value: object, words: str, as_json: bool) -> None:
    if as_json:
        print_json(value)
    else:
        click.echo(words)

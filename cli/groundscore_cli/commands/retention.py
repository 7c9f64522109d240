"""Set how long text is kept, and place legal holds."""

import click

from groundscore_cli.client import connect, segment
from groundscore_cli.groups import OrderedGroup
from groundscore_cli.options import json_option
from groundscore_cli.output import print_outcome
from groundscore_cli.views.erasure import print_holds, retention_in_words
from groundscore_schemas.erasure import Hold, HoldRequest, Retention


@click.group(cls=OrderedGroup, help=__doc__)
def retention() -> None:
    pass


@retention.command()
@json_option
def show(as_json: bool) -> None:
    """Show how long text is kept, and the legal holds."""
    with connect() as api:
        period, holds = api.get("/v1/retention", Retention), list(api.each("/v1/holds", Hold))
    print_outcome({"days": period.days, "holds": holds}, as_json, retention_in_words(period))
    if not as_json:
        print_holds(holds)


@retention.command("set")
@click.argument("days", type=lambda text: text if text == "forever" else int(text), metavar="DAYS|forever")
@json_option
def set_period(days: int | str, as_json: bool) -> None:
    """Erase each run's text this many days after it ends. That includes past runs. At first it is `forever`."""
    with connect() as api:
        period = api.send("PUT", "/v1/retention", Retention(days if isinstance(days, int) else None), Retention)
    print_outcome(period, as_json, retention_in_words(period))


@retention.command()
@click.option("--reason", required=True, help="Why the text must be kept. It is recorded.")
@click.option("--run", metavar="RUN", help="Hold only this run. By default the hold covers the whole project.")
@json_option
def hold(reason: str, run: str | None, as_json: bool) -> None:
    """Place a legal hold, under which nothing is erased, by hand or by age."""
    with connect() as api:
        placed = api.post("/v1/holds", HoldRequest(reason, run), Hold)
    print_outcome(placed, as_json, f"Placed {placed.id} on {placed.run or 'the whole project'}.")


@retention.command()
@click.argument("hold_id")
@json_option
def release(hold_id: str, as_json: bool) -> None:
    """Release a legal hold, by its id."""
    with connect() as api:
        released = api.send("DELETE", f"/v1/holds/{segment(hold_id)}", None, Hold)
    print_outcome(released, as_json, f"Released {released.id}.")

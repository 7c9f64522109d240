"""Erase items' text from everywhere it is kept, for good."""

import click

from groundscore_cli.client import connect
from groundscore_cli.exits import Failure
from groundscore_cli.output import err, json_option, print_json, print_table, warn
from groundscore_core.strict_json import convert
from groundscore_schemas.erasure import Erasure, ErasureRequest


@click.command()
@click.option("--id", "item_ids", multiple=True, help="An item's or a trace's id. Repeat it for more.")
@click.option("--tag", "tags", multiple=True, metavar="NAME=VALUE", help="Items with this tag. Repeat it to need more.")
@click.option("--run", help="Look only in this run.")
@click.option("--all-runs", is_flag=True, help="Look for the ids in every run.")
@click.option("--record", help="A run, gold version, sample, sign-off or hold: its text. A monitor: waiting traces.")
@click.option("--dry-run", is_flag=True, help="Count, and erase nothing.")
@json_option
def erase(item_ids: tuple[str, ...], tags: tuple[str, ...], as_json: bool, **options: object) -> None:
    """Erase items' text from everywhere it is kept, for good.

    Labels, scores, item ids and tags stay, and proofs still verify.
    """
    wanted = dict(tag.split("=", 1) for tag in tags if "=" in tag)
    if len(wanted) < len(tags):
        raise Failure("Give each --tag as NAME=VALUE, and each name once.")
    request = convert({"item_ids": list(item_ids) or None, "tags": wanted or None, **options}, ErasureRequest)
    with connect() as api:
        api.http.timeout.read = None
        erasure = api.post("/v1/erasures", request, Erasure)
    if as_json:
        print_json(erasure)
    else:
        print_table(None, ("Run or record", "Would erase" if erasure.dry_run else "Erased"), erasure.erased.items())
        err.print(f"Matched: {erasure.matched:,}. Already erased, with their copies: {erasure.already_erased:,}.")
    if erasure.unknown_item_ids:
        warn(f"No item has the id {', '.join(map(repr, erasure.unknown_item_ids))}.")
    if not erasure.matched:
        raise Failure("Nothing matched, so nothing was erased.")

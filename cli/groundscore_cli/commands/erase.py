"""Erase stored questions, answers and sources, for good."""

import click

from groundscore_cli.client import connect
from groundscore_cli.exits import Failure
from groundscore_cli.options import json_option
from groundscore_cli.output import print_result, warn
from groundscore_cli.views.erasure import print_erasure
from groundscore_core.strict_json import convert
from groundscore_schemas.erasure import Erasure, ErasureRequest


@click.command()
@click.option(
    "--id",
    "item_ids",
    multiple=True,
    metavar="ID",
    help="Erase the item or trace with this id. It needs --run or --all-runs. Repeatable.",
)
@click.option(
    "--tag",
    "tags",
    multiple=True,
    metavar="NAME=VALUE",
    help="Erase the items with this tag, in every run unless --run is given. If repeated, they must have them all.",
)
@click.option("--run", metavar="RUN", help="Look for --id or --tag only in this run.")
@click.option("--all-runs", is_flag=True, help="Look for --id in every run.")
@click.option(
    "--record",
    metavar="ID",
    help="Erase all the text of this run, gold version, sample, gate decision, sign-off or legal hold, "
    "or the traces that are waiting for this monitor.",
)
@click.option("--dry-run", is_flag=True, help="Only count what would be erased.")
@json_option
def erase(item_ids: tuple[str, ...], tags: tuple[str, ...], as_json: bool, **options: object) -> None:
    """Erase the text of questions, answers and sources, with every copy that the service made of it.

    It takes an admin's key, and cannot be undone: try --dry-run first. Verdicts, scores, item ids and tags stay, and
    the audit log still verifies. Backups and exported bundles are not reached.
    """
    wanted = dict(tag.split("=", 1) for tag in tags if "=" in tag)
    if len(wanted) < len(tags):
        raise Failure("Give each --tag as NAME=VALUE, and each name once.")
    request = convert({"item_ids": list(item_ids) or None, "tags": wanted or None, **options}, ErasureRequest)
    with connect() as api:
        api.http.timeout.read = None
        erasure = api.post("/v1/erasures", request, Erasure)
    print_result(erasure, as_json, print_erasure)
    if erasure.unknown_item_ids:
        warn(f"No item has the id {', '.join(map(repr, erasure.unknown_item_ids))}.")
    if not erasure.matched:
        raise Failure("Nothing matched, so nothing was erased.")

"""Manage gold sets: the labels that judges are measured on."""

from typing import Any, BinaryIO

import click
import msgspec

from groundscore_cli.client import connect, segment
from groundscore_cli.gold_files import as_posted, import_body, import_options
from groundscore_cli.groups import OrderedGroup
from groundscore_cli.options import json_option
from groundscore_cli.output import print_outcome, print_result, warn
from groundscore_cli.views.gold import print_diff, print_gold_sets, print_version
from groundscore_cli.views.meta_evaluation import print_evaluations, print_ranking, print_report
from groundscore_schemas.common import Page
from groundscore_schemas.gold import GoldDiff, GoldSet, GoldVersion, ShownPair
from groundscore_schemas.meta import MetaEvaluation, MetaReport, Ranking
from groundscore_schemas.trust import Bars

_gold_argument = click.argument("reference", metavar="GOLD")


@click.group(cls=OrderedGroup)
def gold() -> None:
    """Manage gold sets: labelled pairs of a claim and a source, on which `meta-eval` measures judges.

    A set has numbered versions, which never change. GOLD is a set's name for its latest version, NAME@NUMBER, or a
    version's id.
    """


@gold.command("import")
@click.argument("file", type=click.File("rb"))
@import_options
@json_option
def import_file(file: BinaryIO, as_json: bool, **importing: Any) -> None:
    """Import a file of labelled pairs as a set's next version.

    FILE is JSONL, JSON, CSV, TSV or XLSX. Each row has a `claim`, a `source` and a `label`: SUPPORTED, PARTIAL or
    NOT_SUPPORTED.
    """
    body = import_body(file, **importing)
    with connect() as api:
        version = api.post("/v1/gold-versions", body, GoldVersion)
        latest = api.get(_path(version.gold_set), GoldVersion)
    print_result(version, as_json, print_version)
    if latest.number != version.number:
        warn(
            f"Those pairs are already version {version.number}, so no version was added. "
            f"The set's name alone still means its latest version, {latest.number}."
        )


@gold.command("list")
@json_option
def list_sets(as_json: bool) -> None:
    """List every version of every set, with its age and how often it was used."""
    with connect() as api:
        sets = list(api.each("/v1/gold-sets", GoldSet))
    print_result(Page(sets, has_more=False), as_json, print_gold_sets)


@gold.command()
@_gold_argument
@json_option
def show(reference: str, as_json: bool) -> None:
    """Count a version's pairs by label, language and tag."""
    with connect() as api:
        print_result(api.get(_path(reference), GoldVersion), as_json, print_version)


@gold.command()
@_gold_argument
@click.option(
    "-o",
    "--output",
    type=click.File("wb", atomic=True),
    default="-",
    help="The file to write. By default, standard output.",
)
def export(reference: str, output: BinaryIO) -> None:
    """Write a version as JSONL, to edit and import again."""
    with connect() as api:
        version = api.get(_path(reference), GoldVersion)
        pairs = list(api.each(_path(version.id, "/pairs"), ShownPair))
    for pair in pairs:
        if text := pair.text:
            output.write(msgspec.json.encode(as_posted(pair, text)) + b"\n")
    if erased := sum(pair.text is None for pair in pairs):
        warn(f"Pairs not written, because their text was erased: {erased:,}.")


@gold.command()
@_gold_argument
@click.option("--against", metavar="GOLD", help="The version to compare with. By default, the one before.")
@json_option
def diff(reference: str, against: str | None, as_json: bool) -> None:
    """Show what a version added, removed and relabelled."""
    with connect() as api:
        print_result(api.get(_path(reference, "/diff"), GoldDiff, against=against), as_json, print_diff)


@gold.command()
@click.option("--set", "gold_set", metavar="NAME", help="Only those on this gold set.")
@json_option
def evaluations(gold_set: str | None, as_json: bool) -> None:
    """List the measurements that `meta-eval` made, newest first."""
    with connect() as api:
        found = list(api.each("/v1/meta-evaluations", MetaEvaluation, gold_set=gold_set))
    print_result(Page(found, has_more=False), as_json, print_evaluations)


@gold.command()
@click.argument("evaluation_id")
@json_option
def report(evaluation_id: str, as_json: bool) -> None:
    """Show the report of one such measurement again."""
    with connect() as api:
        found = api.get(f"/v1/meta-evaluations/{segment(evaluation_id)}/report", MetaReport)
    print_result(found, as_json, print_report)


@gold.command()
@_gold_argument
@json_option
def rank(reference: str, as_json: bool) -> None:
    """Rank the judges that were measured on a version, best first."""
    with connect() as api:
        print_result(api.get(_path(reference, "/ranking"), Ranking), as_json, print_ranking)


@gold.command()
@click.option("--pairs", type=int, help="The fewest pairs that can validate a judge. At first, 50.")
@click.option("--f1", type=float, help="The lowest F1 that validates a judge, up to 1. At first, 0.8.")
@click.option("--kappa", type=float, help="The lowest kappa (agreement beyond chance), up to 1. At first, 0.4.")
@json_option
def bars(as_json: bool, **wanted: float | None) -> None:
    """Show or change what a judge must reach to be validated. A change takes an admin's key."""
    with connect() as api:
        current = api.get("/v1/trust-bars", Bars)
        if changes := {name: value for name, value in wanted.items() if value is not None}:
            current = api.send("PUT", "/v1/trust-bars", msgspec.structs.asdict(current) | changes, Bars)
    needed = f"F1 {current.f1:g} and kappa {current.kappa:g}, on at least {current.pairs} pairs"
    print_outcome(current, as_json, f"To be validated, a judge must reach {needed} labelled by people.")


@gold.command()
@click.argument("name")
@click.option("--reason", required=True, help="Why the set is retired. It is recorded.")
@json_option
def retire(name: str, reason: str, as_json: bool) -> None:
    """Retire a set for good, so that it no longer validates or fails any judge."""
    with connect() as api:
        retired = api.post(f"/v1/gold-sets/{segment(name)}/retire", {"reason": reason}, GoldSet)
    print_outcome(retired, as_json, f"Retired {retired.name}.")


def _path(reference: str, rest: str = "") -> str:
    return f"/v1/gold-versions/{segment(reference)}{rest}"

"""Import, compare and retire gold sets, and see how judges did on them."""

from typing import Any, BinaryIO

import click
import msgspec

from groundscore_cli.client import connect, segment
from groundscore_cli.gold_files import as_posted, import_body, import_options
from groundscore_cli.views.gold import figure, judge_of, price, print_report, print_version, print_versions
from groundscore_cli.output import json_option, out, print_json, print_table, printable, warn
from groundscore_schemas.common import Page
from groundscore_schemas.gold import GoldDiff, GoldSet, GoldVersion, ShownPair
from groundscore_schemas.meta import MetaEvaluation, MetaReport, Ranking
from groundscore_schemas.trust import Bars


@click.group(help=f"{__doc__}\n\nGOLD is a set's name for its latest version, NAME@NUMBER, or a version's id.")
def gold() -> None:
    pass


@gold.command("import")
@click.argument("file", type=click.File("rb"))
@import_options
@json_option
def import_file(file: BinaryIO, as_json: bool, **importing: Any) -> None:
    """Import a file of claim, source and label as a set's next version."""
    body = import_body(file, **importing)
    with connect() as api:
        version = api.post("/v1/gold-versions", body, GoldVersion)
        latest = api.get(f"/v1/gold-versions/{segment(version.gold_set)}", GoldVersion)
    (print_json if as_json else print_version)(version)
    if latest.number != version.number:
        warn(f"That content is already version {version.number}. The set's name alone still means {latest.number}.")


@gold.command("list")
@json_option
def list_sets(as_json: bool) -> None:
    """List every version, with its age and uses."""
    with connect() as api:
        sets = list(api.each("/v1/gold-sets", GoldSet))
    if as_json:
        print_json(Page(sets, has_more=False))
    elif sets:
        print_versions([version for each in sets for version in each.versions])
    else:
        click.echo("No gold sets yet. Start with `groundscore meta-eval FILE`.")


@gold.command()
@click.argument("reference", metavar="GOLD")
@json_option
def show(reference: str, as_json: bool) -> None:
    """Show what a version holds."""
    with connect() as api:
        (print_json if as_json else print_version)(api.get(f"/v1/gold-versions/{segment(reference)}", GoldVersion))


@gold.command()
@click.argument("reference", metavar="GOLD")
@click.option("-o", "--output", type=click.File("wb", atomic=True), default="-", help="By default, standard output.")
def export(reference: str, output: BinaryIO) -> None:
    """Write a version as JSONL, to edit and import again."""
    with connect() as api:
        version = api.get(f"/v1/gold-versions/{segment(reference)}", GoldVersion)
        pairs = list(api.each(f"/v1/gold-versions/{version.id}/pairs", ShownPair))
    for pair in pairs:
        if text := pair.text:
            output.write(msgspec.json.encode(as_posted(pair, text)) + b"\n")
    if erased := sum(pair.text is None for pair in pairs):
        warn(f"Left out {erased} pairs whose text has been erased.")


@gold.command()
@click.argument("reference", metavar="GOLD")
@click.option("--against", metavar="GOLD", help="By default, the version before.")
@json_option
def diff(reference: str, against: str | None, as_json: bool) -> None:
    """Show what a version changed."""
    with connect() as api:
        found = api.get(f"/v1/gold-versions/{segment(reference)}/diff", GoldDiff, against=against)
    if as_json:
        return print_json(found)
    counts = f"{len(found.added)} added, {len(found.removed)} removed, {len(found.changed_labels)} relabelled"
    out.print(f"{counts}, {found.unchanged} unchanged.{' The guideline changed.' if found.guideline_changed else ''}")
    print_table(None, ("Hard case removed or unmarked",), ([pair_id] for pair_id in found.removed_hard))
    print_table(None, ("Label changed", "From", "To"), map(msgspec.structs.astuple, found.changed_labels))
    return None


@gold.command()
@click.argument("name")
@click.option("--reason", required=True, help="It goes on the record.")
@json_option
def retire(name: str, reason: str, as_json: bool) -> None:
    """Retire a set for good, so that it no longer passes or fails any judge."""
    with connect() as api:
        retired = api.post(f"/v1/gold-sets/{segment(name)}/retire", {"reason": reason}, GoldSet)
    if as_json:
        print_json(retired)
    else:
        click.echo(printable(f"Retired {retired.name}."))


@gold.command()
@click.option("--set", "gold_set", help="Only those on this set.")
@json_option
def evaluations(gold_set: str | None, as_json: bool) -> None:
    """List meta-evaluations, newest first."""
    with connect() as api:
        found = list(api.each("/v1/meta-evaluations", MetaEvaluation, gold_set=gold_set))
    if as_json:
        return print_json(Page(found, has_more=False))
    if not found:
        return click.echo("No meta-evaluations.")
    rows = (
        (each.id, judge_of(each), f"{each.gold_set}@{each.gold_version}")
        + ((each.verdict.status, figure(each.verdict.kappa)) if each.verdict else (each.status, None))
        for each in found
    )
    return print_table(None, ("Meta-evaluation", "Judge", "Gold", "Verdict", "Kappa"), rows)


@gold.command()
@click.argument("evaluation_id")
@json_option
def report(evaluation_id: str, as_json: bool) -> None:
    """Show a meta-evaluation's report."""
    with connect() as api:
        found = api.get(f"/v1/meta-evaluations/{segment(evaluation_id)}/report", MetaReport)
    (print_json if as_json else print_report)(found)


@gold.command()
@click.argument("reference", metavar="GOLD")
@json_option
def rank(reference: str, as_json: bool) -> None:
    """Rank the judges measured on a version."""
    with connect() as api:
        ranking = api.get(f"/v1/gold-versions/{segment(reference)}/ranking", Ranking)
    if as_json:
        return print_json(ranking)
    if not ranking.judges:
        return click.echo("No judge has been measured on it. Use `groundscore meta-eval --gold`.")
    rows = (
        (
            judge_of(judge.evaluation),
            figure(judge.scores.kappa),
            figure(judge.behind.get("kappa")),
            figure(judge.scores.f1),
            price(judge.evaluation.cost),
        )
        for judge in ranking.judges
    )
    return print_table(None, ("Judge", "Kappa", "Gap to the first", "F1", "1,000 pairs"), rows)


@gold.command()
@click.option("--pairs", type=int, help="The fewest pairs that can validate a judge.")
@click.option("--f1", type=float)
@click.option("--kappa", type=float)
@json_option
def bars(as_json: bool, **wanted: float | None) -> None:
    """Show or change what a judge must reach to be validated."""
    with connect() as api:
        current = api.get("/v1/trust-bars", Bars)
        if changes := {name: value for name, value in wanted.items() if value is not None}:
            current = api.send("PUT", "/v1/trust-bars", msgspec.structs.asdict(current) | changes, Bars)
    if as_json:
        print_json(current)
    else:
        click.echo(f"F1 {current.f1:g} and kappa {current.kappa:g}, on at least {current.pairs} pairs.")

"""Freeze a run's questions, and export them for the next version to answer."""

from typing import BinaryIO

import click
import msgspec

from groundscore_cli.client import connect, segment
from groundscore_cli.output import json_option, print_json, print_table, printable, warn
from groundscore_schemas.history import NewRegressionSet, Question, RegressionSet


@click.group(help=__doc__)
def regression_sets() -> None:
    pass


@regression_sets.command()
@click.argument("name")
@click.argument("run_id")
@json_option
def freeze(name: str, run_id: str, as_json: bool) -> None:
    """Freeze a run's questions under a new name."""
    with connect() as api:
        frozen = api.post("/v1/regression-sets", NewRegressionSet(name, run_id), RegressionSet)
    if as_json:
        print_json(frozen)
    else:
        click.echo(printable(f"Froze {frozen.questions:,} questions as {frozen.name}."))


@regression_sets.command("list")
@json_option
def list_sets(as_json: bool) -> None:
    """List the regression sets."""
    with connect() as api:
        found = list(api.each("/v1/regression-sets", RegressionSet))
    if as_json:
        print_json({"data": found})
        return
    rows = ((each.name, each.questions, each.run_id, each.created_at.date()) for each in found)
    print_table(None, ("Set", "Questions", "From", "Date"), rows)


@regression_sets.command()
@click.argument("name")
@click.option("-o", "--output", type=click.File("wb"), default="-", help="By default, standard output.")
def export(name: str, output: BinaryIO) -> None:
    """Write a set's questions as JSONL. Add `answer` and `sources` to each line, and it can be scored."""
    with connect() as api:
        frozen = api.get(f"/v1/regression-sets/{segment(name)}", RegressionSet)
        questions = list(api.each(f"/v1/regression-sets/{frozen.id}/questions", Question))
    output.write(msgspec.json.Encoder().encode_lines(questions))
    if erased := frozen.questions - len(questions):
        warn(f"Questions left out because they were erased: {erased:,}.")

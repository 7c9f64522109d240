"""Keep a fixed set of questions for each version to answer."""

from typing import BinaryIO

import click
import msgspec

from groundscore_cli.client import connect, segment
from groundscore_cli.groups import OrderedGroup
from groundscore_cli.options import json_option
from groundscore_cli.output import counted, print_list, print_outcome, warn
from groundscore_cli.views.history import print_regression_sets
from groundscore_schemas.history import NewRegressionSet, Question, RegressionSet


@click.group(cls=OrderedGroup)
def regression_sets() -> None:
    """Keep a fixed set of questions for each version of a system to answer.

    `gate` and `ci` with --regression-set then compare only those questions, and need an answer to each.
    """


@regression_sets.command()
@click.argument("name")
@click.argument("run_id")
@json_option
def freeze(name: str, run_id: str, as_json: bool) -> None:
    """Save a run's questions as a set, which never changes. NAME must be new."""
    with connect() as api:
        frozen = api.post("/v1/regression-sets", NewRegressionSet(name, run_id), RegressionSet)
    print_outcome(frozen, as_json, f"Froze {counted(frozen.questions, 'question')} as {frozen.name}.")


@regression_sets.command("list")
@json_option
def list_sets(as_json: bool) -> None:
    """List the regression sets."""
    with connect() as api:
        print_list(list(api.each("/v1/regression-sets", RegressionSet)), as_json, print_regression_sets)


@regression_sets.command()
@click.argument("name")
@click.option(
    "-o", "--output", type=click.File("wb"), default="-", help="The file to write. By default, standard output."
)
def export(name: str, output: BinaryIO) -> None:
    """Write a set's questions as JSONL. Add `answer` and `sources` to each line, and it can be scored."""
    with connect() as api:
        frozen = api.get(f"/v1/regression-sets/{segment(name)}", RegressionSet)
        questions = list(api.each(f"/v1/regression-sets/{frozen.id}/questions", Question))
    output.write(msgspec.json.Encoder().encode_lines(questions))
    if erased := frozen.questions - len(questions):
        warn(f"Questions not written, because their text was erased: {erased:,}.")

"""The options of the commands that compare runs."""

import click

from groundscore_cli.options import json_option, together
from groundscore_schemas.comparisons import MAX_COMPARED_RUNS


def _two_or_more(_: click.Context, __: click.Parameter, runs: tuple[str, ...]) -> tuple[str, ...]:
    if not 2 <= len(runs) <= MAX_COMPARED_RUNS:
        raise click.BadParameter(f"Name from 2 to {MAX_COMPARED_RUNS} runs.")
    return runs


pair_by_option = click.option(
    "--pair-by",
    type=click.Choice(["question", "id"]),
    default="question",
    show_default=True,
    help="Match the runs' answers by their question, or by their id. "
    "Use id where one question is asked of many documents.",
)

comparison_options = together(
    click.argument("runs", nargs=-1, metavar="RUN RUN...", callback=_two_or_more),
    click.option(
        "--by",
        multiple=True,
        metavar="TAG",
        help="Show the differences for each value of this tag. Repeatable. "
        "By default every tag is tried, and only clear differences are shown.",
    ),
    pair_by_option,
    json_option,
)

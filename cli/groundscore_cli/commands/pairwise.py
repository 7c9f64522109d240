"""Have an LLM choose the better of two systems' answers."""

from pathlib import Path
from typing import Any

import click

from groundscore_cli.client import connect
from groundscore_cli.comparison_options import pair_by_option
from groundscore_cli.exits import Failure
from groundscore_cli.options import budget_option, cache_option, json_option, table_options
from groundscore_cli.output import warn
from groundscore_cli.scoring import wait_or_cancel
from groundscore_cli.views.pairwise import report_pairwise
from groundscore_core.pairwise.pair_files import read_pairs
from groundscore_schemas.pairwise_runs import Pairwise, PostedPair


@click.command()
@click.argument("first", metavar="RUN_A|FILE")
@click.argument("second", metavar="[RUN_B]", required=False)
@click.option(
    "--judge",
    required=True,
    metavar="JUDGE",
    help="The LLM that chooses: PROVIDER:MODEL, such as openai:MODEL, or a saved LLM judge.",
)
@cache_option
@budget_option
@pair_by_option
@table_options
@json_option
def pairwise(
    first: str,
    second: str | None,
    columns: dict[str, str],
    sheet: str | None,
    encoding: str | None,
    as_json: bool,
    **body: Any,
) -> None:
    """Have an LLM choose the better of two answers to each question.

    Give two runs' ids, or a file with the columns `question`, `answer_a` and `answer_b`. If the file also has people's
    choices in `winner` (A, B or TIE), the judge is measured against them. `groundscore runs show ID` shows the report
    again.
    """
    body |= {"run_a": first, "run_b": second} if second else {"pairs": _pairs_in(Path(first), columns, sheet, encoding)}
    with connect() as api:
        run = api.submit("/v1/pairwise", body, Pairwise).run
        wait_or_cancel(api, run)
        report_pairwise(api, run.id, as_json)


def _pairs_in(path: Path, columns: dict[str, str], sheet: str | None, encoding: str | None) -> list[PostedPair]:
    if not path.exists():
        raise Failure(f"There is no file {str(path)!r}. Give a file of pairs, or two runs.")
    with path.open("rb") as file:
        pairs, warnings = read_pairs(file, path.name, columns, sheet, encoding)
    for warning in warnings:
        warn(warning.text)
    return pairs

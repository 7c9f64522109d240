"""Have an LLM judge choose between two systems' answers, or measure it against people's choices."""

from pathlib import Path
from typing import Any

import click

from groundscore_cli.client import connect
from groundscore_cli.comparing import pair_by_option
from groundscore_cli.exits import Failure
from groundscore_cli.options import table_options
from groundscore_cli.output import json_option, warn
from groundscore_cli.views.pairwise import finish_pairwise
from groundscore_cli.scoring import wait_for
from groundscore_core.pairwise.pair_files import read_pairs
from groundscore_schemas.pairwise_runs import Pairwise, PostedPair


@click.command()
@click.argument("first", metavar="RUN_A|FILE")
@click.argument("second", metavar="[RUN_B]", required=False)
@click.option("--judge", required=True, help="openai:MODEL, anthropic:MODEL or a saved LLM judge.")
@click.option("--cache/--no-cache", default=True, help="Reuse choices that this judge version made before.")
@click.option("--budget", "budget_usd", metavar="USD", help="Pause at this spend.")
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
    """Judge two runs' answers to the same questions, or the pairs in a file.

    A file has `question`, `answer_a` and `answer_b`. With `winner` (A, B or TIE), the judge is measured against it.
    `groundscore runs show ID` shows the report again.
    """
    body |= {"run_a": first, "run_b": second} if second else {"pairs": _pairs_in(Path(first), columns, sheet, encoding)}
    with connect() as api:
        run = api.submit("/v1/pairwise", body, Pairwise).run
        with api.cancelling_on_interrupt(run.id):
            wait_for(api, run)
        finish_pairwise(api, run.id, as_json)


def _pairs_in(path: Path, columns: dict[str, str], sheet: str | None, encoding: str | None) -> list[PostedPair]:
    if not path.exists():
        raise Failure(f"There is no file {str(path)!r}. Give a file of pairs, or two runs.")
    with path.open("rb") as file:
        pairs, warnings = read_pairs(file, path.name, columns, sheet, encoding)
    for warning in warnings:
        warn(warning.text)
    return pairs

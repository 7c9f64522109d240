"""Compare runs on the questions that they share."""

import click

from groundscore_cli.client import connect
from groundscore_cli.comparing import comparison_options, print_comparison
from groundscore_cli.output import print_json
from groundscore_schemas.comparisons import Comparison


@click.command()
@comparison_options
def compare(runs: tuple[str, ...], by: tuple[str, ...], pair_by: str, as_json: bool) -> None:
    """Compare runs on the questions that they share: each metric's paired difference, overall and by slice."""
    with connect() as api:
        comparison = api.post("/v1/comparisons", {"runs": runs, "by": by or None, "pair_by": pair_by}, Comparison)
    if as_json:
        print_json(comparison)
    else:
        print_comparison(comparison, every_slice=bool(by))

"""Compare runs on the questions that they share."""

import click

from groundscore_cli.client import connect
from groundscore_cli.comparison_options import comparison_options
from groundscore_cli.output import print_result
from groundscore_cli.views.comparison import print_comparison
from groundscore_schemas.comparisons import Comparison


@click.command()
@comparison_options
def compare(runs: tuple[str, ...], by: tuple[str, ...], pair_by: str, as_json: bool) -> None:
    """Compare 2 to 8 runs on the questions that they share.

    It gives each metric's difference between every two runs, overall and by tag, and says whether that is more than
    chance. Exits with 0 whatever it finds.
    """
    with connect() as api:
        comparison = api.post("/v1/comparisons", {"runs": runs, "by": by or None, "pair_by": pair_by}, Comparison)
    print_result(comparison, as_json, lambda found: print_comparison(found, every_slice=bool(by)))

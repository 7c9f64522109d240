"""Compare vendors, with a conclusion and its caveats."""

import click

from groundscore_cli.client import connect
from groundscore_cli.comparison_options import comparison_options
from groundscore_cli.output import note, print_result
from groundscore_cli.views.vendor_report import print_vendor_report
from groundscore_schemas.comparisons import VendorReport


def _values_by_tag(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, list[str]]:
    if not all("=" in pair for pair in given):
        raise click.BadParameter("Expected TAG=VALUE.")
    values: dict[str, list[str]] = {}
    for tag, value in (pair.split("=", 1) for pair in given):
        values.setdefault(tag, []).append(value)
    return values


@click.command()
@comparison_options
@click.option(
    "--hard",
    multiple=True,
    metavar="TAG=VALUE",
    callback=_values_by_tag,
    help="Count the questions with this tag as hard cases, such as risk=high. Repeatable.",
)
def vendor_report(
    runs: tuple[str, ...], by: tuple[str, ...], pair_by: str, hard: dict[str, list[str]], as_json: bool
) -> None:
    """Compare vendors for procurement, from one run each. A vendor's name is its run's --system.

    To what `compare` gives, it adds a conclusion with its caveats, what was tested, what could not be checked, and how
    far the judge can be trusted. `groundscore report ID` writes it as a page to print.
    """
    request = {"runs": runs, "by": by or None, "pair_by": pair_by, "hard_tags": hard or None}
    with connect() as api:
        report = api.post("/v1/vendor-reports", request, VendorReport)
    print_result(report, as_json, lambda found: print_vendor_report(found, every_slice=bool(by)))
    if not as_json:
        note(f"To write it as a page to print: groundscore report {report.id}")

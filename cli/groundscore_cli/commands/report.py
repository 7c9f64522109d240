"""Write a scorecard or a vendor report as an HTML file."""

from pathlib import Path

import click

from groundscore_cli.client import connect, segment
from groundscore_cli.options import OUTPUT_FILE
from groundscore_cli.output import say
from groundscore_schemas.comparisons import VendorReport


@click.command()
@click.argument("runs", nargs=-1, required=True, metavar="RUN...")
@click.option(
    "-o", "--output", type=OUTPUT_FILE, help="The file to write. By default, the run's or report's id, with .html."
)
@click.option(
    "--language", type=click.Choice(["en", "zh"]), default="en", show_default=True, help="English or Chinese."
)
def report(runs: tuple[str, ...], output: Path | None, language: str) -> None:
    """Write a report as one HTML file, which needs no network and can be printed to PDF.

    Give one run's id for its scorecard, several for a new vendor report that compares them, or the id of an earlier
    vendor report.
    """
    with connect() as api:
        subject = runs[0] if len(runs) == 1 else api.post("/v1/vendor-reports", {"runs": runs}, VendorReport).id
        kind = "vendor-reports" if subject.startswith("vendor_report_") else "runs"
        output = output or Path(f"{segment(subject)}.html")
        api.download(f"/v1/{kind}/{segment(subject)}/report", output, language=language)
    say(f"Wrote {output}")

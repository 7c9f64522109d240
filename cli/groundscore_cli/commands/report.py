"""Write a run's scorecard, or a vendor report, as one HTML file."""

from pathlib import Path

import click

from groundscore_cli.client import connect, segment
from groundscore_cli.output import out, printable
from groundscore_schemas.comparisons import VendorReport


@click.command()
@click.argument("runs", nargs=-1, required=True)
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="By default, ID.html.")
@click.option("--language", type=click.Choice(["en", "zh"]), default="en", show_default=True)
def report(runs: tuple[str, ...], output: Path | None, language: str) -> None:
    """Write a report that needs no network, and prints to PDF.

    One run gives its scorecard. Several give a new vendor report, and a vendor report's id gives that one.
    """
    with connect() as api:
        subject = runs[0] if len(runs) == 1 else api.post("/v1/vendor-reports", {"runs": runs}, VendorReport).id
        kind = "vendor-reports" if subject.startswith("vendor_report_") else "runs"
        output = output or Path(f"{segment(subject)}.html")
        api.download(f"/v1/{kind}/{segment(subject)}/report", output, language=language)
    out.print(printable(f"Wrote {output}"), soft_wrap=True)

"""Compare vendors' runs for procurement."""

import click

from groundscore_cli.client import connect
from groundscore_cli.comparing import comparison_options, print_comparison
from groundscore_cli.output import interval, out, percent, print_json, print_table, printable
from groundscore_schemas.common import Metric
from groundscore_schemas.comparisons import JudgeEvidence, Makeup, Vendor, VendorReport


@click.command()
@comparison_options
@click.option("--hard", multiple=True, metavar="TAG=VALUE", help="What marks a hard case. Repeatable.")
def vendor_report(
    runs: tuple[str, ...], by: tuple[str, ...], pair_by: str, hard: tuple[str, ...], as_json: bool
) -> None:
    """Compare one run for each vendor, with the judge's record, the test set, and what could not be checked."""
    if not all("=" in pair for pair in hard):
        raise click.BadParameter("Expected TAG=VALUE.", param_hint="--hard")
    hard_tags: dict[str, list[str]] = {}
    for tag, _, value in (pair.partition("=") for pair in hard):
        hard_tags.setdefault(tag, []).append(value)
    request = {"runs": runs, "by": by or None, "pair_by": pair_by, "hard_tags": hard_tags or None}
    with connect() as api:
        report = api.post("/v1/vendor-reports", request, VendorReport)
    if as_json:
        print_json(report)
        return
    if report.conclusion:
        for line in (report.conclusion.finding.text, *(f"- {caveat}" for caveat in report.conclusion.caveats)):
            out.print(printable(line), soft_wrap=True)
    dimensions = ("Vendor", "Faithfulness", "Citation precision", "Citation recall", "Hallucination", "Refusals")
    print_table("Vendors, with 95% intervals", dimensions, map(_dimensions, report.vendors))
    gaps = ("Vendor", "Citations", "Statements", "Answers", "Questions skipped")
    print_table("What could not be checked", gaps, map(_gaps, report.vendors))
    _print_makeup(f"Test set: {report.test_set.size:,} questions", report.test_set)
    for judge in report.judges:
        _print_judge(judge)
    print_comparison(report, every_slice=bool(by))


def _figure(metric: Metric) -> str:
    return percent(metric.value) + ("" if metric.low is None else f" ({interval(metric)})")


def _dimensions(vendor: Vendor) -> list[str]:
    support = (vendor.citation_precision, vendor.citation_recall)
    return [vendor.name, *map(_figure, (vendor.faithfulness, *support, vendor.citation_hallucination, vendor.refusals))]


def _gaps(vendor: Vendor) -> list[object]:
    gaps = vendor.unchecked
    return [vendor.name, *map(percent, (gaps.citations, gaps.statements, gaps.answers)), gaps.missing_questions]


def _print_judge(judge: JudgeEvidence) -> None:
    trust = judge.trust
    out.print(printable(f"Judge {judge.judge}: {trust.status}. {trust.reason}"), soft_wrap=True)
    rows = (
        (name, *("-" if figure is None else f"{figure:.2f}" for figure in (metric.value, metric.low, metric.high)))
        for name, metric in (("F1", trust.f1), ("Kappa", trust.kappa))
        if metric
    )
    print_table("Meta-evaluation", ("", "Value", "95% from", "to"), rows)
    if judge.gold_set:
        _print_makeup(f"Gold set {trust.gold_set}@{trust.gold_version}: {judge.gold_set.size:,} pairs", judge.gold_set)


def _print_makeup(title: str, makeup: Makeup) -> None:
    hard = "no hard cases marked" if makeup.hard_share is None else f"{percent(makeup.hard_share)} hard cases"
    out.print(printable(f"{title}, {hard}."))
    strata = ((tag, ", ".join(f"{v} ({n:,})" for v, n in values.items())) for tag, values in makeup.strata.items())
    print_table(None, ("Tag", "Strata"), strata)

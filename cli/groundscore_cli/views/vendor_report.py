"""A vendor report."""

from groundscore_cli.output import interval, percent, print_table, say
from groundscore_cli.views.comparison import print_comparison
from groundscore_cli.views.meta_evaluation import with_interval
from groundscore_cli.views.scorecard import MAIN_SCORE_HEADINGS
from groundscore_core.scoring.metric_table import MAIN_METRICS
from groundscore_schemas.common import Metric
from groundscore_schemas.comparisons import JudgeEvidence, Makeup, Vendor, VendorReport


def print_vendor_report(report: VendorReport, every_slice: bool) -> None:
    if report.conclusion:
        say(report.conclusion.finding.text)
        for caveat in report.conclusion.caveats:
            say(f"- {caveat}")
        say()
    headings = ("Vendor", *MAIN_SCORE_HEADINGS, "Refusals")
    print_table("Scores, with 95% intervals", headings, map(_score_cells, report.vendors))
    unchecked = ("Vendor", "Citations", "Statements", "Answers", "Questions skipped")
    print_table("What could not be checked", unchecked, map(_unchecked_cells, report.vendors))
    _print_makeup(f"Test set: {report.test_set.size:,} questions", report.test_set)
    for judge in report.judges:
        _print_judge(judge)
    print_comparison(report, every_slice)


def _rate(metric: Metric) -> str:
    return percent(metric.value) + ("" if metric.low is None else f" ({interval(metric)})")


def _score_cells(vendor: Vendor) -> list[str]:
    main = (getattr(vendor, name) for name in MAIN_METRICS)
    return [vendor.name, *map(_rate, main), _rate(vendor.refusals)]


def _unchecked_cells(vendor: Vendor) -> list[object]:
    unchecked = vendor.unchecked
    shares = (unchecked.citations, unchecked.statements, unchecked.answers)
    return [vendor.name, *map(percent, shares), unchecked.missing_questions]


def _print_judge(judge: JudgeEvidence) -> None:
    trust = judge.trust
    say(f"Judge {judge.judge}: {trust.status}. {trust.reason}")
    say()
    rows = ((name, with_interval(metric)) for name, metric in (("F1", trust.f1), ("Kappa", trust.kappa)) if metric)
    print_table("The judge's agreement with the gold set", ("Measure", "Value (95% interval)"), rows)
    if judge.gold_set:
        _print_makeup(f"Gold set {trust.gold_set}@{trust.gold_version}: {judge.gold_set.size:,} pairs", judge.gold_set)


def _print_makeup(title: str, makeup: Makeup) -> None:
    hard = "no hard cases marked" if makeup.hard_share is None else f"{percent(makeup.hard_share)} hard cases"
    say(f"{title}, {hard}.")
    rows = (
        (tag, ", ".join(f"{value} ({count:,})" for value, count in values.items()))
        for tag, values in makeup.strata.items()
    )
    print_table(None, ("Tag", "Values"), rows)

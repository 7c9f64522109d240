"""What the commands that compare runs share."""

from collections.abc import Iterator

import click

from groundscore_cli.options import together
from groundscore_cli.output import json_option, out, print_table, printable, warn
from groundscore_core.decisions.units import shown
from groundscore_schemas.comparisons import MAX_COMPARED_RUNS, Comparison, MetricComparison


def _two_or_more(_: click.Context, __: click.Parameter, runs: tuple[str, ...]) -> tuple[str, ...]:
    if not 2 <= len(runs) <= MAX_COMPARED_RUNS:
        raise click.BadParameter(f"Name from 2 to {MAX_COMPARED_RUNS} runs.")
    return runs


pair_by_option = click.option(
    "--pair-by",
    type=click.Choice(["question", "id"]),
    default="question",
    show_default=True,
    help="Use id where one question is asked of many documents.",
)

comparison_options = together(
    click.argument("runs", nargs=-1, metavar="RUN RUN...", callback=_two_or_more),
    click.option("--by", multiple=True, metavar="TAG", help="Slice only by this tag. Repeatable."),
    pair_by_option,
    json_option,
)


def print_comparison(comparison: Comparison, every_slice: bool) -> None:
    """Runs go by letters, to keep the tables narrow."""
    letters = {run.id: chr(ord("A") + number) for number, run in enumerate(comparison.runs)}
    print_table(None, ("", "Run", "Judge"), ((letters[run.id], run.name, run.judge) for run in comparison.runs))
    values = (
        (name, *("-" if metric.value is None else shown(name, metric.value) for metric in compared.values))
        for name, compared in comparison.metrics.items()
    )
    title = f"On {comparison.pairing.questions:,} shared questions" if comparison.pairing.questions else None
    print_table(title, ("Metric", *(letters[run.id] for run in comparison.runs)), values)
    headings = ("Metric", "Runs", "Difference", "95% interval", "Verdict")
    print_table("Differences, in points for rates", headings, _differences(comparison.metrics, letters))
    sliced = [
        (f"{part.tag}={part.value}", *row)
        for part in comparison.slices
        for row in _differences(part.metrics, letters)
        if every_slice or row[-1] in ("better", "worse")
    ]
    print_table("By slice" if every_slice else "Slices with a clear difference", ("Slice", *headings), sliced)
    if comparison.slices and not sliced:
        out.print(f"No run is called better in any of {len(comparison.slices):,} slices.")
    for note in comparison.pairing.notes:
        out.print(printable(note), soft_wrap=True)
    for warning in comparison.warnings:
        warn(warning)
    out.print(f"On record as {comparison.id}.")


def _differences(metrics: dict[str, MetricComparison], letters: dict[str, str]) -> Iterator[tuple[str, ...]]:
    for name, compared in metrics.items():
        for each in compared.differences:
            bounds = " to ".join(shown(name, end, signed=True) for end in (each.low, each.high) if end is not None)
            runs = f"{letters[each.run]} - {letters[each.against]}"
            yield name, runs, shown(name, each.difference, signed=True), bounds, each.verdict

"""Runs side by side, and their differences."""

from collections.abc import Iterator

from groundscore_cli.output import counted, print_table, say, warn
from groundscore_core.decisions.units import shown
from groundscore_schemas.comparisons import Comparison, MetricComparison

_DIFFERENCE_HEADINGS = ("Metric", "Runs", "Difference", "95% interval", "Verdict")
_CLEAR_VERDICTS = ("better", "worse")


def print_comparison(comparison: Comparison, every_slice: bool) -> None:
    """Print a comparison, with a letter for each run to keep the tables narrow."""
    letters = {run.id: chr(ord("A") + number) for number, run in enumerate(comparison.runs)}
    print_table(None, ("", "Run", "Judge"), ((letters[run.id], run.name, run.judge) for run in comparison.runs))
    scores = (
        (name, *("-" if metric.value is None else shown(name, metric.value) for metric in compared.values))
        for name, compared in comparison.metrics.items()
    )
    shared = comparison.pairing.questions
    title = f"Scores on {counted(shared, 'shared question')}" if shared else None
    print_table(title, ("Metric", *(letters[run.id] for run in comparison.runs)), scores)
    overall = _differences(comparison.metrics, letters, only_clear=False)
    print_table("Differences (for rates, in percentage points)", _DIFFERENCE_HEADINGS, overall)
    if len(comparison.runs) > 2:
        say("Verdicts allow for the number of pairs compared, so an interval can exclude 0 and still not be clear.")
        say()
    by_tag = [
        (f"{part.tag}={part.value}", *row)
        for part in comparison.slices
        for row in _differences(part.metrics, letters, only_clear=not every_slice)
    ]
    print_table("By tag" if every_slice else "Clear differences by tag", ("Tag", *_DIFFERENCE_HEADINGS), by_tag)
    if comparison.slices and not by_tag:
        say(f"By tag ({counted(len(comparison.slices), 'value')}), no run is clearly better than another.")
    for note in comparison.pairing.notes:
        say(note)
    for warning in comparison.warnings:
        warn(warning)
    say(f"Saved as {comparison.id}.")


def _differences(
    metrics: dict[str, MetricComparison], letters: dict[str, str], only_clear: bool
) -> Iterator[tuple[str, ...]]:
    for name, compared in metrics.items():
        for each in compared.differences:
            is_clear = each.verdict in _CLEAR_VERDICTS
            if only_clear and not is_clear:
                continue
            bounds = " to ".join(shown(name, end, signed=True) for end in (each.low, each.high) if end is not None)
            runs = f"{letters[each.run]} - {letters[each.against]}"
            verdict = f"{letters[each.run]} is {each.verdict}" if is_clear else each.verdict
            yield name, runs, shown(name, each.difference, signed=True), bounds, verdict

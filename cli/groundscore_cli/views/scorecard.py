"""A run's scorecard."""

import sys
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from groundscore_cli.client import Api
from groundscore_cli.output import counted, interval, percent, print_table, say
from groundscore_cli.views.failures import print_failures
from groundscore_cli.views.gold import ANNOTATORS_DISAGREED
from groundscore_cli.views.pairwise import report_pairwise
from groundscore_cli.views.runs import warn_and_require_complete
from groundscore_core.run_kinds import RUN_KINDS
from groundscore_core.scoring.metric_definition import MetricDefinition
from groundscore_core.scoring.metric_table import MAIN_METRICS, other_scores
from groundscore_schemas.common import Metric
from groundscore_schemas.results import Diagnosis
from groundscore_schemas.runs import Run
from groundscore_schemas.scorecards import Metrics, Scorecard
from groundscore_schemas.spend import cost_in_words

MAIN_SCORE_HEADINGS = [metric.english.title for metric in MAIN_METRICS.values()]

_SLICES_SHOWN = 20
_DIAGNOSES: dict[str, str] = {
    Diagnosis.IN_NO_SOURCE: "not supported by the sources",
    Diagnosis.FAITHFUL_TO_WRONG_SOURCE: "supported by a source but contradicted by the reference answer",
    Diagnosis.CITED_WRONG_SOURCE: "citing the wrong source",
    Diagnosis.UNCITED: "with no citation",
}


class _Score(NamedTuple):
    """A row of the scorecard. `meaning` is a sentence about the metric's `{count}`, such as "76 of 83"."""

    name: str
    metric: Metric
    meaning: str


def report_run(api: Api, run: Run, as_json: bool) -> None:
    """Print a run's outcome, and exit with 3 if it is incomplete."""
    if RUN_KINDS[run.purpose].items == "pairs":
        report_pairwise(api, run.id, as_json)
        return
    scorecard = api.get(f"/v1/runs/{run.id}/scorecard", Scorecard)
    if as_json:
        _print_scored_run(api, run, scorecard)
    else:
        print_scorecard(run, scorecard)
        print_failures(api, scorecard)
    warn_and_require_complete(run, scorecard.complete)


def print_scorecard(run: Run, card: Scorecard) -> None:
    say(f"Run {run.id}, {run.status}, judged by {run.judge}", style="bold")
    say(_counts_in_words(card))
    say()
    scores = list(_scores(card))
    rows = ((score.name, percent(score.metric.value), interval(score.metric), _meaning(score)) for score in scores)
    print_table(None, ("Metric", "Score", "95% interval", "What it means"), rows)
    for line in _notes(card, scores):
        say(line)
    say()
    slices = (
        (f"{part.tag}={part.value}", part.counts.items, *main_scores(part)) for part in card.slices[:_SLICES_SHOWN]
    )
    title = "By tag" if len(card.slices) <= _SLICES_SHOWN else f"By tag ({_SLICES_SHOWN} of {len(card.slices)})"
    print_table(title, ("Tag", "Answers", *MAIN_SCORE_HEADINGS), slices)


def main_scores(scores: Metrics) -> list[str]:
    """The cells that go under MAIN_SCORE_HEADINGS."""
    figures = (metric.read(scores) for metric in MAIN_METRICS.values())
    return [percent(figure.value if figure else None) for figure in figures]


def _counts_in_words(card: Scorecard) -> str:
    counts = card.counts
    parts = [counted(counts.statements, "statement"), counted(counts.citations, "citation")]
    parts.append(counted(counts.refusals, "refusal"))
    if counts.empty_answers:
        parts.append(f"{counted(counts.empty_answers, 'answer')} with nothing to check")
    return f"{counts.scored:,} of {counted(counts.items, 'answer')} scored: {', '.join(parts)}"


def _scores(card: Scorecard) -> Iterator[_Score]:
    """The four main metrics, any corrections of them, and each other metric that the run has."""
    for metric in MAIN_METRICS.values():
        if figure := metric.read(card):
            dead_links = ", or a dead link" if metric.uses_link_checks and card.links_checked else ""
            yield _Score(metric.english.title, figure, _sentence(metric) + dead_links)
    for metric in MAIN_METRICS.values():
        if figure := metric.read_corrected(card):
            yield _Score(f"{metric.english.title}, corrected", figure, _sentence(metric))
    for metric, figure in other_scores(card, "cli"):
        yield _Score(metric.english.title, figure, _sentence(metric))


def _sentence(metric: MetricDefinition) -> str:
    return metric.cli_sentence or metric.english.meaning


def _meaning(score: _Score) -> str:
    metric = score.metric
    if metric.value is None:
        return "the run has nothing to measure this on"
    count = f"{round(metric.value * metric.denominator):,} of {round(metric.denominator):,}"
    # A correction or a cascade estimates the count, which is then seldom a whole number.
    is_estimate = isinstance(metric.numerator, float) or metric.basis == "sampled_labels"
    return score.meaning.format(count=f"about {count}" if is_estimate else count)


def _notes(card: Scorecard, scores: list[_Score]) -> Iterator[str]:
    """What a reader must know to use the scores."""
    if failed := [f"{count:,} {_DIAGNOSES.get(name, name)}" for name, count in card.diagnoses.items() if count]:
        yield f"Failed statements: {', '.join(failed)}."
    if shares := [
        f"{percent(each.metric.left_out)} for {each.name.lower()}" for each in scores if each.metric.left_out
    ]:
        yield f"Not counted, because a source came without its full text and could not be checked: {', '.join(shares)}."
    if card.corrected:
        labelled = counted(card.corrected.labelled_answers, "answer")
        yield f"Corrected scores allow for the judge's mistakes, which people's labels on {labelled} showed."
        if card.corrected.flagged:
            yield f"{ANNOTATORS_DISAGREED}, so don't rely on the corrected scores."
    yield f"The judge's status is {card.trust.status}. {card.trust.reason}"
    if card.trust.next_step:
        yield f"Next: {card.trust.next_step}"
    if card.trust.code == "never_measured":
        yield f"To have people label this run's own answers, start with `groundscore samples draw {card.run_id}`."
    if (cost := card.cost).calls:
        tokens = f"{cost.input_tokens:,} tokens in, {cost.output_tokens:,} out"
        yield f"Cost: {counted(cost.calls, 'call')}, {tokens}, {cost_in_words(cost)}"
    links = "Cited links were checked." if card.links_checked else "Cited links were not checked."
    yield f"{links} A marker such as [1] was taken to apply to its {card.reading.scope}."


def _print_scored_run(api: Api, run: Run, scorecard: Scorecard) -> None:
    """Print `{run, scorecard, items}` as JSON. The items are streamed, since there may be a million."""
    write, path = sys.stdout.buffer.write, f"/v1/runs/{run.id}/export"
    opening = msgspec.json.encode({"run": run, "scorecard": scorecard}).removesuffix(b"}")
    write(opening + b',"items":[')
    with api.stream(path) as response:
        last_byte = b""
        for block in response.iter_bytes():
            # Line breaks become commas. The very last must not, so each block's last byte waits for the next block.
            write((last_byte + block[:-1]).replace(b"\n", b","))
            last_byte = block[-1:]
    write(b"]}\n")
    sys.stdout.flush()

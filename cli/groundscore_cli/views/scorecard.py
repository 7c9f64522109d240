"""A run's scorecard in the terminal."""

import sys
from collections.abc import Iterator

import msgspec

from groundscore_cli.client import Api
from groundscore_cli.exits import INCOMPLETE, Failure
from groundscore_cli.views.failures import print_failures
from groundscore_cli.output import interval, out, percent, print_table, printable, warn, why_incomplete
from groundscore_cli.views.pairwise import finish_pairwise
from groundscore_schemas.common import Metric
from groundscore_schemas.runs import Run
from groundscore_schemas.scorecards import Scorecard
from groundscore_schemas.spend import cost_in_words

_SLICES_SHOWN = 20


def finish_with(api: Api, run: Run, as_json: bool) -> None:
    """Print the run's outcome, and exit with 3 if it is incomplete."""
    if run.purpose == "pairwise":
        finish_pairwise(api, run.id, as_json)
        return
    scorecard = api.get(f"/v1/runs/{run.id}/scorecard", Scorecard)
    if as_json:
        _print_scored_run(api, run, scorecard)
    else:
        print_scorecard(run, scorecard)
        print_failures(api, scorecard)
    for warning in run.warnings:
        warn(warning)
    if not scorecard.complete:
        raise Failure(printable(why_incomplete(run)), INCOMPLETE)


def print_scorecard(run: Run, card: Scorecard) -> None:
    counts, cost = card.counts, card.cost
    out.print(f"\nRun {run.id}, {run.status}, judged by {printable(run.judge)}", style="bold")
    out.print(
        f"{counts.scored:,} of {counts.items:,} answers scored: {counts.statements:,} statements, "
        f"{counts.citations:,} citations, {counts.refusals:,} refusals, {counts.empty_answers:,} empty"
    )
    rows = (
        (
            name,
            percent(m.value),
            interval(m),
            f"{round(m.numerator, 1):,} / {m.denominator:,}",
            (m.left_out and percent(m.left_out)) or None,
        )
        for name, m in _metrics(card)
    )
    print_table(None, ("Metric", "Score", "95% interval", "Count", "Left out"), rows)
    out.print(printable(f"Judge's trust: {card.trust.status}. {card.trust.reason} {card.trust.next_step or ''}"))
    if cost.calls:
        usd = cost_in_words(cost)
        out.print(f"Cost: {cost.calls:,} calls, {cost.input_tokens:,} tokens in, {cost.output_tokens:,} out, {usd}")
    if failed := [f"{count:,} {name.replace('_', ' ')}" for name, count in card.diagnoses.items() if count]:
        out.print(f"Failed statements: {', '.join(failed)}")
    out.print(f"Links were {'' if card.links_checked else 'not '}checked. A marker cites its {card.reading.scope}.\n")
    slices = (
        (
            f"{part.tag}={part.value}",
            part.counts.items,
            *(percent(m.value) for m in (part.faithfulness, part.citation_support.precision)),
            *(percent(m.value) for m in (part.citation_support.recall, part.citation_hallucination)),
        )
        for part in card.slices[:_SLICES_SHOWN]
    )
    title = "By tag" if len(card.slices) <= _SLICES_SHOWN else f"By tag ({_SLICES_SHOWN} of {len(card.slices)})"
    print_table(title, ("Tag", "Items", "Faithfulness", "Precision", "Recall", "Hallucination"), slices)


def _metrics(card: Scorecard) -> Iterator[tuple[str, Metric]]:
    yield "Faithfulness", card.faithfulness
    yield "Citation precision", card.citation_support.precision
    yield "Citation recall", card.citation_support.recall
    yield "Citation hallucination (lower is better)", card.citation_hallucination
    if card.corrected:
        yield "Faithfulness, corrected by labels", card.corrected.faithfulness
        yield "Citation precision, corrected by labels", card.corrected.precision
        yield "Citation recall, corrected by labels", card.corrected.recall
    where_measured = {
        "Citation coverage": card.citation_support.coverage,
        "Abstention correctness": card.abstention.correctness,
        "Answer relevance": card.answer_relevance,
        "Completeness": card.completeness,
        "Factual correctness": card.factual_correctness,
        "Context recall": card.context_recall,
        "Context precision": card.context_precision,
    }
    yield from ((name, metric) for name, metric in where_measured.items() if metric.value is not None)


def _print_scored_run(api: Api, run: Run, scorecard: Scorecard) -> None:
    """`{run, scorecard, items}`, with the items streamed, since there may be a million."""
    write, path = sys.stdout.buffer.write, f"/v1/runs/{run.id}/export"
    write(msgspec.json.encode({"run": run, "scorecard": scorecard})[:-1] + b',"items":[')
    with api.stream(path) as response:
        held = b""
        for block in response.iter_bytes():
            # Each item is one line, and the very last line break must not become a comma.
            write((held + block[:-1]).replace(b"\n", b","))
            held = block[-1:]
    write(b"]}\n")
    sys.stdout.flush()

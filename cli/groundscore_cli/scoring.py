"""Posting a file as a run, and waiting for it."""

import os
import sys
from typing import get_args

import click
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from groundscore import GroundscoreError
from groundscore_cli.answer_files import PreparedFile, answer_file_options
from groundscore_cli.client import Api
from groundscore_cli.options import budget_option, cache_option, check_urls_option, reading_options, together
from groundscore_cli.output import err, note
from groundscore_schemas.runs import MetricChoice, Run

scoring_options = together(
    click.option(
        "--system",
        metavar="NAME",
        help="The system that wrote the answers. Runs of one system share a history and baselines.",
    ),
    click.option("--version", metavar="LABEL", help="That system's version, such as 1.4 or a commit."),
    answer_file_options,
    reading_options,
    click.option(
        "--metric",
        "metrics",
        multiple=True,
        type=click.Choice(get_args(MetricChoice)),
        metavar="METRIC",
        help=f"Choose the metrics to score: {', '.join(get_args(MetricChoice))}. Repeatable. "
        "Faithfulness and the citation metrics are always scored. By default so is answer relevance, with the local "
        "judge, and so are the others, wherever there is a `reference`.",
    ),
    click.option(
        "--embedding-model",
        metavar="PROVIDER:MODEL",
        help="Score answer relevance with this model, in place of the local one. Its provider must speak OpenAI's API.",
    ),
    check_urls_option,
    cache_option,
    click.option("--batch", is_flag=True, help="Use the LLM provider's batch API: half price, but it can take a day."),
    click.option("--flex", is_flag=True, help="Use OpenAI's flex tier: half price, but calls can take minutes."),
    budget_option,
)


def score_file(api: Api, prepared: PreparedFile) -> Run:
    """Post the file and wait until its run has ended or paused."""
    fetch_models(api, prepared.options.judge)
    run = api.start_run(prepared.items(), **prepared.settings())
    try:
        return wait_or_cancel(api, run)
    except GroundscoreError:
        note(f"The run is stored, and goes on while the service runs. See `groundscore runs show {run.id} --wait`.")
        raise


def fetch_models(api: Api, judge: str | None) -> None:
    """Download the local judge's models with a progress bar, where the embedded service would do so unseen."""
    name = judge or os.environ.get("GROUNDSCORE_DEFAULT_JUDGE") or "local"
    if api.embedded and name.partition(":")[0] == "local":
        from groundscore_cli.commands.models import ensure_models

        ensure_models(name)


def wait_or_cancel(api: Api, run: Run) -> Run:
    """Wait for a run that this command started, and cancel it on Ctrl-C."""
    with api.cancelling_on_interrupt(run.id):
        return wait_for(api, run)


def wait_for(api: Api, run: Run) -> Run:
    """Wait until a run has ended or paused, with a progress bar in a terminal."""
    columns = ("Judging", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=err, transient=True, disable=not sys.stderr.isatty()) as progress:
        task = progress.add_task("", total=run.counts.items)

        def show(now: Run) -> None:
            progress.update(task, completed=now.counts.scored + now.counts.unjudged)

        return api.wait(run, progress=show)

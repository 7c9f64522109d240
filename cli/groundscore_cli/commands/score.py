"""Score a file of answers, and print the scorecard."""

from typing import Any

import click

from groundscore_cli.answer_files import prepare_file
from groundscore_cli.client import connect
from groundscore_cli.options import json_option, judge_option
from groundscore_cli.output import note
from groundscore_cli.scoring import score_file, scoring_options
from groundscore_cli.views.estimate import print_estimate
from groundscore_cli.views.scorecard import report_run


@click.command()
@judge_option()
@scoring_options
@click.option("--dry-run", is_flag=True, help="Only estimate what an LLM judge would cost. Nothing is stored or spent.")
@json_option
def score(dry_run: bool, as_json: bool, **choices: Any) -> None:
    """Score a file of answers, and print the scorecard. The result is stored as a run.

    FILE is JSONL, JSON, CSV, TSV or XLSX, or - for standard input. Each item (a line or a row) needs an `answer` and
    its `sources`, and may have an `id`, a `question`, a `reference` answer and `tags`:

    \b
      {"answer": "It has 640 seats [1].", "sources": ["The hall has 640 seats."]}

    Exits with 0 whatever the scores, or with 3 if the run paused or an answer could not be judged. To fail on worse
    scores, use `groundscore ci`.
    """
    with prepare_file(**choices) as prepared, connect() as api:
        if dry_run:
            print_estimate(api, prepared, as_json)
            return
        run = score_file(api, prepared)
        report_run(api, run, as_json)
    if any(warning.code == "unknown_field" for warning in run.coded_warnings):
        note("To break the scores down by such a column, read it as a tag: --column tag:NAME=HEADER")

"""Lists of runs, and the error that an incomplete run ends a command with."""

from groundscore_cli.exits import INCOMPLETE, Failure
from groundscore_cli.output import print_table, printable, warn
from groundscore_schemas.common import Page
from groundscore_schemas.runs import Run, RunStatus


def print_runs(page: Page[Run]) -> None:
    rows = (
        (run.id, f"{run.created_at:%Y-%m-%d %H:%M}", run.status, _scored(run), run.judge, run.system, run.version)
        for run in page.data
    )
    headings = ("Run", "Created (UTC)", "Status", "Answers scored", "Judge", "System", "Version")
    print_table(None, headings, rows, if_empty="No runs yet. Start one with `groundscore score FILE`.")


def warn_and_require_complete(run: Run, complete: bool) -> None:
    """Print a run's warnings. If its results are not `complete`, say why and exit with 3."""
    for warning in run.warnings:
        warn(warning)
    if not complete:
        raise Failure(printable(_why_incomplete(run)), INCOMPLETE)


def _scored(run: Run) -> str:
    counts = run.counts
    return f"{counts.items:,}" if counts.scored == counts.items else f"{counts.scored:,} of {counts.items:,}"


def _why_incomplete(run: Run) -> str:
    if run.status == RunStatus.PAUSED:
        return f"The run is paused. {run.status_reason} Then use `groundscore runs resume {run.id}`."
    if run.status not in (RunStatus.COMPLETED, RunStatus.FAILED):
        return f"The run is {run.status}, with {run.counts.scored:,} of {run.counts.items:,} items scored."
    cause = run.status_reason or f"{run.counts.unjudged:,} of {run.counts.items:,} items could not be judged."
    return f"{cause} To try those again, use `groundscore runs retry {run.id}`."

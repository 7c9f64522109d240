"""Writing to the terminal. Users' text is never read as markup, and never sends the terminal a control sequence."""

import io
import re
import sys
from collections.abc import Iterable, Sequence

import click
import msgspec
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from groundscore_schemas.common import Metric
from groundscore_schemas.runs import Run, RunStatus

json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON on standard output.")

for _stream in (sys.stdout, sys.stderr):
    if isinstance(_stream, io.TextIOWrapper):
        _stream.reconfigure(errors="backslashreplace")  # The terminal's encoding may lack Chinese.

out = Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 120)
err = Console(markup=False, emoji=False, highlight=False, stderr=True, soft_wrap=True)

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: object) -> str:
    return _CONTROL.sub(" ", str(text))


def print_json(value: object) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")
    sys.stdout.flush()


def print_table(title: str | None, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints nothing if there are no rows."""
    heading = printable(title) if title else None
    table = Table(title=heading, title_justify="left", title_style="bold", box=box.SIMPLE_HEAD, pad_edge=False)
    for column in columns:
        table.add_column(printable(column), overflow="fold")
    for row in rows:
        table.add_row(*(Text("" if cell is None else printable(cell)) for cell in row))
    if table.row_count:
        out.print(table)


def warn(message: str) -> None:
    """A command says each warning once, though both its own reading of a file and the service may give it."""
    context = click.get_current_context(silent=True)
    said: set[str] = context.meta.setdefault("groundscore.warnings", set()) if context else set()
    if message not in said:
        said.add(message)
        err.print(f"Warning: {printable(message)}", style="yellow")


def percent(rate: float | None) -> str:
    return "-" if rate is None else f"{rate:.1%}"


def interval(metric: Metric) -> str:
    return "-" if metric.low is None else f"{percent(metric.low)} to {percent(metric.high)}"


def why_incomplete(run: Run) -> str:
    if run.status == RunStatus.PAUSED:
        return f"The run is paused. {run.status_reason} Then use `groundscore runs resume {run.id}`."
    if run.status not in (RunStatus.COMPLETED, RunStatus.FAILED):
        return f"The run is {run.status}, with {run.counts.scored:,} of {run.counts.items:,} items scored."
    cause = run.status_reason or f"{run.counts.unjudged:,} of {run.counts.items:,} items could not be judged."
    return f"{cause} To try those again, use `groundscore runs retry {run.id}`."

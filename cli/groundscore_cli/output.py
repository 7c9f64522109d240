"""Writing to the terminal. Users' text is never read as markup, and never sends the terminal a control sequence."""

import io
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

import click
import msgspec
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from groundscore_schemas.common import Metric

T = TypeVar("T")

ERASED = "(erased)"

for _stream in (sys.stdout, sys.stderr):
    if isinstance(_stream, io.TextIOWrapper):
        _stream.reconfigure(errors="backslashreplace")  # The terminal's encoding may lack Chinese.

out = Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 120)
err = Console(markup=False, emoji=False, highlight=False, stderr=True, soft_wrap=True)

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: object) -> str:
    """The text with a space in place of each control character, line breaks included."""
    return _CONTROL.sub(" ", str(text))


def print_json(value: object) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")
    sys.stdout.flush()


def print_result(value: T, as_json: bool, view: Callable[[T], object]) -> None:
    """Print a command's result as JSON, or else through its view."""
    if as_json:
        print_json(value)
    else:
        view(value)


def print_list(entries: list[T], as_json: bool, view: Callable[[list[T]], object]) -> None:
    """Print a list as the JSON `{"data": [...]}`, or else through its view."""
    print_result({"data": entries}, as_json, lambda _: view(entries))


def print_outcome(value: object, as_json: bool, sentence: str) -> None:
    """Print a command's result as JSON, or else a sentence that says what was done."""
    print_result(value, as_json, lambda _: click.echo(printable(sentence)))


def print_written(output: Path, as_json: bool) -> None:
    """Say that a file was written."""
    print_result({"path": str(output), "bytes": output.stat().st_size}, as_json, lambda _: note(f"Wrote {output}."))


def print_table(
    title: str | None, columns: Sequence[str], rows: Iterable[Sequence[object]], *, if_empty: str | None = None
) -> None:
    """Print a table with a blank line after it. Without rows, print only the note `if_empty`, if there is one."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for column in columns:
        table.add_column(printable(column), overflow="fold")
    for row in rows:
        table.add_row(*(Text("" if cell is None else printable(cell)) for cell in row))
    if not table.row_count:
        if if_empty:
            note(if_empty)
        return
    if title:
        say(title, style="bold")
    lines = [Text.assemble(*((part.text, part.style or "") for part in line)) for line in out.render_lines(table)]
    for line in lines:
        line.rstrip()  # rich pads each line to the full width, which spoils a log or a pasted table.
    out.print(Text("\n").join(lines), soft_wrap=True, end="\n\n")


def say(text: str = "", *, style: str | None = None) -> None:
    """Print a line on standard output. It is never broken, so that an id or a command in it can be copied."""
    out.print(printable(text), style=style, soft_wrap=True)


def note(text: str) -> None:
    """Print a line on standard error, as for a hint that is no part of the result."""
    err.print(printable(text))


def warn(message: str) -> None:
    """Print a warning, once a command: both its own reading of a file and the service may give the same one."""
    context = click.get_current_context(silent=True)
    said: set[str] = context.meta.setdefault("groundscore.warnings", set()) if context else set()
    if message not in said:
        said.add(message)
        err.print(f"Warning: {printable(message)}", style="yellow")


def counted(count: int, noun: str) -> str:
    """A count with its noun, such as "1 answer" or "1,200 answers"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(rate: float | None) -> str:
    return "-" if rate is None else f"{rate:.1%}"


def interval(metric: Metric) -> str:
    return "-" if metric.low is None else f"{percent(metric.low)} to {percent(metric.high)}"

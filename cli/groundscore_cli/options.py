"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])


def together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _column_mapping(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in pair for pair in given):
        raise click.BadParameter("Expected FIELD=HEADER.")
    return dict(pair.split("=", 1) for pair in given)


address_options = together(
    click.option("--host", "bind_to", default="127.0.0.1", show_default=True, help="The address to listen on."),
    click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True),
)

encoding_option = click.option("--encoding", help="The encoding of a text file, such as big5. By default, detected.")

table_options = together(
    click.option(
        "--column", "columns", multiple=True, metavar="FIELD=HEADER", callback=_column_mapping, help="Map a column."
    ),
    click.option("--sheet", help="The sheet of a workbook to read."),
    encoding_option,
)

reading_options = together(
    click.option("--markers", default="auto", metavar="STYLE", help="Read only this style of citation marker."),
    click.option("--index-base", type=click.IntRange(0, 1), help="Whether markers count sources from 0 or 1."),
    click.option(
        "--scope", type=click.Choice(["sentence", "paragraph"]), default="sentence", help="What a marker cites."
    ),
)

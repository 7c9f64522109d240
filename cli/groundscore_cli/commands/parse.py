"""Show how a file of answers is read, without scoring it."""

from typing import Any, BinaryIO

import click

from groundscore_cli.answer_files import answer_file_options
from groundscore_cli.options import json_option, reading_options
from groundscore_cli.output import print_result
from groundscore_cli.views.preview import print_preview
from groundscore_core.files.batch import read_batch
from groundscore_core.files.preview import preview_rows
from groundscore_core.strict_json import convert
from groundscore_schemas.reading import ReadingOptions
from groundscore_schemas.responses import ResponseFormat

_ANSWERS_SHOWN = 5


@click.command()
@answer_file_options
@reading_options
@click.option(
    "--limit",
    type=click.IntRange(0),
    help=f"The most answers to show. By default {_ANSWERS_SHOWN}, or all with --json.",
)
@json_option
def parse(
    file: BinaryIO,
    columns: dict[str, str],
    sheet: str | None,
    encoding: str | None,
    format: ResponseFormat | None,
    limit: int | None,
    as_json: bool,
    **reading: Any,
) -> None:
    """Show how a file of answers is read: its columns, each answer's statements and citations, and the text that is
    set aside, such as headings.

    FILE is as for `score`. All of it is checked and counted. No service is started, and nothing is stored or spent.
    """
    if limit is None and not as_json:
        limit = _ANSWERS_SHOWN
    rows = read_batch(file, file.name, columns, format=format, sheet=sheet, encoding=encoding)
    print_result(preview_rows(rows, format, convert(reading, ReadingOptions), limit), as_json, print_preview)

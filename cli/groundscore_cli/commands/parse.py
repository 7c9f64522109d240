"""Show how a file of answers is read, without scoring it."""

from typing import Any, BinaryIO

import click

from groundscore_cli.views.item import print_set_aside
from groundscore_cli.output import json_option, out, print_json, print_table, printable, warn
from groundscore_cli.scoring import batch_options
from groundscore_core.display import in_context
from groundscore_core.files.batch import read_batch
from groundscore_core.files.preview import preview_rows
from groundscore_core.strict_json import convert
from groundscore_schemas.preview import Preview, PreviewCitation, PreviewItem
from groundscore_schemas.reading import ReadingOptions
from groundscore_schemas.responses import ResponseFormat

_REMARKS = {"ok": "", "unknown_source": " (no such source)", "no_text": " (no text)"}


@click.command()
@batch_options
@click.option("--limit", type=click.IntRange(0), help="How many items to show.  [default: 5; all with --json]")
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
    """Show the statements and citations that a file of answers is read into, and what is set aside.

    The whole file is checked and counted. No service is started, and nothing is stored or spent.
    """
    rows = read_batch(file, file.name, columns, format=format, sheet=sheet, encoding=encoding)
    preview = preview_rows(
        rows, format, convert(reading, ReadingOptions), 5 if limit is None and not as_json else limit
    )
    if as_json:
        print_json(preview)
    else:
        _show(preview)


def _show(preview: Preview) -> None:
    for item in preview.items:
        _show_item(item)
    print_table("Columns", ["Field", "In the file"], preview.columns.items())
    counts = preview.counts
    totals = {
        "Items": counts.items,
        "  refusals": counts.refusals,
        "  empty": counts.empty_answers,
        "Sources": counts.sources,
        "Statements": counts.statements,
        "  with a citation": counts.cited_statements,
        "Citations": counts.citations,
        "  of no source": counts.unknown_citations,
        "  of a source without text": counts.no_text_citations,
    }
    print_table("The whole file", ["", "Count"], ((name, f"{count:,}") for name, count in totals.items()))
    for warning in preview.warnings:
        warn(warning)


def _show_item(item: PreviewItem) -> None:
    out.print(printable(f"{item.id}: {item.question[:200]}" if item.question else item.id), style="bold")
    out.print(printable(f"Sources: {', '.join(source.id for source in item.sources) or 'none'}"))
    if item.refusal:
        out.print(f"A {item.refusal} refusal.")
    rows = [
        (in_context(statement.context, statement.claim), ", ".join(map(_cited, statement.citations)) or "-")
        for statement in item.statements
    ]
    rows += [("(outside every statement)", name + _REMARKS["unknown_source"]) for name in item.stray]
    print_table(None, ["Statement", "Cites"], rows)
    if not rows:
        out.print("No statements.\n")
    print_set_aside(item.set_aside)


def _cited(citation: PreviewCitation) -> str:
    return citation.source_id + _REMARKS[citation.status]

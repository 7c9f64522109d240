"""How a file of answers is read, as `parse` shows it."""

from groundscore_cli.output import print_table, say, warn
from groundscore_cli.views.item import CITATION_FAULTS, OUTSIDE_STATEMENTS, print_heading, print_set_aside
from groundscore_core.display import in_context
from groundscore_schemas.preview import Preview, PreviewItem


def print_preview(preview: Preview) -> None:
    for item in preview.items:
        _print_item(item)
    print_table("Columns", ["Field", "In the file"], preview.columns.items())
    counts = preview.counts
    totals = {
        "Answers": counts.items,
        "  refusals": counts.refusals,
        "  with nothing to check": counts.empty_answers,
        "Sources": counts.sources,
        "Statements": counts.statements,
        "  with a citation": counts.cited_statements,
        "Citations": counts.citations,
        "  of a source that doesn't exist": counts.unknown_citations,
        "  of a source without text": counts.no_text_citations,
    }
    print_table(None, ["In the whole file", "Count"], ((name, f"{count:,}") for name, count in totals.items()))
    for warning in preview.warnings:
        warn(warning)


def _print_item(item: PreviewItem) -> None:
    print_heading(item.id, item.question)
    say(f"Sources: {', '.join(source.id for source in item.sources) or 'none'}")
    if item.refusal:
        say(f"The answer is a {item.refusal} refusal.")
    rows = [
        (
            in_context(statement.context, statement.claim),
            ", ".join(_cited(citation.source_id, citation.status) for citation in statement.citations) or "-",
        )
        for statement in item.statements
    ]
    rows += [(OUTSIDE_STATEMENTS, _cited(source_id, "unknown_source")) for source_id in item.stray]
    print_table(None, ["Statement", "Cites"], rows)
    if not rows:
        say("The answer has no statements to check.")
        say()
    print_set_aside(item.set_aside)


def _cited(source_id: str, status: str) -> str:
    return source_id if status == "ok" else f"{source_id} ({CITATION_FAULTS[status]})"

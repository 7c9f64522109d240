"""An answer's statements, and the parts of it that were set aside."""

from collections.abc import Iterable

from groundscore_cli.output import ERASED, print_table, say
from groundscore_core.display import clip, in_context, worth_showing
from groundscore_schemas.common import Label
from groundscore_schemas.reading import SetAside
from groundscore_schemas.results import CitationResult, Diagnosis, StatementResult
from groundscore_schemas.scorecards import ItemDetail

OUTSIDE_STATEMENTS = "(a marker outside every statement)"
CITATION_FAULTS = {"unknown_source": "no such source", "dead_url": "dead link", "no_text": "no text to check"}

_CHARACTERS_SHOWN = 300
_LABELS = {Label.SUPPORTED: "supported", Label.PARTIAL: "partly supported", Label.NOT_SUPPORTED: "not supported"}
_DESPITE_SUPPORT = {
    Diagnosis.FAITHFUL_TO_WRONG_SOURCE: "the reference answer contradicts it",
    Diagnosis.CITED_WRONG_SOURCE: "not by what it cites",
    Diagnosis.UNCITED: "uncited",
}


def print_item(detail: ItemDetail) -> None:
    result = detail.result
    print_heading(result.id, detail.item.question if detail.item else None)
    if result.status != "scored":
        say(f"It is {result.status}. {result.reason or ''}".rstrip())
        return
    if result.abstained:
        say("The answer is a refusal.")
    rows = [
        (statement_line(each), statement_verdict(each), unsupported_words(each), _cites(each.citations))
        for each in result.statements
    ]
    if result.stray_citations:
        rows.append((OUTSIDE_STATEMENTS, "", "", _cites(result.stray_citations)))
    print_table(None, ("Statement", "Verdict", "Unsupported words", "Cites"), rows)
    if not result.statements:
        say("The answer has no statements to check.")
    print_set_aside(result.set_aside)


def print_heading(item_id: str, question: str | None) -> None:
    say(f"{item_id}: {clip(question, 200)}" if question else item_id, style="bold")


def print_set_aside(parts: Iterable[SetAside]) -> None:
    print_table(None, ("Set aside, and not scored", "Read as"), set_aside_rows(parts))


def set_aside_rows(parts: Iterable[SetAside]) -> list[tuple[str, str]]:
    """The text of each part that was set aside, and what it was read as."""
    return [
        (clip(part.text, _CHARACTERS_SHOWN) or ERASED, _reason_in_words(part.reason)) for part in worth_showing(parts)
    ]


def statement_line(statement: StatementResult) -> str:
    return in_context(statement.context, clip(statement.text, _CHARACTERS_SHOWN) or ERASED)


def statement_verdict(statement: StatementResult) -> str:
    if statement.contradicted:
        return "a source contradicts it"
    verdict = _LABELS[statement.faithfulness] if statement.faithfulness else "not checked"
    if statement.diagnosis and statement.diagnosis in _DESPITE_SUPPORT:
        return f"{verdict}, but {_DESPITE_SUPPORT[statement.diagnosis]}{where_supported(statement)}"
    return verdict


def cited_with_verdict(citation: CitationResult) -> str:
    """A citation's source and verdict, such as "3: no such source"."""
    source = citation.source_id or ERASED
    if citation.chunks:
        source += f" ({len(citation.chunks)} chunks)"
    if citation.status == "ok" and citation.label:
        return f"{source}: {_LABELS[citation.label]}"
    return f"{source}: {CITATION_FAULTS[citation.status]}"


def where_supported(statement: StatementResult) -> str:
    """A remark that names the sources which the statement should have cited, or nothing if there are none."""
    return f" (it is in source {', '.join(statement.supported_by)})" if statement.supported_by else ""


def unsupported_words(statement: StatementResult) -> str:
    return clip("; ".join(words.text for words in statement.unsupported if words.text), _CHARACTERS_SHOWN)


def _cites(citations: Iterable[CitationResult]) -> str:
    return ", ".join(map(cited_with_verdict, citations)) or "-"


def _reason_in_words(reason: str) -> str:
    return "lead-in" if reason == "lead_in" else reason.replace("_", " ")

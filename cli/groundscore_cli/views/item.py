"""An answer's statements, and the parts of it that were set aside, in the terminal."""

from collections.abc import Iterable

from groundscore_cli.output import out, print_table, printable
from groundscore_core.display import clip, in_context, worth_showing
from groundscore_schemas.common import Label
from groundscore_schemas.reading import SetAside
from groundscore_schemas.results import CitationResult, Diagnosis, StatementResult
from groundscore_schemas.scorecards import ItemDetail

_ERASED = "(erased)"
_CHARACTERS_SHOWN = 300
_LABELS = {Label.SUPPORTED: "supported", Label.PARTIAL: "partly supported", Label.NOT_SUPPORTED: "not supported"}
_STATUSES = {"unknown_source": "no such source", "dead_url": "dead link", "no_text": "no text"}


def print_item(detail: ItemDetail) -> None:
    result, question = detail.result, detail.item and detail.item.question
    out.print(printable(f"{result.id}: {clip(question, 200)}" if question else result.id), style="bold")
    if result.status != "scored":
        out.print(printable(f"It is {result.status}. {result.reason or ''}".rstrip()))
        return
    if result.abstained:
        out.print("A refusal.")
    rows = [
        (statement_line(each), statement_verdict(each), unsupported_words(each), _cites(each.citations))
        for each in result.statements
    ]
    if result.stray_citations:
        rows.append(("(outside every statement)", "", "", _cites(result.stray_citations)))
    print_table(None, ("Statement", "Verdict", "Unsupported words", "Cites"), rows)
    if not result.statements:
        out.print("No statements.\n")
    print_set_aside(result.set_aside)


def print_set_aside(parts: Iterable[SetAside]) -> None:
    print_table(None, ("Set aside", "Why"), set_aside_rows(parts))


def set_aside_rows(parts: Iterable[SetAside]) -> list[tuple[str, str]]:
    return [
        (clip(part.text, _CHARACTERS_SHOWN) or _ERASED, "lead-in" if part.reason == "lead_in" else _words(part.reason))
        for part in worth_showing(parts)
    ]


def statement_line(statement: StatementResult) -> str:
    return in_context(statement.context, clip(statement.text, _CHARACTERS_SHOWN) or _ERASED)


def statement_verdict(statement: StatementResult) -> str:
    if statement.contradicted:
        return "a source contradicts it"
    verdict = _LABELS[statement.faithfulness] if statement.faithfulness else "not checked"
    if statement.diagnosis in (None, Diagnosis.IN_NO_SOURCE):
        return verdict
    return with_its_sources(f"{verdict}, but {_words(statement.diagnosis)}", statement)


def citation_verdict(citation: CitationResult) -> str:
    return _LABELS[citation.label] if citation.status == "ok" and citation.label else _STATUSES[citation.status]


def with_its_sources(verdict: str, statement: StatementResult) -> str:
    return f"{verdict} (it is in {', '.join(statement.supported_by)})" if statement.supported_by else verdict


def unsupported_words(statement: StatementResult) -> str:
    return clip("; ".join(words.text for words in statement.unsupported if words.text), _CHARACTERS_SHOWN)


def _cites(citations: Iterable[CitationResult]) -> str:
    return ", ".join(f"{_name(citation)}: {citation_verdict(citation)}" for citation in citations) or "-"


def _name(citation: CitationResult) -> str:
    name = citation.source_id or _ERASED
    return f"{name} ({len(citation.chunks)} chunks)" if citation.chunks else name


def _words(name: str) -> str:
    return name.replace("_", " ")

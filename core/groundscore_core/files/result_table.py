"""Results as a flat table: a row for each citation, or for a statement or an item that has none."""

from collections.abc import Iterable, Iterator

from groundscore_core.display import clip, context_line, worth_showing
from groundscore_core.files.sheets import Cell
from groundscore_schemas.results import CitationResult, ItemResult, StatementResult

# Programs may read columns by position, so a new one goes at the end.
COLUMNS = (
    *("item_id", "item_status", "item_reason", "abstained", "tags"),
    *("statement", "start", "end", "faithfulness", "citation_support", "diagnosis", "supported_by", "reason"),
    *("source_id", "citation_status", "citation_label", "evidence"),
    *("source_position", "chunks", "context", "contradicted", "unsupported", "set_aside"),
)
_PART_CHARACTERS = 500

_Cells = dict[str, Cell]


def table_rows(results: Iterable[ItemResult]) -> Iterator[list[Cell]]:
    for result in results:
        item = _item(result)
        rows = [row for statement in result.statements for row in _rows(_statement(statement), statement.citations)]
        if result.stray_citations or not rows:
            rows += _rows({}, result.stray_citations)
        # The parts set aside go only in an item's first row, since they can be as long as the answer.
        rows[0]["set_aside"] = _set_aside(result)
        yield from (list(map((item | row).get, COLUMNS)) for row in rows)


def _item(result: ItemResult) -> _Cells:
    return {
        "item_id": result.id,
        "item_status": result.status,
        "item_reason": result.reason,
        "abstained": result.abstained,
        "tags": "; ".join(f"{tag}={value}" for tag, value in result.tags.items()),
    }


def _set_aside(result: ItemResult) -> str:
    return "\n".join(
        f"{part.reason} {_span(part.start, part.end)} {clip(part.text, _PART_CHARACTERS)}".rstrip()
        for part in worth_showing(result.set_aside)
    )


def _statement(statement: StatementResult) -> _Cells:
    return {
        "statement": statement.text,
        "start": statement.start,
        "end": statement.end,
        "faithfulness": statement.faithfulness,
        "citation_support": statement.citation_support,
        "diagnosis": statement.diagnosis,
        "supported_by": "; ".join(statement.supported_by),
        "reason": statement.reason,
        "context": context_line(statement.context),
        "contradicted": statement.contradicted,
        "unsupported": "; ".join(words.text for words in statement.unsupported if words.text),
    }


def _rows(statement: _Cells, citations: list[CitationResult]) -> list[_Cells]:
    return [statement | _citation(citation) for citation in citations] or [statement]


def _citation(citation: CitationResult) -> _Cells:
    return {
        "source_id": citation.source_id,
        "citation_status": citation.status,
        "citation_label": citation.label,
        "evidence": " ".join(_span(span.start, span.end) for span in citation.evidence),
        "source_position": citation.source,
        "chunks": "; ".join(map(str, citation.chunks)),
    }


def _span(start: int, end: int) -> str:
    # Brackets stop a spreadsheet from reading "1-12" as a date.
    return f"[{start},{end})"

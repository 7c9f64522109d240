"""Results as a flat table: a row for each citation, or for a statement or an item that has none."""

from collections.abc import Iterable, Iterator

from groundscore_core.files.sheets import Cell
from groundscore_schemas.results import CitationResult, ItemResult, StatementResult

_ITEM = ("item_id", "item_status", "item_reason", "abstained", "tags")
_STATEMENT = ("statement", "start", "end", "faithfulness", "citation_support", "diagnosis", "supported_by", "reason")
_CITATION = ("source_id", "citation_status", "citation_label", "evidence")
COLUMNS = _ITEM + _STATEMENT + _CITATION


def table_rows(results: Iterable[ItemResult]) -> Iterator[list[Cell]]:
    for result in results:
        tags = "; ".join(f"{tag}={value}" for tag, value in result.tags.items())
        item: list[Cell] = [result.id, result.status, result.reason, result.abstained, tags]
        for statement in result.statements:
            yield from (item + _statement(statement) + cells for cells in _citations(statement.citations))
        if result.stray_citations or not result.statements:
            yield from ([*item, *[None] * len(_STATEMENT), *cells] for cells in _citations(result.stray_citations))


def _statement(statement: StatementResult) -> list[Cell]:
    labels = (statement.faithfulness, statement.citation_support, statement.diagnosis)
    return [
        statement.text,
        statement.start,
        statement.end,
        *labels,
        "; ".join(statement.supported_by),
        statement.reason,
    ]


def _citations(citations: list[CitationResult]) -> list[list[Cell]]:
    return [_citation(citation) for citation in citations] or [[None] * len(_CITATION)]


def _citation(citation: CitationResult) -> list[Cell]:
    # Brackets stop a spreadsheet from reading "1-12" as a date.
    evidence = " ".join(f"[{span.start},{span.end})" for span in citation.evidence)
    return [citation.source_id, citation.status, citation.label, evidence]

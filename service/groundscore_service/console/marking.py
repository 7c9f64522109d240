"""Cutting text at code-point offsets, so that marks are placed on the server and never counted in UTF-16."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from groundscore_schemas.common import Label
from groundscore_schemas.results import CitationResult, Finding, ItemResult, StatementResult

_FAILED_CITATIONS = (Label.NOT_SUPPORTED, "unknown_source", "dead_url")
_CITATIONS_WITH: dict[Finding | None, tuple[str, ...]] = {
    Finding.UNSUPPORTED_CITATION: (Label.NOT_SUPPORTED, Label.PARTIAL),
    Finding.HALLUCINATED_CITATION: ("unknown_source", "dead_url"),
    Finding.UNCHECKED_CITATION: ("no_text",),
}


class Range(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


def pieces(text: str, ranges: Sequence[Range]) -> Iterator[tuple[str, int | None]]:
    """The whole text in order, each piece with the index of its range. An overlap goes to the earlier range."""
    done = 0
    for index, each in sorted(enumerate(ranges), key=lambda entry: entry[1].start):
        start = max(done, each.start)
        if start > done:
            yield text[done:start], None
        done = max(start, each.end)
        yield text[start:done], index
    if done < len(text):
        yield text[done:], None


def statement_verdict(statement: StatementResult) -> str:
    if statement.faithfulness is None:
        return "unchecked"
    if statement.faithfulness != Label.SUPPORTED:
        return statement.faithfulness
    failing = any(citation_verdict(each) in _FAILED_CITATIONS for each in statement.citations)
    return "flawed" if statement.diagnosis or failing else Label.SUPPORTED


def citation_verdict(citation: CitationResult) -> str:
    return citation.status if citation.status != "ok" else citation.label or "unchecked"


def failures(statements: Iterable[StatementResult]) -> list[StatementResult]:
    return [each for each in statements if statement_verdict(each) not in (Label.SUPPORTED, "unchecked")]


class Focus(NamedTuple):
    """The statement and the citation to show, by index, and the ranges to highlight in each source shown."""

    statement: int
    citation: int | None
    passages: dict[int, list[Range]]


def focus_on(result: ItemResult, statement: int | None, citation: int | None, finding: Finding | None) -> Focus | None:
    """Until the reader chooses, this is the first statement with what they filtered for, or else that failed."""
    statements = result.statements
    if not statements:
        return None
    if statement is None or statement >= len(statements):
        statement = max(range(len(statements)), key=lambda index: _interest(statements[index], finding))
        verdicts = [citation_verdict(each) for each in statements[statement].citations]
        wanted = _CITATIONS_WITH.get(finding, _FAILED_CITATIONS)
        citation = max(range(len(verdicts)), key=lambda index: verdicts[index] in wanted, default=None)
    chosen, passages = statements[statement], dict[int, list[Range]]()
    if citation is None or citation >= len(chosen.citations):
        citation = None
    elif (source := chosen.citations[citation].source) is not None:
        return Focus(statement, citation, {source: list(chosen.citations[citation].evidence)})
    for span in chosen.evidence:
        passages.setdefault(span.source, []).append(span)
    return Focus(statement, citation, passages)


def _interest(statement: StatementResult, finding: Finding | None) -> tuple[bool, bool]:
    cites_it = any(citation_verdict(each) in _CITATIONS_WITH.get(finding, ()) for each in statement.citations)
    return cites_it or str(statement.diagnosis) == finding, bool(failures([statement]))

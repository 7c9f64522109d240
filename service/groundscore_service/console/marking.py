"""What to mark in an answer and its sources. Marks are placed here, by code point: a browser counts in UTF-16."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from groundscore_schemas.common import Label, Span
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
    if statement.faithfulness == Label.SUPPORTED and _is_at_fault(statement):
        return "flawed"
    return statement.faithfulness or "unchecked"


def citation_verdict(citation: CitationResult) -> str:
    return citation.status if citation.status != "ok" else citation.label or "unchecked"


def failures(statements: Iterable[StatementResult]) -> list[StatementResult]:
    return [each for each in statements if _is_at_fault(each)]


def examples(statements: list[StatementResult], finding: Finding | None) -> list[StatementResult]:
    """The statements with what the reader filtered for, or else those that failed."""
    verdicts = _CITATIONS_WITH.get(finding, ())
    shown = [each for each in statements if (finding and each.diagnosis == finding.value) or _cites(each, verdicts)]
    return shown or failures(statements)


class Focus(NamedTuple):
    """The statement and the citation to show, by index, and the ranges to highlight in each source shown."""

    statement: int
    citation: int | None
    passages: dict[int, list[Range]]


def focus_on(result: ItemResult, statement: int | None, citation: int | None, finding: Finding | None) -> Focus | None:
    """The statement and the citation whose evidence the page shows.

    Until the reader chooses, this is the first of the `examples`, and its citation that shows why.
    """
    statements = result.statements
    if not statements:
        return None
    if statement is None or statement >= len(statements):
        first = (examples(statements, finding) or statements)[0]
        wanted = _CITATIONS_WITH.get(finding, _FAILED_CITATIONS)
        statement = statements.index(first)
        citation = next((at for at, each in enumerate(first.citations) if citation_verdict(each) in wanted), 0)
    chosen, passages = statements[statement], dict[int, list[Range]]()
    if citation is None or citation >= len(chosen.citations):
        citation = None
    elif (cited := chosen.citations[citation]).source is not None:
        # The chunk that holds the evidence comes first.
        passages[cited.source] = list(cited.evidence)
        return Focus(statement, citation, passages | {at: [] for at in cited.chunks if at != cited.source})
    for span in chosen.evidence:
        passages.setdefault(span.source, []).append(span)
    return Focus(statement, citation, passages)


def evidence_in(statements: Iterable[StatementResult], source: int) -> list[Range]:
    """What the judge marked in one source, for these statements or any of their citations. In order, once each."""
    ranges: list[Range] = []
    for statement in statements:
        ranges += [span for span in statement.evidence if span.source == source]
        ranges += [span for citation in statement.citations if citation.source == source for span in citation.evidence]
    return [Span(*bounds) for bounds in sorted({(each.start, each.end) for each in ranges})]


def with_the_rest(chosen: Sequence[Range], every: Iterable[Range]) -> list[Range]:
    """The chosen ranges, and after them those that would not take any of their text."""
    apart = [each for each in every if all(each.end <= own.start or own.end <= each.start for own in chosen)]
    return [*chosen, *apart]


def _is_at_fault(statement: StatementResult) -> bool:
    is_unsupported = statement.faithfulness in (Label.PARTIAL, Label.NOT_SUPPORTED)
    return is_unsupported or statement.diagnosis is not None or _cites(statement, _FAILED_CITATIONS)


def _cites(statement: StatementResult, verdicts: tuple[str, ...]) -> bool:
    return any(citation_verdict(each) in verdicts for each in statement.citations)

"""Cutting text at code-point offsets, so that marks are placed on the server and never counted in UTF-16."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from groundscore_schemas.common import Label
from groundscore_schemas.results import CitationResult, StatementResult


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


_FAILED_CITATIONS = (Label.NOT_SUPPORTED, "unknown_source", "dead_url")

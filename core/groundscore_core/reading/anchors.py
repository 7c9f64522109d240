"""Giving citations to statements, whether they came as markers or as spans."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from msgspec import Struct

from groundscore_core.reading.citation_limit import CitationLimit
from groundscore_core.reading.sources import SourceIndex, Target
from groundscore_schemas.items import CitedSpan
from groundscore_schemas.reading import Citation, Statement

_WORDS = re.compile(r"(?:[^\W_]|\x01)+")


class Anchor(Struct):
    """A stretch of the answer, never empty, that cites every statement it touches."""

    start: int
    end: int
    citations: list[Citation]


class Anchors:
    """An answer's anchors, to be looked up by where they end."""

    def __init__(self, anchors: list[Anchor]) -> None:
        self.ordered = sorted(anchors, key=lambda anchor: anchor.end)
        self._ends = [anchor.end for anchor in self.ordered]

    def any_in(self, start: int, end: int) -> bool:
        return bisect_right(self._ends, start) < bisect_right(self._ends, end)

    def positions_in(self, start: int, end: int) -> range:
        return range(bisect_right(self._ends, start), bisect_right(self._ends, end))

    def citations_in(self, start: int, end: int) -> list[Citation]:
        return [citation for at in self.positions_in(start, end) for citation in self.ordered[at].citations]


def span_anchors(view: str, spans: list[CitedSpan], index: SourceIndex) -> list[Anchor]:
    """Anchors for citations that were posted as spans, each shrunk to its words.

    A span with no word is a position, and cites the word before it as a marker would.
    """
    words = [word.span() for word in _WORDS.finditer(view)] or [(0, 1)]
    starts, ends = [start for start, _ in words], [end for _, end in words]
    positions: dict[str, tuple[int, ...]] = {}
    for at, source in enumerate(index.sources):
        positions[source.id] = (*positions.get(source.id, ()), at)
    anchors = []
    for span in spans:
        name = span.source_id
        target = Target(name, url=name if name.startswith(("http://", "https://")) else None)
        citation = Citation(name, positions[name]) if name in positions else index.cite(target)
        first, last = bisect_right(ends, span.start), bisect_left(starts, span.end) - 1
        if first > last or span.start >= span.end:
            # An empty span at the start of a line cites the word after it, and any other the word before.
            opens_line = first < len(words) and starts[first] == span.end and view[span.end - 1 : span.end] == "\n"
            first = last = first if opens_line and span.start == span.end else max(last, 0)
        anchors.append(Anchor(starts[first], ends[last], [citation]))
    return anchors


def attach(statements: list[Statement], anchors: Iterable[Anchor], limit: CitationLimit) -> list[Citation]:
    """Add each anchor's citations to the statements it touches. Returns those that touch none."""
    starts, ends = [statement.start for statement in statements], [statement.end for statement in statements]
    loose: list[Citation] = []
    for anchor in anchors:
        first, after = bisect_right(ends, anchor.start), bisect_left(starts, anchor.end)
        if first >= after:
            loose += anchor.citations
            continue
        if after - first > 1:
            limit.spend((after - first - 1) * len(anchor.citations))
        for statement in statements[first:after]:
            statement.citations += anchor.citations
    return loose


def widen_to_paragraphs(statements: list[Statement], paragraphs: list[int], limit: CitationLimit) -> None:
    """Give each uncited statement the citations of the next one in its paragraph."""
    for at in reversed(range(len(statements) - 1)):
        later = statements[at + 1].citations
        if not statements[at].citations and paragraphs[at] == paragraphs[at + 1]:
            limit.spend(len(later))
            statements[at].citations = list(later)


def distinct(citations: Iterable[Citation], seen: Iterable[Citation] = ()) -> list[Citation]:
    """One citation for each source, or each missing source, that is not among those `seen`."""
    found: dict[tuple[int, ...] | str, Citation] = {}
    for citation in citations:
        found.setdefault(_identity(citation), citation)
    for citation in seen:
        found.pop(_identity(citation), None)
    return list(found.values())


def _identity(citation: Citation) -> tuple[int, ...] | str:
    return citation.sources or citation.url or citation.source_id

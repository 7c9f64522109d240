"""Pointing an answer's markers at the sources that support its statements, in the style that the answer uses."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from groundscore_core.reading.anchors import Anchor
from groundscore_core.reading.layout import Layout
from groundscore_core.reading.view import MARKER
from groundscore_core.scoring.tally import counting_citations
from groundscore_schemas.common import Label
from groundscore_schemas.items import Item
from groundscore_schemas.results import StatementResult

# From a marker's first number to its last: the "2, 3" of "[doc2, 3]".
_NUMBERS = re.compile(r"\d(?:.*\d)?")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_CLOSING_SIGNS = ".!?。！？;；:： |"


class Edit(NamedTuple):
    """`text` takes the place of `answer[start:end]`."""

    start: int
    end: int
    text: str


def mend_markers(item: Item, layout: Layout, statements: list[StatementResult]) -> list[Edit]:
    """Only a marker that is at fault is changed. Citations that were given as spans have no marker to change."""
    if item.citations:
        return []
    writer = _MarkerWriter(item, layout)
    edits: list[Edit] = []
    outside = dict(enumerate(layout.anchors.ordered))
    for statement in statements:
        own = [outside.pop(at) for at in layout.anchors.positions_in(statement.start, statement.end)]
        if statement.faithfulness is Label.SUPPORTED:
            edits += _mend_statement(writer, statement, own)
    for anchor in outside.values():
        if not all(citation.sources for citation in anchor.citations):
            edits += writer.rewrite(anchor, [citation.sources[0] for citation in anchor.citations if citation.sources])
    return edits


def _mend_statement(writer: "_MarkerWriter", statement: StatementResult, anchors: list[Anchor]) -> Iterator[Edit]:
    counting = counting_citations(statement.citations, statement.citation_support)
    if len(counting) == len(statement.citations):
        return
    right = {position for citation in counting for position in citation.positions}
    missing = []
    if statement.citation_support is not Label.SUPPORTED:
        # The evidence is best first, and a cited source that is among it supports a part of the statement.
        cited = {position for citation in statement.citations for position in citation.positions}
        supporting = list(dict.fromkeys(span.source for span in statement.evidence))
        right, missing = cited.intersection(supporting), [each for each in supporting if each not in cited]
    for anchor in anchors:
        kept = [citation.sources[0] for citation in anchor.citations if right.intersection(citation.sources)]
        if len(kept) < len(anchor.citations):
            yield from writer.rewrite(anchor, kept + missing)
            missing = []
    if missing:
        yield writer.append(statement, missing)


class _MarkerWriter:
    def __init__(self, item: Item, layout: Layout) -> None:
        self._answer, self._sources, self._layout = item.answer, item.sources, layout

    def rewrite(self, anchor: Anchor, sources: list[int]) -> Iterator[Edit]:
        start, end = anchor.start, anchor.end
        markers = self._markers(self._answer[start:end], sources)
        if self._answer.startswith("](", start):
            # The words of a link are part of the sentence, and stay.
            opening = max(self._answer.rfind("[", 0, start), 0)
            yield from (Edit(opening, opening + 1, ""), Edit(start, end, f" {markers}".rstrip()))
        elif markers:
            yield Edit(start, end, markers)
        else:
            yield Edit(*self._with_wrapping(start, end), "")

    def append(self, statement: StatementResult, sources: list[int]) -> Edit:
        """Give markers of its own to a statement that took them from a lead-in or a later sentence."""
        end = statement.start + len(self._answer[statement.start : statement.end].rstrip(_CLOSING_SIGNS))
        example = self._layout.anchors.ordered[0]
        return Edit(end, end, f" {self._markers(self._answer[example.start : example.end], sources)}".rstrip())

    def _markers(self, example: str, sources: list[int]) -> str:
        return "".join(dict.fromkeys(self._marker(example, position) for position in sources))

    def _marker(self, example: str, position: int) -> str:
        """The first way of naming the source that the reader takes for it, or nothing if there is none."""
        source = self._sources[position]
        numbers = [*re.findall(r"\d+", source.id)[:1], str(position + 1), str(position)]
        ways = [_NUMBERS.sub(number, example, 1) for number in numbers if "://" not in example]
        if not example.strip("⁰¹²³⁴⁵⁶⁷⁸⁹,⁻"):
            ways += [number.translate(_RAISED) for number in numbers]
        if source.url and "://" in example:
            ways.append(f"[{position + 1}]({source.url})" if "](" in example else source.url)
        ways += [f"[{source.id}]", f"[{position + 1}]"]
        return next((way for way in ways if self._layout.is_marker_of(way, position)), "")

    def _with_wrapping(self, start: int, end: int) -> tuple[int, int]:
        """A marker that stands alone goes with what is around it, as in " (Source: [9])"."""
        view = self._layout.view
        first, last = start, end
        while view[first - 1 : first] == MARKER:
            first -= 1
        while view[last : last + 1] == MARKER:
            last += 1
        if len(self._layout.anchors.positions_in(first, last)) > 1:
            return start, end
        return first - (self._answer[first - 1 : first] == " "), last

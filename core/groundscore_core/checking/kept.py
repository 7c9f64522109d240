"""Which statements a repaired answer keeps, and which sources each may cite."""

import re

from msgspec import Struct

from groundscore_core.reading.anchors import Anchor
from groundscore_core.reading.layout import AnswerLayout
from groundscore_core.reading.statements import PlacedStatement, as_context
from groundscore_core.reading.view import HIDDEN, Span, plain_text
from groundscore_core.scoring.tally import counting_citations
from groundscore_schemas.common import Label
from groundscore_schemas.reading import Citation
from groundscore_schemas.results import StatementResult

_YEAR_ALONE = re.compile(r"[(（\[](?:19|20)\d\d[a-z]?(?:[,:] ?pp?\. ?[\d–-]+)?[)）\]]")
_ATTRIBUTION = re.compile(r"(?:\b(?:according to|per|in|by|from|see)(?: the)? |[据據见見] ?)\x03*$", re.IGNORECASE)
_LONGEST_ATTRIBUTION = 24
_LONGEST_LINK_WORDS = 302


class KeptStatement(Struct):
    """A statement that stays. `sources` together support it, and `context` is without the statements that go."""

    placed: PlacedStatement
    sources: list[int]
    context: tuple[str, ...]

    def may_cite(self, citation: Citation) -> bool:
        return any(source in self.sources for source in citation.sources)

    def lacks(self, citations: list[Citation]) -> list[int]:
        """The statement's sources that none of these citations names."""
        cited = {source for citation in citations for source in citation.sources}
        return [source for source in self.sources if source not in cited]


def choose_kept(layout: AnswerLayout, results: list[StatementResult]) -> dict[int, KeptStatement]:
    """The statements that stay, by position.

    The items of a removed lead-in go with it, or they would seem to belong to the lead-in before.
    """
    kept: dict[int, KeptStatement] = {}
    parents: dict[Span, str | None] = {}
    for at, (placed, result) in enumerate(zip(layout.placed, results, strict=True)):
        context = placed.statement.context
        for span, text in zip(placed.above, context, strict=False):
            if span not in parents:
                parents[span] = _what_is_left(layout, span, text, kept)
        above = [left for span in placed.above if (left := parents[span]) is not None]
        if result.faithfulness is Label.SUPPORTED and len(above) == len(placed.above):
            each = KeptStatement(placed, _supporting_sources(result), (*above, *context[len(above) :]))
            if not _credits_wrong_source(layout, each):
                kept[at] = each
    return kept


def is_spoken_of(layout: AnswerLayout, placed: PlacedStatement, start: int) -> bool:
    """Whether the sentence needs the marker at `start`, as "[2] says that" and "According to [2]," do."""
    first = placed.statement.start
    before = layout.view[max(first, start - _LONGEST_ATTRIBUTION) : start]
    opens_sentence = start - first < _LONGEST_ATTRIBUTION and not before.strip(HIDDEN)
    return opens_sentence or bool(_ATTRIBUTION.search(before))


def start_of_link(layout: AnswerLayout, marker: Anchor) -> int | None:
    """Where the link opens, if this marker is the address of one whose words are part of the sentence."""
    if not layout.answer.startswith("](", marker.start):
        return None
    opening = layout.answer.rfind("[", max(0, marker.start - _LONGEST_LINK_WORDS), marker.start)
    return opening if opening >= 0 else None


def _what_is_left(layout: AnswerLayout, span: Span, text: str, kept: dict[int, KeptStatement]) -> str | None:
    """The words of a heading, lead-in or parent item once its own statements have gone, or None if all have."""
    inside = layout.statements_in(*span)
    left = [layout.placed[at].statement for at in inside if at in kept]
    if len(left) == len(inside):
        return text
    words = " ".join(plain_text(layout.answer, layout.view, each.start, each.end) for each in left)
    return as_context(words) if left else None


def _supporting_sources(result: StatementResult) -> list[int]:
    if result.citation_support is Label.SUPPORTED:
        counting = counting_citations(result.citations, result.citation_support)
        return list(dict.fromkeys(citation.source for citation in counting if citation.source is not None))
    labels = {position: citation.label for citation in result.citations for position in citation.positions}
    found = [span.source for span in result.evidence if labels.get(span.source) is not Label.NOT_SUPPORTED]
    # The cited sources alone fell short, so the evidence must include another source.
    return [] if all(source in labels for source in found) else list(dict.fromkeys(found))


def _credits_wrong_source(layout: AnswerLayout, kept: KeptStatement) -> bool:
    """Whether a statement's own words name a wrong source, which no change of marker would mend.

    They do in "Lee (2020) found" and "According to [the guide](url)".
    """
    for marker in layout.markers_in(kept.placed.statement.start, kept.placed.statement.end):
        if not all(map(kept.may_cite, marker.citations)):
            link = start_of_link(layout, marker)
            if _YEAR_ALONE.fullmatch(layout.answer, marker.start, marker.end):
                return True
            if link is not None and is_spoken_of(layout, kept.placed, link):
                return True
    return False

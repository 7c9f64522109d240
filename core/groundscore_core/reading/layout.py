"""An answer as it was read, with where each part of it stands. Repairing an answer needs more than its statements."""

from bisect import bisect_left, bisect_right

from msgspec import Struct

from groundscore_core.reading.anchors import Anchor, Anchors
from groundscore_core.reading.markers import find_markers
from groundscore_core.reading.references import ReferenceLine, References
from groundscore_core.reading.sources import SourceIndex
from groundscore_core.reading.statements import PlacedStatement
from groundscore_core.reading.view import Span
from groundscore_core.roles.classifier import SecondOpinions
from groundscore_schemas.reading import Reading, ReadingOptions

_SENTENCE_TO_CITE = "It is stated here "


class AnswerLayout(Struct):
    """An answer's reading, with the places of its statements, markers and reference lists.

    `markers` are those written in the answer, and none if its citations were given as spans.
    """

    answer: str
    view: str
    reading: Reading
    placed: list[PlacedStatement]
    above_asides: dict[int, tuple[Span, ...]]
    markers: Anchors
    references: References
    index: SourceIndex
    options: ReadingOptions
    opinions: SecondOpinions

    def is_marker_of(self, text: str, position: int) -> bool:
        """Whether this text, written in this answer, would be one marker that cites this source and no other."""
        _, markers = find_markers(f"{_SENTENCE_TO_CITE}{text}.", self.index, self.options.markers)
        targets = [target for marker in markers for target in self.references.complete(marker.targets)]
        return len(targets) == 1 and position in self.index.find(targets[0])

    def statements_in(self, start: int, end: int) -> range:
        """The positions of the statements that this stretch touches."""
        first = bisect_right(self.placed, start, key=lambda each: each.statement.end)
        return range(first, bisect_left(self.placed, end, key=lambda each: each.statement.start))

    def markers_in(self, start: int, end: int) -> list[Anchor]:
        return [self.markers.ordered[at] for at in self.markers.positions_in(start, end)]

    def names_in(self, listed: ReferenceLine) -> list[Anchor]:
        """The markers, URLs and names by which a line of a reference list points at sources."""
        loose = [Anchor(each.start, each.end, list(map(self.index.cite, each.targets))) for each in listed.unlabelled]
        return sorted([*self.markers_in(*listed.span), *loose], key=lambda anchor: anchor.start)

    def all_names(self) -> list[Span]:
        """Where each marker stands, and then each URL or name of a reference list."""
        unlabelled = [(each.start, each.end) for each in self.references.unlabelled]
        return [(each.start, each.end) for each in self.markers.ordered] + unlabelled

    def places_of_unknown(self) -> dict[str, Span]:
        """Where the answer first cites each name that is no source's."""
        listed = [anchor for line in self.references.lines for anchor in self.names_in(line)]
        return {
            citation.source_id: (anchor.start, anchor.end)
            for anchor in reversed([*self.markers.ordered, *listed])
            for citation in anchor.citations
            if not citation.sources
        }

"""An answer as it was read, with where each part of it stands. Repairing an answer needs more than its statements."""

from collections.abc import Iterator

from msgspec import Struct

from groundscore_core.reading.anchors import Anchors
from groundscore_core.reading.markers import find_markers
from groundscore_core.reading.references import References
from groundscore_core.reading.sources import SourceIndex
from groundscore_core.reading.statements import Placed
from groundscore_core.reading.view import Span
from groundscore_schemas.reading import MarkerStyle, Reading

_SENTENCE_TO_CITE = "It is stated here "


class Layout(Struct):
    answer: str
    view: str
    reading: Reading
    placed: list[Placed]
    anchors: Anchors
    references: References
    index: SourceIndex
    style: MarkerStyle

    def is_marker_of(self, text: str, position: int) -> bool:
        """Whether this text, written in this answer, would be one marker that cites this source and no other."""
        _, markers = find_markers(f"{_SENTENCE_TO_CITE}{text}.", self.index, self.style)
        targets = [target for marker in markers for target in self.references.complete(marker.targets)]
        return len(targets) == 1 and position in self.index.find(targets[0])

    def place_of_unknown(self, name: str) -> Span:
        """Where the answer first cites this name, which is that of no source."""
        for anchor in self.anchors.ordered:
            if any(citation.source_id == name and not citation.sources for citation in anchor.citations):
                return anchor.start, anchor.end
        start = self.answer.find(name)
        return (start, start + len(name)) if start >= 0 else (0, 0)

    def lines_of_unknown_references(self) -> Iterator[Span]:
        """The entries of reference lists that name no source."""
        unknown = [target.name for target in self.references.unlabelled if not self.index.find(target)]
        for line in self.references.lines:
            cited = self.anchors.citations_in(line.start, line.end)
            names_unknown = any(self.answer.find(name, line.start, line.end) >= 0 for name in unknown)
            if (cited or names_unknown) and not any(citation.sources for citation in cited):
                yield line.start, line.end

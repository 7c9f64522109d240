"""Where a statement's citations were written. Results don't record that, so the markers are found again."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from groundscore_core.reading.markers import find_markers
from groundscore_core.reading.sources import SourceIndex
from groundscore_schemas.errors import TooLarge
from groundscore_schemas.items import Item
from groundscore_schemas.reading import ReadingOptions
from groundscore_schemas.results import StatementResult

# In the reader's view: markers that stand together, with the space before them.
_MARKERS = re.compile(r" ?\x02+(?:[ ,，、;]{1,2}\x02+)*")


class MarkerPlace(NamedTuple):
    """Some markers of a statement, and the indexes of the citations that they make."""

    start: int
    end: int
    citations: list[int]


def marker_places(
    item: Item, view: str, statements: Sequence[StatementResult], options: ReadingOptions
) -> Iterator[MarkerPlace]:
    """Where the markers stand that were counted as citations.

    `view` is the answer with its code and reasoning hidden.
    """
    index = SourceIndex(item.sources, options.index_base)
    try:
        view, markers = find_markers(view, index, options.markers)
    except TooLarge:
        # An earlier release's reader may have let this answer in. Its markers then stay as they were written.
        return
    ends = [marker.end for marker in markers]
    for statement in statements:
        cited = {citation.source_id: at for at, citation in enumerate(statement.citations)}
        places = []
        for found in _MARKERS.finditer(view, statement.start, statement.end) if cited else ():
            inside = markers[bisect_right(ends, found.start()) : bisect_right(ends, found.end())]
            names = [index.cite(target).source_id for marker in inside for target in marker.targets]
            # Where an item gives its citations as spans, a marker counts only if a span says the same.
            if not item.citations or all(name in cited for name in names):
                places.append(MarkerPlace(*found.span(), [cited[name] for name in names if name in cited]))
        if places:
            # Those that came by a reference list, a table's header or a span join the last marker.
            places[-1].citations.extend(range(len(statement.citations)))
        yield from places

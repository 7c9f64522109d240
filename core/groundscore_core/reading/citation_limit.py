"""A limit on the citations that one answer may imply."""

from groundscore_schemas import limits
from groundscore_schemas.errors import TooLarge
from groundscore_schemas.messages import coded


class CitationLimit:
    """Limits the citations that an answer implies without writing them: by ranges, spans, lead-ins and the like.

    Without it, a few kilobytes could stand for millions of (statement, source) pairs.
    """

    def __init__(self) -> None:
        self._left = limits.ITEM_CITATIONS

    def spend(self, citations: int) -> None:
        self._left -= max(citations, 0)
        if self._left < 0:
            message = coded(
                "too_many_citations",
                "The answer's ranges, spans, lead-ins, table headers, shared names or paragraph scope imply over "
                "{limit:,} citations. Split it into several items.",
                limit=limits.ITEM_CITATIONS,
            )
            raise TooLarge(message)

from groundscore_schemas import limits
from groundscore_schemas.errors import TooLarge


class Allowance:
    """Limits the citations that an answer implies without writing them: by ranges, long spans and paragraph scope.

    Without it, a few kilobytes could stand for millions of (statement, source) pairs.
    """

    def __init__(self) -> None:
        self._left = limits.ITEM_CITATIONS

    def spend(self, citations: int) -> None:
        self._left -= max(citations, 0)
        if self._left < 0:
            raise TooLarge(
                f"The answer's ranges, spans, table headers or paragraph scope imply over {limits.ITEM_CITATIONS:,} "
                "citations. Split it into several items."
            )

from groundscore_schemas import limits


class Allowance:
    """Caps the citations that an answer implies without writing them: by ranges, long spans and paragraph scope.

    Without it, a few kilobytes could stand for millions of (statement, source) pairs.
    """

    def __init__(self) -> None:
        self._left = limits.ITEM_CITATIONS

    def spend(self, citations: int) -> bool:
        if citations > self._left:
            return False
        self._left -= max(citations, 0)
        return True

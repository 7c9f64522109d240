"""What an answer cites, for settling doubts about how to read its sources."""

import re
from functools import cached_property

from groundscore_core.reading.markers import find_markers
from groundscore_core.reading.not_prose import hide_code_and_reasoning
from groundscore_core.reading.sources import SourceIndex
from groundscore_schemas import limits

_BRACKETED = re.compile(r"[\[【]([^\[\]【】]{1,200})[\]】]")


class CitedNames:
    """The names that an answer cites.

    It takes an item's `answer` and `citations` before they are validated, and reads them only when asked.
    """

    def __init__(self, answer: object = "", spans: object = None) -> None:
        self._spans = spans[: limits.ITEM_CITATIONS] if isinstance(spans, list) else []
        self._answer = answer[: limits.ANSWER_CHARACTERS] if isinstance(answer, str) and not self._spans else ""

    @cached_property
    def names(self) -> set[str]:
        """The names that are cited, and the numbers as counted from 1."""
        _, markers = find_markers(hide_code_and_reasoning(self._answer)[0], SourceIndex([], None), "auto")
        targets = [target for marker in markers for target in marker.targets]
        names = {each.name if each.number is None else str(each.number + 1 - each.first) for each in targets}
        names.update(str(span.get("source_id")) for span in self._spans if isinstance(span, dict))
        return names.union(_BRACKETED.findall(self._answer))

    def mentions(self, name: str) -> bool:
        """Whether the answer holds this name in any form, such as in parentheses beside a page."""
        return name in self.names or name.casefold() in self._folded

    @cached_property
    def _folded(self) -> str:
        return self._answer.casefold()

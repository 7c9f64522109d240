"""The names by which a prompt and its reply speak of a case's texts and checks."""

import re
from collections.abc import Collection, Sequence
from string import ascii_uppercase

from groundscore_core.scoring.case import Text

_FILLER = re.compile(r"\b(?:sources?|texts?)\b|\s")


class CheckNames:
    def __init__(self, texts: Sequence[Text]) -> None:
        sources = [at for at, text in enumerate(texts) if text.kind == "source"]
        letters = {at: _letters(number) for number, at in enumerate(sources)}
        self.of_text = [letters.get(at, text.kind) for at, text in enumerate(texts)]
        self._sources = frozenset(sources)
        self._meanings = {name.lower(): frozenset([at]) for at, name in enumerate(self.of_text)}
        self._meanings["all"] = self._sources

    def of_check(self, texts: Collection[int]) -> str:
        if len(texts) > 1 and self._sources == set(texts):
            return "all"
        return "+".join([self.of_text[text] for text in texts])

    def texts_named(self, name: str) -> frozenset[int]:
        """The texts that a reply means, in any order and however it spells them: `b + a`, `Source A`, `all`."""
        try:
            return frozenset[int]().union(*[self._meanings[each] for each in _FILLER.sub("", name.lower()).split("+")])
        except KeyError:
            raise ValueError("The reply names a text that was not shown") from None


def _letters(number: int) -> str:
    """A source's name: A to Z, then AA. Letters cannot be mistaken for the numbers of sentences or statements."""
    rest, last = divmod(number, len(ascii_uppercase))
    return (_letters(rest - 1) if rest else "") + ascii_uppercase[last]

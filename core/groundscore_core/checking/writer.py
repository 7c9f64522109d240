"""Writing a marker for a source, in the style that an answer uses."""

import re
from collections.abc import Iterator

from groundscore_core.reading.layout import AnswerLayout

# From a marker's first number to its last, if no name follows: the "2, 3" of "[doc2, 3]".
_NUMBERS = re.compile(r"(\D*)\d(?:.*\d)?(\W*|</\w+>)")
_NAME = re.compile(r"([\[(（【](?:\D{1,12}?[:：] ?)?).*[^\W\d].*([\])）】])")
_ASSISTANTS = re.compile(r"(.\d+:)\d+†.*(.)")
_YEAR = re.compile(r",? ((?:19|20)\d\d)\b")
_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_RAISED = str.maketrans("0123456789", _DIGITS)


class MarkerWriter:
    """Writes markers, and keeps only a spelling that the reader resolves to the right source."""

    def __init__(self, layout: AnswerLayout) -> None:
        self._layout = layout
        self._known: dict[tuple[str, int], str] = {}
        examples = layout.all_names()
        self.has_example = bool(examples)
        self._first = layout.answer[slice(*examples[0])] if examples else ""

    def markers(self, sources: list[int], example: str | None = None) -> str:
        """Markers like the example, or like the answer's first. A source that no marker can name is left out."""
        return "".join(dict.fromkeys(self._marker(example or self._first, position) for position in sources))

    def _marker(self, example: str, position: int) -> str:
        if (example, position) not in self._known:
            ways = (way for way in self._ways(example, position) if self._layout.is_marker_of(way, position))
            self._known[example, position] = next(ways, "")
        return self._known[example, position]

    def _ways(self, example: str, position: int) -> Iterator[str]:
        """Ways that might name the source, the most like the example first. None keeps another source's name."""
        source = self._layout.index.sources[position]
        numbers = [*re.findall(r"\d+", source.id)[:1], str(position + 1), str(position)]
        names = list(filter(None, [None if source.numbered else source.id, source.title]))
        if "://" in example:
            if source.url:
                yield f"[{position + 1}]({source.url})" if "](" in example else source.url
        elif around := _ASSISTANTS.fullmatch(example):
            yield f"{around[1]}{position}†{source.title or 'source'}{around[2]}"
        elif not example.strip(_DIGITS + ",⁻"):
            yield from (number.translate(_RAISED) for number in numbers if example)
        else:
            if around := _NUMBERS.fullmatch(example):
                yield from (around[1] + number + around[2] for number in numbers)
            if around := _NAME.fullmatch(example):
                if _YEAR.search(example):
                    yield from (around[1] + _YEAR.sub(r", \1", name) + around[2] for name in names)
                yield from (around[1] + name + around[2] for name in names)
            elif example[0].isalpha():
                yield from (f"[{name}]" for name in names)
        yield from (f"[{name}]" for name in (source.id, position + 1, position, *names))

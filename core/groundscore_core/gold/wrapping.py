"""About how a spreadsheet will wrap text in a column, so that rows can be made tall enough to show all of it."""

import re
from collections.abc import Iterator
from itertools import islice

_SENTENCE_END = re.compile(r"[.!?] |[。！？；\n]")


def lines_in(text: str, width: int) -> int:
    return sum(1 for _ in _line_ends(text, width))


def screenfuls(text: str, width: int, lines: int) -> Iterator[str]:
    """Pieces of at most so many lines, which join to the text again. A piece ends with a sentence if it can."""
    start = 0
    while start < len(text):
        ahead = text[start : start + width * lines + 1]
        end = max(islice(_line_ends(ahead, width), lines))
        if end < len(ahead):
            end = max((stop.end() for stop in _SENTENCE_END.finditer(ahead, end // 2, end)), default=end)
        yield ahead[:end]
        start += end


def _line_ends(text: str, width: int) -> Iterator[int]:
    start = 0
    while start < len(text):
        line = text[start : start + width]
        # A Chinese character is a little over two columns wide, and takes three bytes.
        columns = len(line) + 0.6 * (len(line.encode(errors="replace")) - len(line))
        if columns > width:
            line = line[: max(1, int(len(line) * width / columns))]
        if "\n" in line:
            start += line.index("\n") + 1
        elif start + len(line) < len(text) and (space := line.rfind(" ")) > len(line) // 2:
            start += space + 1
        else:
            start += len(line)
        yield start

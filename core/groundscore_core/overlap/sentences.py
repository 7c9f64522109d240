"""A source's sentences, as the judges quote them in evidence."""

import re
from collections.abc import Iterator

import sentencex

_LONGEST = 400
_LONGEST_CHINESE = 120
# A line that goes on in lower case was only wrapped. The splitter is quadratic, so it never gets much at once.
_LINE = re.compile(r"\S(?:[^\n。！？]{1,1000}|\n(?=[a-z])){0,30}(?:[。！？]{1,9}[”’」）]?)?")
_ASCII_LINE = re.compile(r"\S(?:.{1,1000}|\n(?=[a-z])){0,30}")  # The same, and several times as fast.
_INNER_STOP = re.compile(r"[.!?]\W{0,9}\w")
_CUT = re.compile(r".*[;；]|.*[,，]|.*\s", re.DOTALL)
# sentencex takes such a space for one byte where it follows an initial, and panics.
_WIDE_SPACE_AND_STOP = re.compile(r"[^\S\x00-\x7f]\.")


def sentence_spans(body: str) -> Iterator[tuple[int, int]]:
    """Sentences and lines, with the overlong ones cut up, so that any of them fits a model's window."""
    for line in (_ASCII_LINE if body.isascii() else _LINE).finditer(body):
        end = line.start()
        for text in _split(line[0]):
            start, end = end, end + len(text)
            first, last = end - len(text.lstrip()), start + len(text.rstrip())
            is_chinese = not text.isascii() and len(text.encode()) >= 2 * len(text)
            longest = _LONGEST_CHINESE if is_chinese else _LONGEST
            while last - first > longest:
                cut = _CUT.match(body, first + longest // 2, first + longest)
                piece_end = cut.end() if cut else first + longest
                yield first, piece_end
                first = piece_end
            if first < last:
                yield first, last


def _split(line: str) -> list[str]:
    """A line's sentences, which together are as long as the line."""
    if not _INNER_STOP.search(line):
        return [line]
    pieces: list[str] = sentencex.segment("en", line if line.isascii() else _WIDE_SPACE_AND_STOP.sub(" .", line))
    return pieces

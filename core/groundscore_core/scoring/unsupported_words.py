"""Finds the words that a judge marked as unsupported in the answer as it was posted."""

import re
from difflib import SequenceMatcher

from groundscore_core.scoring.case import CONTEXT_JOINT
from groundscore_schemas.reading import Statement
from groundscore_schemas.results import UnsupportedWords

_TOKEN = re.compile(r"[^\W_\u3400-\u9fff]+|\S")
_MOST_TOKENS = 400  # Matching takes quadratic time, and a longer statement is no sentence.
_LOOK_BACK = 5_000


def locate_words(answer: str, statement: Statement, marked: list[tuple[int, int]]) -> list[UnsupportedWords]:
    """Find a statement's marked words in the answer.

    `marked` are offsets into the statement's context and claim, joined as a judge reads them.
    """
    if not marked:
        return []
    read = CONTEXT_JOINT.join((*statement.context, statement.claim))
    places = _places(answer, statement, len(read) - len(statement.claim))
    found = []
    for start, end in marked:
        inside = [place for (first, last), place in places.items() if first < end and last > start]
        if inside:
            found.append((inside[0][0], inside[-1][1]))
        elif (words := read[start:end].strip()) and (at := _last_before(answer, words, statement.start)) >= 0:
            found.append((at, at + len(words)))
    return [UnsupportedWords(answer[start:end], start, end) for start, end in sorted(set(found))]


def _places(answer: str, statement: Statement, offset: int) -> dict[tuple[int, int], tuple[int, int]]:
    """Map the span of each of the claim's tokens to its span in the answer, which also has markers and markup."""
    claim = list(_TOKEN.finditer(statement.claim))[:_MOST_TOKENS]
    written = list(_TOKEN.finditer(answer, statement.start, statement.end))[: 2 * _MOST_TOKENS]
    matcher = SequenceMatcher(None, [token[0] for token in claim], [token[0] for token in written], autojunk=False)
    return {
        (offset + claim[a + step].start(), offset + claim[a + step].end()): written[b + step].span()
        for a, b, size in matcher.get_matching_blocks()
        for step in range(size)
    }


def _last_before(answer: str, words: str, end: int) -> int:
    """The last offset before `end` at which the words stand, other than inside a longer word, or -1."""
    whole = re.compile(rf"(?<![0-9A-Za-z]){re.escape(words)}(?![0-9A-Za-z])")
    return max((found.start() for found in whole.finditer(answer, max(0, end - _LOOK_BACK), end)), default=-1)

"""Finding in a claim the words that a judge's reply quotes from it."""

import re
from collections.abc import Sequence

from groundscore_core.scoring.case import Claim

_MOST_QUOTES = 20
_LONGEST_QUOTE = 1_000
_PIECE = re.compile(r"[<\[]|[^\s<\[]+")
# "5" is no part of "15" or "2.5". Chinese has no spaces, so a quote of it may start or end anywhere.
_WORD_START = r"(?!(?<=[A-Za-z])[A-Za-z]|(?<=\d)\d|(?<=\d[.,])\d)"
_WORD_END = r"(?!(?<=[A-Za-z])[A-Za-z]|(?<=\d)[.,]?\d)"


def find_words(claim: Claim, quoted: Sequence[str]) -> list[tuple[int, int]]:
    """Where the quoted words stand in the claim's `in_context`.

    The statement is searched before its context, and what is in neither is dropped.
    """
    read = claim.in_context
    found: set[tuple[int, int]] = set()
    for words in quoted[:_MOST_QUOTES]:
        if words.strip() and len(words) <= _LONGEST_QUOTE:
            # The prompt changes the spaces in a text, so they need not match.
            written = r"\s*".join(map(re.escape, _PIECE.findall(words)))
            pattern = re.compile(_WORD_START + written + _WORD_END, re.IGNORECASE)
            if match := pattern.search(read, len(read) - len(claim.text)) or pattern.search(read):
                found.add(match.span())
    return sorted(found)

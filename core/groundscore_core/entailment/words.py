"""From the model's reading of each token to the words that a person is shown as unsupported."""

import re

from groundscore_core.entailment.inference import Token
from groundscore_core.entailment.prompts import ClaimPart

_WORD = re.compile(r"[$€£¥]?(?:[^\W_\u3400-\u9fff]|(?<=\w)['’.,:-](?=[0-9A-Za-z]))+%?|[\u3400-\u9fff✅❌]")
# In log-odds. Tokens that the model doubts nearly as much as the worst one are marked with it.
_NEARLY_AS_BAD = 2.0
_LONGEST_GAP = 3


def unsupported_words(part: ClaimPart, tokens: list[Token]) -> list[tuple[int, int]]:
    """Where the unsupported words stand in the part's text.

    There are none if what is wrong is that something was left out.
    """
    least = min(0.0, max((token.unsupported for token in tokens), default=0) - _NEARLY_AS_BAD)
    doubted = [token for token in tokens if token.unsupported >= least]
    spans: list[tuple[int, int]] = []
    for word in _WORD.finditer(part.text):
        if any(token.start < word.end() and token.end > word.start() for token in doubted):
            gap = part.text[spans[-1][1] : word.start()] if spans else ""
            runs_on = (
                bool(spans) and len(gap) <= _LONGEST_GAP and not any(sign.isalnum() or sign == ">" for sign in gap)
            )
            spans.append((spans.pop()[0] if runs_on else word.start(), word.end()))
    return spans

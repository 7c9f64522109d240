"""Where each word of a statement is found, letter for letter. The model is told this beside the word itself.

Left to find matches by itself, it overlooks how much of a long statement is missing, and knows nothing of the parts of
the sources that it is not shown.
"""

import re
from collections.abc import Iterator
from enum import IntEnum
from itertools import chain, pairwise
from math import log1p

import numpy as np
from numpy.typing import NDArray

from groundscore_core.entailment.inference import EntailmentPrompt
from groundscore_core.overlap.numbers import is_number, spelled_numbers
from groundscore_core.overlap.sentences import sentence_spans
from groundscore_core.overlap.terms import HAN_NOT, NOT, terms_of

Span = tuple[int, int]

_WORD = re.compile(r"(?P<han>[\u3040-\u30ff\u3400-\u9fff])|(?:[^\W_\u3040-\u9fff]|(?<=\w)['’.,-](?=[0-9A-Za-z]))+")


class Feature(IntEnum):
    """The columns of a token's features. A word has the first of the four places that holds it, or else NOWHERE."""

    OF_QUESTION = 0
    OF_STATEMENT = 1
    IN_BEST_SENTENCE = 2
    IN_PASSAGE = 3
    IN_SOURCES = 4
    IN_QUESTION = 5
    NOWHERE = 6
    IN_ORDER = 7
    MISSING_NUMBER = 8
    # These describe the whole statement, and are the same for each of its tokens.
    SHARE_MISSING = 9
    SHARE_OUT_OF_ORDER = 10
    COUNT_MISSING = 11


class WordMatcher:
    """Looks up statements' words in one prompt's passage, sources and question."""

    def __init__(self, prompt: EntailmentPrompt) -> None:
        sentences = [terms_of(prompt.passage[start:end]) for start, end in sentence_spans(prompt.passage)]
        self._sentences = list(map(set, sentences))
        self._pairs = {pair for terms in sentences for pair in pairwise(terms)}
        self.in_passage = set[str]().union(*sentences)
        self._in_sources = set(prompt.source_terms)
        self._in_question = set(terms_of(prompt.question)).difference(prompt.assistants_numbers)
        self.askers_numbers = set(filter(is_number, self._in_question))

    def features(self, statement: str, tokens: list[Span]) -> NDArray[np.float32]:
        """A row for each of the statement's tokens, given by their offsets, and one for the separator after it."""
        terms = terms_of(statement)
        own, pairs = set(terms), set(pairwise(terms))
        places = {
            Feature.IN_BEST_SENTENCE: max(self._sentences, key=lambda held: len(held & own), default=set()),
            Feature.IN_PASSAGE: self.in_passage,
            Feature.IN_SOURCES: self._in_sources,
            Feature.IN_QUESTION: self._in_question,
        }
        in_order = {term for pair in pairs & self._pairs for term in pair}
        by_character = np.zeros((len(statement) + 1, len(Feature)), np.float32)
        for (start, end), word in words_of(statement):
            place = next((place for place, held in places.items() if not word.isdisjoint(held)), Feature.NOWHERE)
            by_character[start:end, place] = 1
            by_character[start:end, Feature.IN_ORDER] = not word.isdisjoint(in_order)
            by_character[start:end, Feature.MISSING_NUMBER] = place is Feature.NOWHERE and any(map(is_number, word))

        rows = by_character[[*(max(start, end - 1) for start, end in tokens), len(statement)]]
        missing = len(own - self.in_passage - self._in_sources)
        rows[:, Feature.OF_STATEMENT] = 1
        # Centred on what is usual, so that training tells their effect from that of being a statement.
        rows[:, Feature.SHARE_MISSING] = 2 * (missing / max(len(own), 1) - 0.4)
        rows[:, Feature.SHARE_OUT_OF_ORDER] = 2 * (len(pairs - self._pairs) / max(len(pairs), 1) - 0.7)
        rows[:, Feature.COUNT_MISSING] = log1p(missing) - 1.3
        return rows


def words_of(statement: str) -> Iterator[tuple[Span, set[str]]]:
    """Each word that has terms, with them. Those of a Chinese character are the pairs that it is part of."""
    terms, rest = set(terms_of(statement)), list(statement)
    negations = ((match.span(), NOT) for match in HAN_NOT.finditer(statement))
    for (start, end), reading in chain(spelled_numbers(statement), negations):
        rest[start:end] = " " * (end - start)
        yield (start, end), set(terms_of(reading)[:1])
    for word in _WORD.finditer("".join(rest)):
        start, end = word.span()
        if word["han"]:
            found = terms.intersection([statement[max(start - 1, 0) : end], statement[start : end + 1], word[0]])
        else:
            found = set(terms_of(word[0]))
        if found:
            yield (start, end), found

"""A prompt as the trained models' input: the passage, the question and each statement, with a separator after each."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from groundscore_core.entailment.inference import EntailmentPrompt
from groundscore_core.entailment.matches import Feature, Span, WordMatcher, words_of

_MOST_PASSAGE_TOKENS = 440


class EncodedText(NamedTuple):
    """Where the question or one statement stands in the input.

    `positions` are those of its tokens and then its separator, which stands for words that it should have had.
    """

    text: str
    positions: range
    offsets: list[Span]


class Encoded(NamedTuple):
    """The input of one pass of a model.

    `features` has a row for each token. Where `hidden[a, b]` is set, token a may not attend to token b.
    """

    ids: list[int]
    features: NDArray[np.float32]
    hidden: NDArray[np.bool_]
    statements: list[EncodedText]


def encode_prompt(tokenizer: Tokenizer, prompt: EntailmentPrompt) -> Encoded:
    opening, separator = tokenizer.encode("").ids
    ids = [opening, *tokenizer.encode(prompt.passage, add_special_tokens=False).ids[:_MOST_PASSAGE_TOKENS], separator]
    texts = []
    for text in (prompt.question, *prompt.statements):
        tokens = tokenizer.encode(text, add_special_tokens=False)
        texts.append(EncodedText(text, range(len(ids), len(ids) + len(tokens) + 1), tokens.offsets))
        ids += [*tokens.ids, separator]
    question, *statements = texts
    matcher, features = WordMatcher(prompt), np.zeros((len(ids), len(Feature)), np.float32)
    features[question.positions, Feature.OF_QUESTION] = 1
    for statement in statements:
        features[statement.positions] = matcher.features(statement.text, statement.offsets)
    return Encoded(ids, features, _repetitions(texts, matcher, len(ids)), statements)


def _repetitions(texts: list[EncodedText], matcher: WordMatcher, length: int) -> NDArray[np.bool_]:
    """Hide from each text the other texts' copies of its words, where the passage lacks them.

    The model takes a word that it sees twice for proved, even if the other one is in the question or in another
    statement. The asker's own figures stay in view.
    """
    unproved = [
        [(span, terms) for span, terms in words_of(each.text) if terms.isdisjoint(matcher.in_passage)] for each in texts
    ]
    unproved[0] = [(span, terms) for span, terms in unproved[0] if terms.isdisjoint(matcher.askers_numbers)]
    terms_by_text = [set[str]().union(*(terms for _, terms in words)) for words in unproved]
    hidden = np.zeros((length, length), np.bool_)
    for holder, words in zip(texts, unproved, strict=True):
        for (start, end), terms in words:
            readers = (
                each for each, own in zip(texts, terms_by_text, strict=True) if each is not holder and own & terms
            )
            for reader in readers:
                tokens = [at for at, (first, last) in enumerate(holder.offsets) if first < end and last > start]
                hidden[np.ix_(reader.positions, [holder.positions[at] for at in tokens])] = True
    return hidden

"""A prompt as the trained models' tokens: the passage, the question and each statement, with a separator after each."""

from typing import NamedTuple

from tokenizers import Tokenizer

from groundscore_core.entailment.inference import Prompt

_MOST_PASSAGE_TOKENS = 440


class EncodedStatement(NamedTuple):
    """`positions` are those of its tokens and then its separator, which stands for words that it should have had."""

    positions: range
    offsets: list[tuple[int, int]]


class Encoded(NamedTuple):
    ids: list[int]
    statements: list[EncodedStatement]


def encode_prompt(tokenizer: Tokenizer, prompt: Prompt) -> Encoded:
    opening, separator = tokenizer.encode("").ids
    passage, question = (tokenizer.encode(text, add_special_tokens=False).ids for text in prompt[:2])
    ids = [opening, *passage[:_MOST_PASSAGE_TOKENS], separator, *question, separator]
    statements = []
    for text in prompt.statements:
        tokens = tokenizer.encode(text, add_special_tokens=False)
        statements.append(EncodedStatement(range(len(ids), len(ids) + len(tokens) + 1), tokens.offsets))
        ids += [*tokens.ids, separator]
    return Encoded(ids, statements)

"""A sentence as the tokens that the role classifier reads. Training uses the same ones."""

import re
from collections.abc import Mapping

GAP, UNKNOWN, START, END = range(4)
SPECIAL_TOKENS = ("<gap>", "<unknown>", "<start>", "<end>")
TITLE_SIGN = "# "

_TOKEN = re.compile(r"[\u3400-\u9fff]|\d+|[^\W\d_\u3400-\u9fff]+(?:'[a-z]+)?|\S")


def tokens_of(sentence: str) -> list[str]:
    """Words in lower case, Chinese characters and signs."""
    return _TOKEN.findall(sentence.lower().replace("’", "'"))


def encode(sentence: str, vocabulary: Mapping[str, int]) -> list[int]:
    """A sentence's token ids. Every number is read as the same one."""
    number = vocabulary["0"]
    ids = [vocabulary.get(token) or (number if token.isdigit() else UNKNOWN) for token in tokens_of(sentence)]
    return [START, *ids, END]

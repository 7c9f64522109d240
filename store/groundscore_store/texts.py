import os
from typing import NamedTuple

from groundscore_core.leaves import text_digest


class SealedText(NamedTuple):
    """`salt` and `body` go in an erasable row, and `digest` in the record that lasts."""

    salt: bytes
    body: bytes
    digest: bytes


def seal_text(body: bytes) -> SealedText:
    salt = os.urandom(16)
    return SealedText(salt, body, text_digest(salt, body))

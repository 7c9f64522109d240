"""Salting and hashing users' text, so that a record can be bound to it and outlive its erasure."""

import os
from typing import NamedTuple

from groundscore_core.leaves import text_digest


class SealedText(NamedTuple):
    """A text with its salt and digest.

    `salt` and `body` go in an erasable row, and `digest` in the record that lasts.
    """

    salt: bytes
    body: bytes
    digest: bytes


def seal_text(body: bytes) -> SealedText:
    salt = os.urandom(16)
    return SealedText(salt, body, text_digest(salt, body))

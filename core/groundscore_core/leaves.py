"""The bytes by which a run's items and results enter the audit log. Stored proofs depend on them: never change them."""

import hmac
import struct

from groundscore_core.audit.merkle import leaf_hash


def text_digest(salt: bytes, text: bytes) -> bytes:
    """The HMAC that binds a record to its text. Once the salt is erased, it says nothing about the text."""
    return hmac.digest(salt, text, "sha256")


def item_leaf(position: int, item_id: bytes, tags: bytes, digest: bytes) -> bytes:
    return leaf_hash(b"item" + struct.pack(">QI", position, len(item_id)) + digest + item_id + tags)


def result_leaf(position: int, round_: int, labels: bytes, digest: bytes) -> bytes:
    return leaf_hash(b"result" + struct.pack(">QI", position, round_) + digest + labels)

"""The Merkle tree of RFC 9162, section 2.1, over SHA-256."""

from collections.abc import Iterable
from hashlib import sha256
from typing import NamedTuple

HASH_SIZE = 32
EMPTY_ROOT = sha256().digest()


class Node(NamedTuple):
    """The complete subtree over the 2**level leaves that start at position * 2**level."""

    level: int
    position: int


def leaf_hash(data: bytes) -> bytes:
    return sha256(b"\x00" + data).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\x01" + left + right).digest()


def subtrees(start: int, end: int) -> list[Node]:
    """The complete subtrees, left to right, that cover a whole tree or one branch of it."""
    nodes = []
    while start < end:
        level = (end - start).bit_length() - 1
        nodes.append(Node(level, start >> level))
        start += 1 << level
    return nodes


def fold(hashes: list[bytes]) -> bytes:
    """The root over the hashes of `subtrees`."""
    if not hashes:
        return EMPTY_ROOT
    root = hashes[-1]
    for left in reversed(hashes[:-1]):
        root = node_hash(left, root)
    return root


class RootBuilder:
    """Takes leaf hashes one at a time and keeps only the tree's right edge.

    To go on from a stored tree, pass its size and the hashes of `subtrees(0, size)`.
    """

    def __init__(self, size: int = 0, edge: Iterable[bytes] = ()) -> None:
        self.size = size
        self._edge = list(edge)

    def add(self, leaf: bytes) -> list[bytes]:
        """Append a leaf. Returns the hashes of the subtrees that it completes, by level from 0."""
        completed = [leaf]
        carry = self.size
        while carry & 1:
            completed.append(node_hash(self._edge.pop(), completed[-1]))
            carry >>= 1
        self._edge.append(completed[-1])
        self.size += 1
        return completed

    def root(self) -> bytes:
        return fold(self._edge)


def root_of(leaves: Iterable[bytes]) -> bytes:
    builder = RootBuilder()
    for leaf in leaves:
        builder.add(leaf)
    return builder.root()

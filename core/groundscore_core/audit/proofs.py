"""Inclusion and consistency proofs, as in RFC 9162, sections 2.1.3 and 2.1.4.

A proof is first worked out as the branches of the tree whose roots it lists, so that a store fetches only those.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from groundscore_core.audit.merkle import HASH_SIZE, Node, fold, node_hash, subtrees


class BadProof(Exception):
    pass


class Branch(NamedTuple):
    """The leaves from start up to, but without, end."""

    start: int
    end: int

    def nodes(self) -> list[Node]:
        return subtrees(self.start, self.end)

    def root(self, hashes: Mapping[Node, bytes]) -> bytes:
        return fold([hashes[node] for node in self.nodes()])

    def halves(self) -> tuple["Branch", "Branch"]:
        """The two branches under this one. The left has the largest power of two that is less than its size."""
        middle = self.start + (1 << ((self.end - self.start - 1).bit_length() - 1))
        return Branch(self.start, middle), Branch(middle, self.end)


def inclusion_path(index: int, size: int) -> list[Branch]:
    path, branch = [], Branch(0, size)
    while branch.end - branch.start > 1:
        left, right = branch.halves()
        branch, sibling = (left, right) if index < left.end else (right, left)
        path.append(sibling)
    return path[::-1]


def consistency_path(old_size: int, size: int) -> list[Branch]:
    path, branch = [], Branch(0, size)
    while branch.end != old_size:
        left, right = branch.halves()
        branch, sibling = (left, right) if old_size <= left.end else (right, left)
        path.append(sibling)
    # A branch that starts at 0 is the old tree itself, whose root the verifier has.
    if branch.start:
        path.append(branch)
    return path[::-1]


def verify_inclusion(leaf: bytes, index: int, size: int, proof: Sequence[bytes], root: bytes) -> None:
    if not 0 <= index < size:
        raise BadProof(f"a log of {size} entries has no entry {index}")
    path = inclusion_path(index, size)
    _check_shape([leaf, *proof], len(path) + 1)
    for branch, sibling in zip(path, proof, strict=True):
        leaf = node_hash(sibling, leaf) if branch.end <= index else node_hash(leaf, sibling)
    if leaf != root:
        raise BadProof("the proof leads to another root")


def verify_consistency(old_size: int, old_root: bytes, size: int, root: bytes, proof: Sequence[bytes]) -> None:
    if not 0 < old_size <= size:
        raise BadProof(f"a log of {size} entries does not extend one of {old_size}")
    path = consistency_path(old_size, size)
    _check_shape(proof, len(path))
    steps = list(zip(path, proof, strict=True))
    old = new = steps.pop(0)[1] if path and path[0].end == old_size else old_root
    for branch, sibling in steps:
        if branch.end <= old_size:
            old, new = node_hash(sibling, old), node_hash(sibling, new)
        else:
            new = node_hash(new, sibling)
    if (old, new) != (old_root, root):
        raise BadProof("the proof leads to another root")


def _check_shape(hashes: Sequence[bytes], count: int) -> None:
    if len(hashes) != count:
        raise BadProof("the proof has the wrong length")
    if any(len(value) != HASH_SIZE for value in hashes):
        raise BadProof("the proof holds something that is not a SHA-256 hash")

from hashlib import sha256

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundscore_core.audit.merkle import Node, RootBuilder, leaf_hash, root_of, subtrees
from groundscore_core.audit.proofs import (
    BadProof,
    consistency_path,
    inclusion_path,
    verify_consistency,
    verify_inclusion,
)

LEAVES = [leaf_hash(str(number).encode()) for number in range(300)]
OTHER = leaf_hash(b"other")
seeded = settings(derandomize=True, max_examples=60, deadline=None)
position_and_size = st.integers(1, len(LEAVES)).flatmap(lambda size: st.tuples(st.integers(0, size - 1), st.just(size)))


def split(leaves):
    k = 1
    while 2 * k < len(leaves):
        k *= 2
    return k


def mth(leaves):
    """The RFC's recursive definitions, here and below, are the oracle."""
    if len(leaves) == 1:
        return leaves[0]
    return sha256(b"\x01" + mth(leaves[: split(leaves)]) + mth(leaves[split(leaves) :])).digest()


def path(m, leaves):
    k = split(leaves)
    if len(leaves) == 1:
        return []
    return [*path(m, leaves[:k]), mth(leaves[k:])] if m < k else [*path(m - k, leaves[k:]), mth(leaves[:k])]


def subproof(m, leaves, whole):
    k = split(leaves)
    if m == len(leaves):
        return [] if whole else [mth(leaves)]
    if m <= k:
        return [*subproof(m, leaves[:k], whole), mth(leaves[k:])]
    return [*subproof(m - k, leaves[k:], False), mth(leaves[:k])]


def all_nodes():
    builder = RootBuilder()
    return {
        Node(level, index >> level): value
        for index, leaf in enumerate(LEAVES)
        for level, value in enumerate(builder.add(leaf))
    }


NODES = all_nodes()


def spoiled(proof):
    yield [*proof, OTHER]
    for at in range(len(proof)):
        yield proof[:at] + proof[at + 1 :]
        yield [*proof[:at], OTHER, *proof[at + 1 :]]


def test_the_empty_tree_hashes_nothing():
    assert root_of([]) == sha256(b"").digest()


@seeded
@given(position_and_size)
def test_a_tree_resumed_from_its_edge_has_the_defined_root(case):
    stored, size = case
    builder = RootBuilder(stored, [NODES[node] for node in subtrees(0, stored)])
    for leaf in LEAVES[stored:size]:
        builder.add(leaf)
    assert builder.root() == mth(LEAVES[:size])


@seeded
@given(position_and_size)
def test_only_the_defined_inclusion_proof_verifies(case):
    index, size = case
    root = mth(LEAVES[:size])
    proof = [branch.root(NODES) for branch in inclusion_path(index, size)]
    assert proof == path(index, LEAVES[:size])
    verify_inclusion(LEAVES[index], index, size, proof, root)
    wrong = [(LEAVES[index], index, size, bad, root) for bad in spoiled(proof)]
    wrong += [(OTHER, index, size, proof, root), (LEAVES[index], index + 1, size, proof, root)]
    for arguments in wrong:
        with pytest.raises(BadProof):
            verify_inclusion(*arguments)


@seeded
@given(position_and_size)
def test_only_the_defined_consistency_proof_verifies(case):
    old_size, size = case[0] + 1, case[1]
    old_root, root = mth(LEAVES[:old_size]), mth(LEAVES[:size])
    proof = [branch.root(NODES) for branch in consistency_path(old_size, size)]
    assert proof == subproof(old_size, LEAVES[:size], True)
    verify_consistency(old_size, old_root, size, root, proof)
    wrong = [(old_size, old_root, size, root, bad) for bad in spoiled(proof)]
    wrong += [(old_size, OTHER, size, root, proof), (old_size, old_root, size, OTHER, proof)]
    for arguments in wrong:
        with pytest.raises(BadProof):
            verify_consistency(*arguments)

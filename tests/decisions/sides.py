import numpy as np

from benchmarks.statistics.gate_simulation import side


def scored(name, good, of=4, *, questions=None, ids=None, tags=None, **counts):
    """A run whose every metric of support is `good` out of `of`, item by item."""
    good, of = np.broadcast_arrays(np.array(good, dtype=float), of)
    totals = ("statements", "faithfulness_checked", "recall_checked", "citations", "precision_checked")
    fields = dict.fromkeys(("faithful", "recalled", "counting_citations"), good) | dict.fromkeys(totals, of)
    return side(name, fields | counts, questions, ids, tags)


def mixed(size, seed=0):
    return np.random.default_rng(seed).integers(1, 5, size)

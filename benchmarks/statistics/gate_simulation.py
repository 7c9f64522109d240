"""How often the gate is wrong, on simulated systems whose truth is known.

    python -m benchmarks.statistics.gate_simulation [paired|afresh] [--repetitions N] [--sizes N...]

Statements are supported at a true rate of 0.75, correlated 0.3 within a question. The judge has sensitivity 0.85 and
specificity 0.75, so a true drop of 5 points reads as 3.

In the table `afresh`, every run answers the same questions afresh. In `paired`, a run changes some of the baseline's
answers and keeps the rest, which the judge then labels as before.
"""

import argparse
from collections import Counter
from functools import partial
from itertools import product

import numpy as np

from groundscore_core.decisions.gate import decide
from groundscore_core.decisions.policies import DEFAULT_POLICY
from groundscore_core.decisions.sides import ComparedTallies
from groundscore_core.scoring.metrics import Tallies
from groundscore_core.scoring.tally import Tally
from groundscore_schemas.comparisons import ComparedRun
from groundscore_schemas.gates import Policy, Rule
from groundscore_schemas.trust import Trust

RATE, CORRELATION, SENSITIVITY, SPECIFICITY = 0.75, 0.3, 0.85, 0.75
ONE_METRIC = Policy([Rule("faithfulness", margin=0.02)], default_rules=False)
SCENARIOS = {
    "default gate, steady": (DEFAULT_POLICY.policy, False),
    "default gate, varied": (DEFAULT_POLICY.policy, True),
    "one metric, steady": (ONE_METRIC, False),
}
# What a mistake does to an answer's counts.
MISTAKES = {
    "unfaithful": {"faithful": -1},
    "wrong source": {"counting_citations": -1, "recalled": -1},
    "no such source": {"counting_citations": -1, "recalled": -1, "unknown_citations": 1},
    "uncited": {"counting_citations": -1, "recalled": -1, "citations": -1, "precision_checked": -1},
}


def side(name, counts, questions=None, ids=None, tags=None):
    """A run with these Tally fields, each an array with an entry an item."""
    size = len(next(iter(counts.values())))
    table = np.zeros((size, len(Tally.__struct_fields__)))
    for field, values in ({"scored": 1} | counts).items():
        table[:, Tally.__struct_fields__.index(field)] = values
    tallies = Tallies(size)
    for row in range(size):
        tallies.add(ids[row] if ids else str(row), tags[row] if tags else {}, table[row])
    trust = Trust("validated", "passed", "Simulated.")
    run = ComparedRun(name, name, None, None, "judge", "judge", size, tallies.total("scored") == size, trust)
    return ComparedTallies(run, tallies, questions or [b"%d" % row for row in range(size)])


def answers(rng, ease, drop, varied):
    """Steady answers have 4 statements with a citation each, and only faithfulness is judged apart from the rest.

    Varied ones have 1 to 12 statements, some refusals and some bad citations, and each metric has errors of its own.
    Only faithfulness drops, which is the hardest case for the gate to see.
    """
    size = len(ease)
    refusals = rng.random(size) < 0.03 * varied
    statements = np.minimum(1 + rng.poisson(3, size), 12) * ~refusals if varied else np.full(size, 4)
    unknown = rng.binomial(statements, 0.02 * varied)
    unchecked = rng.binomial(statements - unknown, 0.05 * varied)

    def judged(pairs, rate):
        return rng.binomial(pairs, rate * SENSITIVITY + (1 - rate) * (1 - SPECIFICITY))

    recalled = judged(statements - unknown - unchecked, ease)
    return {
        "refusals": refusals,
        "statements": statements,
        "faithful": judged(statements, ease * (1 - drop / RATE)),
        "faithfulness_checked": statements,
        "recalled": recalled,
        "recall_checked": statements - unchecked,
        "citations": statements,
        "counting_citations": judged(statements - unknown - unchecked, ease) if varied else recalled,
        "precision_checked": statements - unchecked,
        "unknown_citations": unknown,
        "unchecked_citations": unchecked,
    }


def _ease(rng, size):
    spread = 1 / CORRELATION - 1
    return rng.beta(RATE * spread, (1 - RATE) * spread, size)


def two_runs(rng, size, drop, varied):
    ease = _ease(rng, size)
    return side("baseline", answers(rng, ease, 0, varied)), side("run", answers(rng, ease, drop, varied))


def regenerated(rng, size, share):
    """An unchanged system, of whose answers this share comes out differently."""
    ease = _ease(rng, size)
    before, again = (answers(rng, ease, 0, varied=True) for _ in range(2))
    changed = rng.random(size) < share
    return before, {name: np.where(changed, again[name], before[name]) for name in before}


def with_mistakes(rng, counts, kinds, share=0.25):
    """Each answer in this share of the questions, rounded down, gains one mistake of one of the kinds."""
    counts = {name: values.astype(float) for name, values in counts.items()}
    left = int(share * len(counts["statements"]))
    for row in rng.permutation(len(counts["statements"])):
        possible = [kind for kind in kinds if all(counts[name][row] + by >= 0 for name, by in MISTAKES[kind].items())]
        if left and possible:
            left -= 1
            for name, by in MISTAKES[rng.choice(possible)].items():
                counts[name][row] += by
    return counts


def worsened(rng, size, kinds, share_regenerated=0):
    before, after = regenerated(rng, size, share_regenerated)
    return before, with_mistakes(rng, after, kinds)


PAIRED = {
    "unchanged, a quarter of the answers regenerated": partial(regenerated, share=0.25),
    "unchanged, every answer regenerated": partial(regenerated, share=1),
    "a quarter worse: one more unfaithful statement": partial(worsened, kinds=["unfaithful"]),
    "a quarter worse: one mistake of any of four kinds": partial(worsened, kinds=list(MISTAKES)),
    "the same, and a quarter regenerated": partial(worsened, kinds=list(MISTAKES), share_regenerated=0.25),
    "the same, and every answer regenerated": partial(worsened, kinds=list(MISTAKES), share_regenerated=1),
}


def shares(policy, pairs_of_runs):
    """The share of each decision."""
    decisions = Counter(decide(*runs, policy).decision for runs in pairs_of_runs)
    return {decision: decisions[decision] / decisions.total() for decision in ("pass", "fail", "inconclusive")}


def simulate(policy, size, drop, varied, repetitions, seed=0):
    rng = np.random.default_rng([seed, size, round(drop * 100)])
    return shares(policy, (two_runs(rng, size, drop, varied) for _ in range(repetitions)))


def simulate_paired(truth, size, repetitions, seed=0):
    rng = np.random.default_rng([seed, size, list(PAIRED).index(truth)])
    counts = (PAIRED[truth](rng, size) for _ in range(repetitions))
    return shares(DEFAULT_POLICY.policy, ((side("baseline", before), side("run", after)) for before, after in counts))


def _print_row(*labels, found):
    print("|", " | ".join([*labels, *(f"{share:.1%}" for share in found.values())]), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", nargs="?", choices=["paired", "afresh"], default="paired")
    parser.add_argument("--repetitions", type=int, default=500)
    parser.add_argument("--sizes", type=int, nargs="+")
    arguments = parser.parse_args()
    if arguments.table == "paired":
        print("| Truth | Size | Pass | Fail | Inconclusive |\n|---|---|---|---|---|")
        for truth, size in product(PAIRED, arguments.sizes or [30, 100, 500]):
            _print_row(truth, f"{size:,}", found=simulate_paired(truth, size, arguments.repetitions))
        return
    print("| Gate and answers | Size | Truth | Pass | Fail | Inconclusive |\n|---|---|---|---|---|---|")
    for (name, (policy, varied)), size in product(SCENARIOS.items(), arguments.sizes or [100, 500, 2000]):
        for truth, drop in (("unchanged", 0), ("5 points down", 0.05)):
            _print_row(name, f"{size:,}", truth, found=simulate(policy, size, drop, varied, arguments.repetitions))


if __name__ == "__main__":
    main()

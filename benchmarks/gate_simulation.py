"""How often the gate is wrong, on simulated systems whose truth is known.

Statements are supported at a true rate of 0.75, correlated 0.3 within a question, and every run answers the same
questions afresh. The judge has sensitivity 0.85 and specificity 0.75, so a true drop of 5 points reads as 3.
"""

import argparse
from collections import Counter

import numpy as np

from groundscore_core.decisions.gate import decide
from groundscore_core.decisions.policies import DEFAULT_POLICY
from groundscore_core.decisions.sides import Side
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
    return Side(run, tallies, questions or [b"%d" % row for row in range(size)])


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


def two_runs(rng, size, drop, varied):
    spread = 1 / CORRELATION - 1
    ease = rng.beta(RATE * spread, (1 - RATE) * spread, size)
    return side("baseline", answers(rng, ease, 0, varied)), side("run", answers(rng, ease, drop, varied))


def simulate(policy, size, drop, varied, repetitions, seed=0):
    """The share of each decision."""
    rng = np.random.default_rng([seed, size, round(drop * 100)])
    decisions = Counter(decide(*two_runs(rng, size, drop, varied), policy).decision for _ in range(repetitions))
    return {decision: decisions[decision] / repetitions for decision in ("pass", "fail", "inconclusive")}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repetitions", type=int, default=2000)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 500, 2000])
    arguments = parser.parse_args()
    print("| Gate and answers | Size | Truth | Pass | Fail | Inconclusive |\n|---|---|---|---|---|---|")
    for name, (policy, varied) in SCENARIOS.items():
        for size in arguments.sizes:
            for truth, drop in (("unchanged", 0), ("5 points down", 0.05)):
                shares = simulate(policy, size, drop, varied, arguments.repetitions)
                cells = " | ".join(f"{share:.1%}" for share in shares.values())
                print(f"| {name} | {size:,} | {truth} | {cells} |", flush=True)


if __name__ == "__main__":
    main()

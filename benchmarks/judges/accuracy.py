"""Measure a built-in judge on pairs that it was not fitted on, and with --write refit the numbers of `rule`.

    python -m benchmarks.judges.accuracy DATA rule
    python -m benchmarks.judges.accuracy DATA local

For `rule` the pairs fall into ten folds by `group`, and each is judged with numbers fitted on the other nine. `local`
is measured on the groups that its training left out.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.judges import pairs as data
from benchmarks.judges.fitting import fit_languages, write_module
from benchmarks.judges.running import judge_cases
from groundscore_core.overlap import fitted as rule_numbers
from groundscore_core.overlap.features import measure
from groundscore_core.overlap.index import ClaimTerms, Index
from groundscore_core.overlap.rule import judge_by_overlap
from groundscore_core.stats.agreement import as_metric, balanced_accuracy, cohen_kappa
from groundscore_schemas.common import Label
from training.judge.from_public import split_of


def cross_validate_rule(sets):
    """Each set's verdicts out of fold, and the fit on everything."""
    rows = []
    for name, pairs in sets.items():
        for pair in pairs:
            claim = ClaimTerms(pair["claim"].strip())
            index = Index(data.case_of(pair).texts, [claim])
            features = measure(index, claim, {0: index.hits(claim, 0)}).features
            rows.append((data.fold_of(pair), (pair["lang"], name, pair["label"], features)))
    fits = [fit_languages([row for own, row in rows if own != fold]) for fold in range(data.FOLDS)]
    verdicts = {
        name: [judge_by_overlap(data.case_of(pair), fits[data.fold_of(pair)])[0] for pair in pairs]
        for name, pairs in sets.items()
    }
    return verdicts, fit_languages([row for _, row in rows])


def judge_pairs(judge, pairs):
    return [verdicts[0] for verdicts in judge_cases(judge, map(data.case_of, pairs))]


def report_set(name, pairs, verdicts):
    gold, said = (np.array([list(Label).index(label) for label in labels]) for labels in _labels(pairs, verdicts))
    groups = np.unique([pair["group"] for pair in pairs], return_inverse=True)[1]
    accuracy = as_metric(balanced_accuracy(gold == 0, said == 0), groups, "")
    line = f"{name} ({len(pairs)}): {100 * accuracy.value:.1f} ({100 * accuracy.low:.1f} to {100 * accuracy.high:.1f})"
    line += (
        f", passes {np.mean(said[gold == 0] == 0):.0%} of supported and {np.mean(said[gold != 0] == 0):.0%} of others"
    )
    if name in ("wice", "factcheck"):
        kappa = as_metric(cohen_kappa(gold, said), groups, "")
        line += f", three-way kappa {kappa.value:.2f} ({kappa.low:.2f} to {kappa.high:.2f})"
    print(f"{line}, calibration error {calibration_error(gold == 0, verdicts):.3f}")
    return accuracy


def _labels(pairs, verdicts):
    return [Label(pair["label"]) for pair in pairs], [verdict.label for verdict in verdicts]


def calibration_error(supported, verdicts):
    """The mean gap between probability and outcome over five bins, with both classes weighing the same."""
    chances = np.array([verdict.probability for verdict in verdicts])
    weights = np.where(supported, 0.5 / supported.sum(), 0.5 / (~supported).sum())
    return np.abs(np.bincount(np.minimum(chances * 5, 4).astype(int), weights * (chances - supported))).sum()


def report_evidence(pairs, verdicts):
    """Over the pairs with marked evidence that the judge found at least partly supported."""
    counts = Counter()
    for pair, verdict in zip(pairs, verdicts, strict=True):
        if verdict.label is Label.NOT_SUPPORTED or not any(pair["evidence_sets"]):
            continue
        shown = [pair["source"][each.start : each.end] for each in verdict.evidence]
        marked = [[[_same(line, text) for text in shown] for line in lines] for lines in pair["evidence_sets"] if lines]
        hit = [any(line[at] for lines in marked for line in lines) for at in range(len(shown))]
        counts.update(pairs=1, any=any(hit), first=hit[0], whole=any(all(map(any, lines)) for lines in marked))
    print(f"wice evidence ({counts['pairs']}):", {key: f"{n / counts['pairs']:.0%}" for key, n in counts.items()})


def _same(line, text):
    """The two cut sentences differently, so one may be a large part of the other."""
    short, long = sorted((line.strip(), text), key=len)
    return short in long and len(short) >= min(20, len(long))


def report_traps(judge):
    for path in sorted(data.TRAPS.glob("traps*.jsonl")):
        traps = data.read(path)
        said = [(trap, verdict.label) for trap, verdict in zip(traps, judge_pairs(judge, traps), strict=True)]
        wrong = [trap["id"] for trap, label in said if (label == "SUPPORTED") != data.is_supported(trap)]
        exact = sum(label == trap["label"] for trap, label in said)
        print(f"{path.name} ({len(said)}): {len(said) - len(wrong)} right, {exact} on all three labels; wrong: {wrong}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("judge", choices=("rule", "local"))
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    sets = data.read_sets(arguments.data)
    if arguments.judge == "rule":
        verdicts, fits = cross_validate_rule(sets)
        if arguments.write:
            write_module(rule_numbers, "RULE", fits)
    else:
        sets = {name: [pair for pair in pairs if split_of(pair["group"]) == "test"] for name, pairs in sets.items()}
        verdicts = {name: judge_pairs("local", pairs) for name, pairs in sets.items()}
    results = {name: report_set(name, pairs, verdicts[name]) for name, pairs in sets.items()}
    english = [results[name] for name in data.ENGLISH_SETS]
    mean = 100 * np.mean([each.value for each in english])
    half = 100 * np.linalg.norm([(each.high - each.low) / 2 for each in english]) / len(english)
    print(f"English mean: {mean:.1f} ({mean - half:.1f} to {mean + half:.1f})")
    report_evidence(sets["wice"], verdicts["wice"])
    report_traps(arguments.judge)


if __name__ == "__main__":
    main()

"""Feeds people's labels from Liu et al. (2023) to the metric code, and checks it against the definitions.

python -m benchmarks.statistics.liu_metrics DATA
"""

import json
import sys
from pathlib import Path

from msgspec.structs import astuple

from groundscore_core.scoring.metrics import Tallies
from groundscore_core.scoring.scorecard import score
from groundscore_core.scoring.tally import tally
from groundscore_schemas.common import Label
from groundscore_schemas.results import CitationResult, ItemResult, StatementResult


def by_the_metric_code(answers):
    tallies = Tallies(len(answers))
    for position, sentences in enumerate(answers):
        statements = []
        for sentence in sentences:
            labels = enumerate(sentence["citations"].items())
            citations = [CitationResult(name, at, "ok", Label(label), []) for at, (name, label) in labels]
            statements.append(StatementResult(None, 0, 0, None, Label(sentence["recall"]), citations, [], None))
        tallies.add(str(position), {}, astuple(tally(ItemResult("", position, "scored", False, statements, {}))))
    support = score(tallies).citation_support
    names = ("precision", "strict_precision", "recall", "coverage")
    return {name: (getattr(support, name).numerator, getattr(support, name).denominator) for name in names}


def by_the_definitions(answers):
    sentences = [sentence for answer in answers for sentence in answer]
    pairs = [(label, sentence) for sentence in sentences for label in sentence["citations"].values()]
    full = [sentence for label, sentence in pairs if label == "SUPPORTED"]
    partial = [sentence for label, sentence in pairs if label == "PARTIAL"]
    needed = [
        each for each in partial if each["recall"] == "SUPPORTED" and "SUPPORTED" not in each["citations"].values()
    ]
    return {
        "precision": (len(full) + len(needed), len(pairs)),
        "strict_precision": (len(full), len(pairs)),
        "recall": (sum(sentence["recall"] == "SUPPORTED" for sentence in sentences), len(sentences)),
        "coverage": (sum(bool(sentence["citations"]) for sentence in sentences), len(sentences)),
    }


if __name__ == "__main__":
    lines = (Path(sys.argv[1]) / "answers" / "liu_biased_subset.jsonl").read_bytes().splitlines()
    answers = [
        [each for each in json.loads(line)["human"]["sentences"] if each["verification_worthy"]] for line in lines
    ]
    ours, independent = by_the_metric_code(answers), by_the_definitions(answers)
    print(json.dumps({"metric_code": ours, "definitions": independent}))
    sys.exit(ours != independent)

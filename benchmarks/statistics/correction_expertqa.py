"""Coverage of corrected citation recall on real answers, with ExpertQA's experts as annotators and `rule` as judge.

python -m benchmarks.statistics.correction_expertqa DATA/answers/expertqa.jsonl
"""

import argparse
import json
import re
from pathlib import Path

import numpy as np

from benchmarks.statistics.correction_coverage import ANSWERS, intervals, show, summarise
from groundscore_core.overlap.rule import judge_by_overlap
from groundscore_core.scoring.case import Case, Check, Claim, Text


def counts(answer):
    """The experts' supported sentences, the judge's, and all the sentences that the experts labelled."""
    sentences = [sentence for sentence in answer["human"]["sentences"] if sentence["recall"]]
    sources = [source for source in answer["sources"] if source["text"]]
    cited = [
        tuple(at for at, source in enumerate(sources) if source["id"] in sentence["cited_ids"])
        for sentence in sentences
    ]
    case = Case(
        answer["question"],
        [Claim(re.sub(r"\s*\[\d+\]", "", sentence["text"])) for sentence in sentences],
        [Text(source["text"]) for source in sources],
        [Check(claim, texts) for claim, texts in enumerate(cited) if texts],
    )
    judged = sum(verdict.label == "SUPPORTED" for verdict in judge_by_overlap(case))
    return sum(sentence["recall"] == "SUPPORTED" for sentence in sentences), judged, len(sentences)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--repetitions", type=int, default=4000)
    arguments = parser.parse_args()
    table = np.array([counts(json.loads(line)) for line in arguments.file.read_bytes().splitlines()], dtype=float)
    table = table[table[:, 2] > 0]
    truth, judged = table[:, :2].sum(axis=0) / table[:, 2].sum()
    print(f"{len(table)} answers, {table[:, 2].sum():.0f} sentences; experts {truth:.3f}, judge {judged:.3f}")
    rng = np.random.default_rng(0)
    designs = [
        ("the file as one run", 50, lambda: rng.permutation(table)),
        *(
            (f"runs of {ANSWERS} drawn from the file", size, lambda: rng.choice(table, ANSWERS))
            for size in (30, 50, 150)
        ),
    ]
    for name, labelled, draw in designs:
        runs = (draw() for _ in range(arguments.repetitions))
        trials = [intervals(run[:, [0, 2]], run[:, [1, 2]], np.zeros(len(run)), labelled) for run in runs]
        show(name, labelled, summarise(trials, truth))

"""The labelled pairs that the built-in judges are fitted and measured on."""

import json
import random
import zlib
from itertools import filterfalse
from pathlib import Path

from groundscore_core.scoring.case import Case, Check, Claim, Text

ENGLISH_SETS = ("wice", "expertqa", "factcheck")
TRAPS = Path(__file__).parents[2] / "tests" / "local"
FOLDS = 10


def read(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def read_sets(data, per_class=None):
    """With `per_class`, a seeded sample of each English set: at most that many supported pairs, and as many others."""
    sets = {}
    for name in (*ENGLISH_SETS, "citecheck_zh"):
        pairs = read(data / "pairs" / f"{name}.jsonl")
        random.Random(0).shuffle(pairs)
        classes = list(filter(is_supported, pairs)), list(filterfalse(is_supported, pairs))
        sets[name] = [pair for each in classes for pair in each[: per_class if name in ENGLISH_SETS else None]]
    return sets


def case_of(pair):
    """The claim and the source and nothing else, as `groundscore meta-eval` gives them."""
    return Case(None, [Claim(pair["claim"])], [Text(pair["source"])], [Check(0, (0,))])


def fold_of(pair):
    return zlib.crc32(pair["group"].encode()) % FOLDS


def is_supported(pair):
    return pair["label"] == "SUPPORTED"

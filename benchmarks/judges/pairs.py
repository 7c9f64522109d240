"""The labelled pairs that the built-in judges are fitted and measured on."""

import json
import zlib
from pathlib import Path

from groundscore_core.scoring.case import Case, Check, Claim, Text

ENGLISH_SETS = ("wice", "expertqa", "factcheck")
TRAPS = Path(__file__).parents[2] / "tests" / "local"
FOLDS = 10


def read(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def read_sets(data):
    return {name: read(data / "pairs" / f"{name}.jsonl") for name in (*ENGLISH_SETS, "citecheck_zh")}


def case_of(pair):
    """The claim and the source and nothing else, as `groundscore meta-eval` gives them."""
    return Case(None, [Claim(pair["claim"])], [Text(pair["source"])], [Check(0, (0,))])


def fold_of(pair):
    return zlib.crc32(pair["group"].encode()) % FOLDS


def is_supported(pair):
    return pair["label"] == "SUPPORTED"

"""Samples from the public sets. training/README.md credits them."""

import json
import random
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from groundscore_core.reading.answer import read_answer
from groundscore_core.scoring.case import Claim
from groundscore_schemas.items import Item, Source
from groundscore_schemas.reading import ReadingOptions, Statement
from training.judge.samples import Fault, Labelled, LayoutModels, Sample, Span, samples_of

Row = dict[str, Any]
Split = Literal["training", "calibration", "test"]

RAGTRUTH = ("ragtruth_qa", "ragtruth_summary", "ragtruth_data2txt")
# The file of each set of pairs, and the most that are trained on.
PAIRS = {
    "wice_words": ("training/wice_words.jsonl", 80),
    "wice": ("pairs/wice.jsonl", 200),
    "expertqa": ("pairs/expertqa.jsonl", 260),
    "factcheck": ("pairs/factcheck.jsonl", 440),
    "citecheck_zh": ("pairs/citecheck_zh.jsonl", 600),
    "factcg": ("training/factcg.jsonl", 200),
}

_MARKER = re.compile(r" ?\[\d+\]")


def split_of(group: str) -> Split:
    """Half of the groups are trained on and a tenth sets the calibration. Figures are reported on the rest alone."""
    tenth = zlib.crc32(group.encode()) % 10
    return "training" if tenth < 5 else "calibration" if tenth == 5 else "test"


def read_rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_bytes().splitlines() if line]


def ragtruth_samples(data: Path, name: str, split: Split) -> Iterator[Sample]:
    models = LayoutModels()
    for row in read_rows(data / "answers" / f"{name}.jsonl"):
        if split_of(row["group"]) == split:
            sources = [source["text"] for source in row["sources"]]
            item = Item(row["id"], row["answer"], [Source(each["id"], each["text"]) for each in row["sources"]])
            statements = read_answer(item, ReadingOptions()).statements
            claims = [_marked(each, row["human"]["spans"], row["answer"], len(sources)) for each in statements]
            yield from samples_of(name, row["id"], row["question"], sources, claims, models)


def pair_samples(data: Path, name: str, split: Split) -> Iterator[Sample]:
    """As many supported pairs as others, as far as the set has them."""
    path, most = PAIRS[name]
    rows = [row for row in read_rows(data / path) if split_of(row["group"]) == split or name == "wice_words"]
    if name == "wice_words":
        # Its groups have other names than WiCE's, so pages that are measured on are left out by their text.
        pages = {row["source"][:300] for row in read_rows(data / PAIRS["wice"][0])}
        rows = [row for row in rows if split == "training" and row["source"][:300] not in pages]
    random.Random(0).shuffle(rows)
    supported = [row for row in rows if row["label"] == "SUPPORTED"][: most // 2]
    others = [row for row in rows if row["label"] != "SUPPORTED"][: most // 2]
    for row in supported + others:
        yield from samples_of(name, row["id"], None, [row["source"]], [_pair(row)], LayoutModels())


def _marked(statement: Statement, spans: list[Row], answer: str, sources: int) -> Labelled:
    claim = Claim(statement.claim, context=statement.context)
    inside = [span for span in spans if span["start"] < statement.end and span["end"] > statement.start]
    labelled = Labelled(claim, tuple(range(sources)), not inside)
    if inside:
        written = [answer[max(span["start"], statement.start) : min(span["end"], statement.end)] for span in inside]
        found = [(claim.in_context.rfind(words.strip()), len(words.strip())) for words in written]
        labelled.words = [(start, start + size) for start, size in found] if min(found)[0] >= 0 else None
        is_whole = sum(map(len, written)) > 0.8 * len(claim.text)
        conflicts = any("Conflict" in span["label_type"] for span in inside)
        labelled.fault = "contradicted" if conflicts else "absent" if is_whole else "partial"
    return labelled


def _pair(row: Row) -> Labelled:
    if row["label"] == "SUPPORTED":
        return Labelled(Claim(_MARKER.sub("", row["claim"])), (0,), True)
    fault: Fault | None = "partial" if row["label"] == "PARTIAL" else None
    if row.get("upstream_label") in ("refute", "irrelevant"):
        fault = "contradicted" if row["upstream_label"] == "refute" else "absent"
    words: list[Span] | None = [(span["start"], span["end"]) for span in row.get("spans", [])] or None
    return Labelled(Claim(row["claim"] if words else _MARKER.sub("", row["claim"])), (0,), False, fault, words)

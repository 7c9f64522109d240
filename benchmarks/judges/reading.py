"""How well and how fast answers are read: python -m benchmarks.judges.reading DATA_FOLDER [--misses] [--repeats N]"""

import argparse
import json
import re
import statistics
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from groundscore_core.reading.answer import read_answer
from groundscore_schemas import limits
from groundscore_schemas.errors import TooLarge
from groundscore_schemas.items import Item, Source
from groundscore_schemas.reading import Reading, ReadingOptions

OPTIONS = ReadingOptions()
PLACEHOLDER = [Source("1", "Placeholder text.", numbered=True)]
CLAIM_SETS = ("wice", "expertqa", "factcheck", "citecheck_zh")
FRESH_SENTENCES = Path(__file__).with_name("sentences")
HOSTILE = (
    "[",
    "[1]",
    "[1-99999]",
    "[1-20] a. ",
    "([a](",
    "好。",
    "A b. ",
    "|a|b|\n",
    "> - ",
    "`$*_<",
    "a:\n",
    "```a\n",
    "I can't, ",
)


def load(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def as_item(row: dict) -> Item:
    sources = [Source(source["id"], source["text"], source["url"], source["title"]) for source in row["sources"]]
    return Item(row["id"], row["answer"], sources)


def citation_agreement(path: Path, show_misses: bool) -> None:
    """A labelled sentence agrees if every statement that overlaps it, taken together, cites exactly its sources."""
    agreed = total = 0
    for row in load(path):
        statements = read_answer(as_item(row), OPTIONS).statements
        end = 0
        for sentence in row["human"]["sentences"]:
            start = row["answer"].find(sentence["text"], end)
            start = start if start >= 0 else row["answer"].find(sentence["text"])
            end = start + len(sentence["text"])
            if not sentence["cited_ids"]:
                continue
            overlapping = [statement for statement in statements if statement.start < end and statement.end > start]
            cited = {citation.source_id for statement in overlapping for citation in statement.citations}
            total += 1
            agreed += cited == set(sentence["cited_ids"])
            if show_misses and cited != set(sentence["cited_ids"]):
                print(f"  {sentence['text']!r} was read as {[row['answer'][s.start : s.end] for s in overlapping]}")
    print(f"{path.stem}: {agreed}/{total} cited sentences have the same citations ({agreed / total:.1%})")


def refusal_rates(path: Path, show_misses: bool) -> None:
    refused, total = Counter(), Counter()
    for row in load(path):
        label = row["answerability"]
        refuses = read_answer(Item("a", row["reference_answer"], PLACEHOLDER), OPTIONS).refusal == "whole"
        total[label] += 1
        refused[label] += refuses
        if show_misses and label == ("ANSWERABLE" if refuses else "UNANSWERABLE"):
            print(f"  {label}: {row['reference_answer'][:200]!r}")
    for label, count in sorted(total.items()):
        print(f"{path.stem}, {label}: {refused[label]}/{count} read as refusals ({refused[label] / count:.1%})")


def hidden_claims(folder: Path, show_misses: bool) -> None:
    """Claims that people checked against sources assert something, so no sentence of them should be set aside."""
    rows = [row for name in CLAIM_SETS for row in load(folder / f"{name}.jsonl")]
    claims = sorted({re.sub(r" ?\[\d+\]", "", row["claim"]) for row in rows})
    hidden = [claim for claim in claims if _set_aside(claim) & {"courtesy", "refusal"}]
    if show_misses:
        print(*(f"  {claim!r}\n" for claim in hidden), sep="", end="")
    print(f"{', '.join(CLAIM_SETS)}: {len(hidden)}/{len(claims)} claims set aside ({len(hidden) / len(claims):.2%})")


def fresh_sentences(show_misses: bool) -> None:
    """Each sentence is read after a cited fact, with no marker of its own, and a lead-in with an item under it."""
    for path in sorted(FRESH_SENTENCES.glob("*.txt")):
        right, total, role = Counter(), Counter(), ""
        for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
            if line.startswith("@"):
                role = line[1:]
                continue
            item = "\n- Five seats [1]" if line.endswith((":", "：")) else ""
            reading = _reading(f"The hall opened in 1931 [1].\n\n{line}{item}")
            is_judged = len(reading.statements) > 1 + bool(item)
            is_right = is_judged if role == "claim" else not is_judged and (role == "aside" or bool(reading.refusal))
            right[role] += is_right
            total[role] += 1
            if show_misses and not is_right:
                print(f"  {role}: {line!r}")
        print(
            f"fresh, {path.stem}:", *(f"{role} {right[role]}/{n} ({right[role] / n:.1%})" for role, n in total.items())
        )


def _reading(answer: str) -> Reading:
    return read_answer(Item("a", answer, PLACEHOLDER), OPTIONS)


def _set_aside(answer: str) -> set[str]:
    return {part.reason for part in _reading(answer).set_aside} - {"markup"}


def cpu_milliseconds(item: Item, repeats: int) -> float:
    started = time.process_time()
    for _ in range(repeats):
        with suppress(TooLarge):
            read_answer(item, OPTIONS)
    return (time.process_time() - started) / repeats * 1000


def speed(path: Path, repeats: int) -> None:
    items = [as_item(row) for row in load(path)]
    times = [cpu_milliseconds(item, repeats) for item in items]
    length = statistics.median(len(item.answer) for item in items)
    print(f"{path.stem}: median {statistics.median(times):.3f} ms of CPU an answer, of {length:.0f} characters")


def growth() -> None:
    for unit in HOSTILE:
        sizes = (limits.ANSWER_CHARACTERS // 10, limits.ANSWER_CHARACTERS)
        small, large = (cpu_milliseconds(Item("a", unit * (size // len(unit)), PLACEHOLDER), 1) for size in sizes)
        print(f"{unit!r} repeated: {small:.1f} ms at {sizes[0]:,} characters, {large:.1f} ms at {sizes[1]:,}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds answers/, abstention/ and pairs/")
    parser.add_argument("--misses", action="store_true", help="print each miss")
    parser.add_argument("--repeats", type=int, default=20, help="timed readings of each answer; 0 skips timing")
    arguments = parser.parse_args()
    answers = [arguments.data / "answers" / name for name in ("expertqa.jsonl", "liu_biased_subset.jsonl")]
    for path in answers:
        citation_agreement(path, arguments.misses)
    refusal_rates(arguments.data / "abstention" / "mtrag_un.jsonl", arguments.misses)
    hidden_claims(arguments.data / "pairs", arguments.misses)
    fresh_sentences(arguments.misses)
    if arguments.repeats:
        for path in answers:
            speed(path, arguments.repeats)
        growth()


if __name__ == "__main__":
    main()

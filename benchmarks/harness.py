"""What the benchmarks share: seeded answers, and measuring."""

import json
import random
import statistics
import time
from pathlib import Path

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_SMALL_WORDS = ["the", "of", "and", "in", "to", "a", "is", "for", "with", "was", "by", "on"]


def answers(count, seed=0, first=0):
    """Distinct 4 KB items: 4 sentences, 6 citations and 5 sources of 100 words. About one statement in five fails."""
    rng = random.Random(seed)
    words = ["".join(rng.choices(_SYLLABLES, k=rng.randint(2, 5))) for _ in range(20_000)] + _SMALL_WORDS * 600
    for number in range(first, first + count):
        sources = [[" ".join(rng.choices(words, k=20)).capitalize() for _ in range(5)] for _ in range(5)]
        sentences = []
        for markers in ("[1]", "[2][3]", "[4]", "[5][1]"):
            said = (
                rng.choice(sources[int(markers[1]) - 1]) if rng.random() < 0.8 else " ".join(rng.choices(words, k=20))
            )
            sentences.append(f"{said.capitalize()} {markers}.")
        yield {
            "id": f"answer-{number}",
            "question": f"What is known about topic {number}?",
            "answer": " ".join(sentences),
            "sources": [{"text": ". ".join(source) + "."} for source in sources],
            "tags": {"risk": rng.choice(["low", "high"]), "type": rng.choice(["fact", "multi-hop", "summary"])},
        }


def write_jsonl(path, items):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(item, ensure_ascii=False) + "\n" for item in items)
    return path


def timed(work):
    """The seconds that `work` took, and what it gave."""
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def peak_megabytes(pid):
    status = Path(f"/proc/{pid}/status").read_text()
    return round(int(status.partition("VmHWM:")[2].split()[0]) / 1024)


def percentile(values, percent):
    return statistics.quantiles(values, n=100, method="inclusive")[percent - 1]

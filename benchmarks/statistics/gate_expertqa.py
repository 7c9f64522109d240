"""The default gate on ExpertQA's answers: against themselves, with citations shuffled, and cut to one sentence.

python -m benchmarks.statistics.gate_expertqa FILE [--judge rule]
"""

import argparse
import json
import random
import re
import sys
from pathlib import Path

from benchmarks.harness import write_jsonl
from tests.support.live import live_service

_MARKER = re.compile(r"\[(\d+)\]")


def shuffled(item, rng):
    """The answer's own markers, in another order. It cites the same sources as often, but in the wrong places."""
    markers = [match[0] for match in _MARKER.finditer(item["answer"])]
    rng.shuffle(markers)
    return item | {"answer": _MARKER.sub(lambda _: markers.pop(), item["answer"])}


def best_sentence(item, result):
    def support(statement):
        labels = (statement["citation_support"], statement["faithfulness"])
        return [label == "SUPPORTED" for label in labels], statement.get("probability", 0)

    return item | {"answer": max(result["statements"], key=support)["text"]} if result["statements"] else item


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="expertqa.jsonl")
    parser.add_argument("--judge", default="rule")
    arguments = parser.parse_args()
    items = [json.loads(line) for line in arguments.file.read_bytes().splitlines()]
    rng, as_expected = random.Random(0), True
    with live_service() as live:
        baseline = json.loads(live.cli("score", arguments.file, "--judge", arguments.judge, "--json").stdout)
        cut = [best_sentence(*pair) for pair in zip(items, baseline["items"], strict=True)]
        for name, changed, exit_codes in (
            ("the same file", items, {0}),
            ("citations shuffled", [shuffled(item, rng) for item in items], {1}),
            ("best sentence only", cut, {1, 3}),
        ):
            file = write_jsonl(live.data / "changed.jsonl", changed)
            done = live.cli("ci", file, "--baseline", baseline["run"]["id"], "--allow-unvalidated-judge", "--json")
            decision = json.loads(done.stdout)
            print(f"{name}: {decision['decision']} (exit {done.returncode})", *decision["reasons"], sep="\n  ")
            as_expected &= done.returncode in exit_codes
    sys.exit(not as_expected)


if __name__ == "__main__":
    main()

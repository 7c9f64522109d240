"""A judge on whole answers that it was never trained or tuned on, through `groundscore score`.

    python -m benchmarks.judges.answers [--judge local] [--ragtruth DATA] [--program PATH]

A twin is an entirely faithful answer and the same answer with one mistake. The mistake is caught if a statement that
it touches, or one under the heading that it changes, is not supported. --program names another release's command.
"""

import argparse
import json
import os
import subprocess
import tempfile
from collections import Counter
from datetime import datetime
from pathlib import Path

from benchmarks.harness import write_jsonl
from benchmarks.judges.pairs import read
from tests.support.service import GROUNDSCORE
from training.judge.from_public import RAGTRUTH, split_of

TWINS = Path(__file__).with_name("twins")


def read_twins():
    return [twin for path in sorted(TWINS.glob("*.jsonl")) for twin in read(path)]


def score(items, judge, program):
    """The items' results, and the seconds from the run's start to its end."""
    with tempfile.TemporaryDirectory() as folder:
        path = write_jsonl(Path(folder) / "answers.jsonl", items)
        command = [*program, "score", path, "--judge", judge, "--no-cache", "--json"]
        done = subprocess.run(command, env=os.environ | {"GROUNDSCORE_DATA_DIR": f"{folder}/data"}, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    scored = json.loads(done.stdout)
    started, ended = (datetime.fromisoformat(scored["run"][name]) for name in ("created_at", "finished_at"))
    return scored["items"], (ended - started).total_seconds()


def item_of(row, answer=None):
    return {"question": row["question"], "answer": answer or row["answer"], "sources": row["sources"]}


def with_mistake(twin):
    return twin["answer"].replace(twin["error"]["old"], twin["error"]["new"])


def failures(result):
    return [statement for statement in result["statements"] if statement["faithfulness"] != "SUPPORTED"]


def is_caught(faithful, mistaken):
    def reading(statement):
        return statement["claim"], statement.get("context")

    unchanged = list(map(reading, faithful["statements"]))
    return any(reading(statement) not in unchanged for statement in failures(mistaken))


def report_twins(twins, faithful, mistaken):
    for language in sorted({twin["lang"] for twin in twins}):
        own = [each for each in zip(twins, faithful, mistaken, strict=True) if each[0]["lang"] == language]
        statements = sum(len(result["statements"]) for _, result, _ in own)
        failed = [len(failures(result)) for _, result, _ in own]
        missed = Counter(twin["error"]["kind"] for twin, good, bad in own if not is_caught(good, bad))
        print(
            f"twins, {language} ({len(own)}): {failed.count(0) / len(own):.0%} of faithful answers passed whole, "
            f"faithfulness {1 - sum(failed) / statements:.1%}, {1 - missed.total() / len(own):.0%} of mistakes caught; "
            f"missed: {dict(missed)}"
        )


def report_ragtruth(name, rows, results):
    found = [(row["hallucinated"], bool(failures(result))) for row, result in zip(rows, results, strict=True)]
    f1 = 2 * found.count((True, True)) / sum(map(sum, found))
    faulty = [
        any(span["start"] < statement["end"] and span["end"] > statement["start"] for span in row["human"]["spans"])
        for row, result in zip(rows, results, strict=True)
        for statement in result["statements"]
    ]
    ours = 1 - sum(len(failures(result)) for result in results) / len(faulty)
    peoples = 1 - sum(faulty) / len(faulty)
    print(f"{name} ({len(rows)}): F1 {100 * f1:.0f}, faithfulness {ours:.1%}, people's {peoples:.1%}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--judge", default="local")
    parser.add_argument("--ragtruth", type=Path, help="the folder that holds answers/")
    parser.add_argument("--program", type=lambda path: [path], default=GROUNDSCORE)
    arguments = parser.parse_args()
    twins = read_twins()
    items = [*map(item_of, twins), *(item_of(twin, with_mistake(twin)) for twin in twins)]
    results, seconds = score(items, arguments.judge, arguments.program)
    report_twins(twins, results[: len(twins)], results[len(twins) :])
    print(f"{len(items) / seconds:.2f} answers a second, with the loading of the models")
    for name in RAGTRUTH if arguments.ragtruth else ():
        rows = [
            row for row in read(arguments.ragtruth / "answers" / f"{name}.jsonl") if split_of(row["group"]) == "test"
        ]
        report_ragtruth(name, rows, score(list(map(item_of, rows)), arguments.judge, arguments.program)[0])


if __name__ == "__main__":
    main()

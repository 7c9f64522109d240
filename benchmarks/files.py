"""How fast files are read and validated, and in how much memory.

python -m benchmarks.files --items 1000000 --formats jsonl
"""

import argparse
import json
import resource
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from groundscore_core.files.batch import read_batch
from groundscore_core.files.sheets import write_csv, write_xlsx
from groundscore_core.intake import Intake

NAMES = ["id", "question", "answer", "sources"]


def items(count: int) -> Iterator[list[object]]:
    """Answers of about 4 KB with their sources."""
    for number in range(count):
        answer = f"Tower {number} is 330 m tall [1]. 它建于1889年[2]。 " * 10
        sources = [f"Passage {part} says that tower {number} is 330 m tall. " * 20 for part in range(4)]
        yield [f"a{number}", f"How tall is tower {number}?", answer, sources]


def write(path: Path, count: int) -> None:
    rows = ([*map(str, item[:3]), json.dumps(item[3])] for item in items(count))
    with path.open("wb") as file:
        if path.suffix == ".jsonl":
            lines = (json.dumps(dict(zip(NAMES, item, strict=True)), ensure_ascii=False) for item in items(count))
            file.writelines(f"{line}\n".encode() for line in lines)
        else:
            file.writelines(write_csv(NAMES, rows) if path.suffix == ".csv" else [write_xlsx(NAMES, rows)])


def measure(path: Path) -> str:
    started = time.process_time()
    with path.open("rb") as file:
        intake = Intake()
        count = sum(intake.admit(row.fields, row.where) is not None for row in read_batch(file, path.name))
    rate = count / (time.process_time() - started)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    size = path.stat().st_size / 1e6
    return f"{path.suffix[1:]}: {count:,} items, {size:.0f} MB, {rate:,.0f} items a CPU second, peak {peak:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=10_000)
    parser.add_argument("--formats", nargs="+", choices=["jsonl", "csv", "xlsx"], default=["jsonl", "csv", "xlsx"])
    arguments = parser.parse_args()
    # Each step has a process of its own, so that the peak is the reader's alone.
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for extension in arguments.formats:
            path = Path(folder, f"answers.{extension}")
            pool.submit(write, path, arguments.items).result()
            print(pool.submit(measure, path).result())


if __name__ == "__main__":
    main()

"""Coverage-guided fuzzing of the answer reader and the file readers. Needs atheris.

python -m benchmarks.faults.fuzz_readers answers|files [libFuzzer's flags, such as -max_total_time=300]
"""

import contextlib
import io
import json
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["groundscore_core"]):
    from groundscore_core.files.batch import read_batch
    from groundscore_core.files.sheets import write_xlsx
    from groundscore_core.intake import admit
    from groundscore_core.reading.answer import read_answer
from groundscore_schemas.errors import GroundscoreError
from groundscore_schemas.items import Item, Source
from groundscore_schemas.reading import ReadingOptions

ROOT = Path(__file__).parents[2]
SOURCES = [Source("1", "One.", "https://example.org/a", numbered=True), Source("specs.pdf", "Two."), Source("4:0")]


def read_an_answer(data):
    answer = data.decode(errors="ignore")
    options = ReadingOptions(scope="paragraph" if len(data) % 2 else "sentence")
    end = 0
    for statement in read_answer(Item("a", answer, SOURCES), options).statements:
        assert end <= statement.start < statement.end <= len(answer) and statement.claim.strip()
        end = statement.end


def read_a_file(data):
    with contextlib.suppress(GroundscoreError):
        admit(row.fields for row in read_batch(io.BytesIO(data), "upload"))


def seeds(target):
    if target == "answers":
        cases = (ROOT / "tests" / "reading" / "answers.jsonl").read_bytes().splitlines()
        return [json.loads(case)["item"]["answer"].encode() for case in cases]
    lines = (ROOT / "examples" / "answers.jsonl").read_bytes().splitlines()
    table = (ROOT / "examples" / "other-vendor.csv").read_text(encoding="utf-8-sig")
    workbook = write_xlsx(["answer", "sources"], [["It is old [1].", '["It is old."]']])
    return [*lines, b"[" + b",".join(lines[:2]) + b"]", workbook, *map(table.encode, ("utf-8", "utf-16", "gb18030"))]


if __name__ == "__main__":
    target, *flags = sys.argv[1:]
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(seeds(target)):
            (Path(corpus) / str(number)).write_bytes(seed)
        atheris.Setup(
            [sys.argv[0], corpus, "-seed=1", "-timeout=10", *flags],
            {"answers": read_an_answer, "files": read_a_file}[target],
        )
        atheris.Fuzz()

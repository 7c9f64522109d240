"""A sample's tasks as a spreadsheet that goes out to an annotator, and the labels that come back in it."""

import math
from collections.abc import Iterator, Sequence
from typing import BinaryIO, Literal

from groundscore_core.display import context_line
from groundscore_core.files.layout import Layout
from groundscore_core.files.records import read_records
from groundscore_core.files.rows import Row, convert_each
from groundscore_core.files.sheets import Cell, write_csv, write_xlsx
from groundscore_core.gold.labels import LABEL_NAMES, label_in
from groundscore_schemas.common import Label
from groundscore_schemas.messages import coded
from groundscore_schemas.samples import GivenLabel, ShownTask

SheetFormat = Literal["xlsx", "csv"]

_LAYOUT = Layout(aliases={"task": ("任务",), "label": LABEL_NAMES}, required=("task", "label"))
# Excel holds 32,767 UTF-16 units in a cell. A longer source runs on in further columns, so none of it is hidden.
_CELL = 16_000
_WIDTHS = {
    "task": 10,
    "question": 30,
    "context": 30,
    "claim": 45,
    "label": 18,
    "source": 100,
    "answer": 60,
    "guideline": 80,
}


def write_sheet(
    sample_id: str, tasks: Sequence[ShownTask], guideline: str | None, form: SheetFormat
) -> Iterator[bytes]:
    """Each row repeats its sources, so the file can be far larger than the tasks. Rows are made one at a time."""
    parts = max(1, math.ceil(max((len(_source_text(task)) for task in tasks), default=0) / _CELL))
    names = ["task", "question", "context", "claim", "label", "source"]
    names += [*(f"source, part {part + 1}" for part in range(1, parts)), "answer", "guideline"]
    rows: Iterator[list[Cell]] = (
        [
            f"{task.id}@{sample_id}",
            task.question,
            context_line(task.context),
            task.claim or "(erased)",
            task.label,
            *(source[part * _CELL : (part + 1) * _CELL] for part in range(parts)),
            task.answer,
            guideline if task is tasks[0] else None,
        ]
        for task, source in zip(tasks, map(_source_text, tasks), strict=True)
    )
    if form == "csv":
        yield from write_csv(names, rows)
    else:
        choices = {"label": [label.value for label in Label]}
        yield write_xlsx(names, rows, title="Labels", widths=_WIDTHS, choices=choices)


def read_sheet(stream: BinaryIO, sample_id: str, tasks: int, encoding: str | None = None) -> list[GivenLabel]:
    """Rows may be sorted, deleted or left blank: each names its task."""
    given: dict[int, Label] = {}

    def read(row: Row) -> GivenLabel | None:
        if (label := label_in(row)) is None:
            return None
        number, _, sample = (row.text("task") or "").strip().partition("@")
        if sample != sample_id or not (number.isdecimal() and len(number) < 9 and 1 <= int(number) <= tasks):
            message = coded(
                "task_of_another_sample",
                "This is no task of the sample {sample}. Is it another sample's sheet?",
                sample=sample_id,
            )
            raise row.invalid("task", message)
        if given.setdefault(int(number), label) != label:
            raise row.invalid("label", coded("conflicting_labels", "An earlier row gives this task another label."))
        return GivenLabel(int(number), label)

    rows = read_records(stream, "the sheet", _LAYOUT, encoding=encoding)
    return [label for label in convert_each(rows, read) if label]


def _source_text(task: ShownTask) -> str:
    passages = [f"{source.title}\n{source.text}" if source.title else source.text or "" for source in task.sources]
    if len(passages) == 1:
        return passages[0]
    return "\n\n".join(f"[{source.id}] {passage}" for source, passage in zip(task.sources, passages, strict=True))

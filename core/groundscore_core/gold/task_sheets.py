"""A sample's tasks as a spreadsheet that goes out to an annotator, and the labels that come back in it."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import BinaryIO, Literal, NamedTuple

from groundscore_core.display import context_line
from groundscore_core.files.layout import FileLayout
from groundscore_core.files.records import read_records
from groundscore_core.files.rows import Row, convert_each
from groundscore_core.files.sheets import Cell, write_csv, write_xlsx
from groundscore_core.gold.labels import LABEL_NAMES, label_in
from groundscore_core.gold.wrapping import lines_in, screenfuls
from groundscore_schemas.common import Label
from groundscore_schemas.errors import Invalid
from groundscore_schemas.messages import coded
from groundscore_schemas.samples import ShownTask

SheetFormat = Literal["xlsx", "csv"]

GOES_ON = "\n[continued in the next row / 接下一行]"

_LAYOUT = FileLayout(aliases={"task": ("任务",), "label": LABEL_NAMES, "sheet": ()}, required=("task", "label"))
_STAMP = re.compile(r"(\w{1,60})/([0-9]{1,18})/([0-9a-f]{8})", re.ASCII)
# Excel holds 32,767 UTF-16 units in a cell. In a CSV file a longer source runs on in further columns.
_CELL = 16_000
_WIDTHS = {
    "task": 10,
    "question": 22,
    "context": 14,
    "claim": 36,
    "label": 17,
    "skip if": 13,
    "source": 80,
    "answer": 80,
    "guideline": 80,
    "sheet": 12,
}
# A spreadsheet scrolls by whole rows, and shows at most 409 points of one.
_LINES_A_ROW = 18
_POINTS_A_LINE = 15
_MOST_POINTS = 409
_MOST_ROWS = 100_000


class SheetStamp(NamedTuple):
    """The mark in each row that says where a sheet came from.

    It gives whose sheet it is, the last batch of their labels that it shows, and which download it was.
    """

    owner: str
    sequence: int
    download: str

    def __str__(self) -> str:
        return f"{self.owner}/{self.sequence}/{self.download}"


class Sheet(NamedTuple):
    """What goes into an annotator's sheet. `narrower` gives the tasks whose support would settle each task."""

    sample_id: str
    tasks: Sequence[ShownTask]
    narrower: Mapping[int, Sequence[int]]
    guideline: str | None
    stamp: SheetStamp


class ReturnedSheet(NamedTuple):
    """The labels in a sheet that has come back, with its stamps.

    Rows that were pasted from other sheets bring their own stamps, and a sheet made by hand has none.
    """

    labels: dict[int, Label]
    stamps: set[SheetStamp]


def write_sheet(sheet: Sheet, form: SheetFormat) -> Iterator[bytes]:
    """The sheet's file, in pieces.

    Each task repeats its sources, so the file can be far larger than the tasks. Rows are made one at a time.
    """
    if form == "csv":
        return _as_csv(sheet)
    characters = sum(len(source.text or "") for task in sheet.tasks for source in task.sources)
    if characters > _MOST_ROWS * _LINES_A_ROW * _WIDTHS["source"]:
        message = coded(
            "workbook_too_long", "These sources are too long for a workbook. Label in the console, or ask for CSV."
        )
        raise Invalid(message)
    return _as_workbook(sheet)


def read_sheet(stream: BinaryIO, sample_id: str, tasks: int, encoding: str | None = None) -> ReturnedSheet:
    """Read a sheet that has come back. Rows may be sorted, deleted or left blank, since each names its task."""
    returned = ReturnedSheet({}, set())

    def read(row: Row) -> None:
        if (label := label_in(row)) is None:
            return
        number, _, sample = (row.text("task") or "").strip().partition("@")
        if sample != sample_id or not (number.isdecimal() and len(number) < 9 and 1 <= int(number) <= tasks):
            message = coded(
                "task_of_another_sample",
                "This is no task of the sample {sample}. Is it another sample's sheet?",
                sample=sample_id,
            )
            raise row.invalid("task", message)
        if returned.labels.setdefault(int(number), label) != label:
            raise row.invalid("label", coded("conflicting_labels", "An earlier row gives this task another label."))
        if stamp := _STAMP.fullmatch((row.text("sheet") or "").strip()):
            returned.stamps.add(SheetStamp(stamp[1], int(stamp[2]), stamp[3]))

    list(convert_each(read_records(stream, "the sheet", _LAYOUT, encoding=encoding), read))
    return returned


def _as_csv(sheet: Sheet) -> Iterator[bytes]:
    """The sheet as CSV, with one row for each task, as programs expect."""
    longest = max((len(_cells(sheet, task)["source"]) for task in sheet.tasks), default=0)
    parts = ["source", *(f"source, part {part + 1}" for part in range(1, math.ceil(longest / _CELL)))]
    names = ["task", "question", "context", "claim", "label", *parts, "answer", "guideline", "skip if", "sheet"]

    def row(task: ShownTask) -> list[Cell]:
        cells = _cells(sheet, task)
        cells |= {name: cells["source"][at * _CELL : (at + 1) * _CELL] for at, name in enumerate(parts)}
        return [cells[name] for name in names]

    yield from write_csv(names, map(row, sheet.tasks))


def _as_workbook(sheet: Sheet) -> Iterator[bytes]:
    rows = ([cells.get(name) for name in _WIDTHS] for task in sheet.tasks for cells in _rows_to_read(sheet, task))
    choices = {"label": [label.value for label in Label]}
    yield write_xlsx(list(_WIDTHS), rows, title="Labels", widths=_WIDTHS, choices=choices, height_of=_height)


def _rows_to_read(sheet: Sheet, task: ShownTask) -> Iterator[dict[str, str]]:
    """A task's rows in a workbook.

    A long source runs on in further rows. Each repeats the claim, and the label may go in any of them.
    """
    cells = _cells(sheet, task)
    repeated = {name: cells[name] for name in ("task", "claim", "sheet")}
    sources, guidelines = (
        list(screenfuls(cells[name], _WIDTHS[name], _LINES_A_ROW)) for name in ("source", "guideline")
    )
    for at, (source, guideline) in enumerate(zip_longest(sources or [""], guidelines, fillvalue="")):
        more = GOES_ON if at + 1 < len(sources) else ""
        yield (repeated if at else cells) | {"source": source + more, "guideline": guideline}


def _height(row: Sequence[Cell]) -> float:
    """A row's height in points. The answer is left out: it is only there to look up, and would make each row tall."""
    cells = zip(_WIDTHS.items(), row, strict=True)
    lines = max(lines_in(str(cell or ""), width) for (name, width), cell in cells if name != "answer")
    return min(_MOST_POINTS, (lines + 1) * _POINTS_A_LINE)


def _cells(sheet: Sheet, task: ShownTask) -> dict[str, str]:
    narrower = " or ".join(map(str, sheet.narrower.get(task.id, ())))
    return {
        "task": f"{task.id}@{sheet.sample_id}",
        "question": task.question or "",
        "context": context_line(task.context),
        "claim": task.claim or "(erased)",
        "label": task.label or "",
        "source": _source_text(task),
        "skip if": narrower and f"task {narrower} is SUPPORTED",
        "answer": task.answer or "",
        "guideline": (sheet.guideline or "") if task is sheet.tasks[0] else "",
        "sheet": str(sheet.stamp),
    }


def _source_text(task: ShownTask) -> str:
    passages = [f"{source.title}\n{source.text}" if source.title else source.text or "" for source in task.sources]
    if len(passages) == 1:
        return passages[0]
    return "\n\n".join(f"[{source.id}] {passage}" for source, passage in zip(task.sources, passages, strict=True))

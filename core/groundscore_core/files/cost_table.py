"""A cost report as a table, with a row for each line."""

from collections.abc import Iterator
from datetime import datetime

from groundscore_core.files.sheets import Cell, write_csv
from groundscore_schemas.spend import Cost, CostedRun, CostLine, CostReport

_FIGURES = [name for name in Cost.__struct_fields__ if name != "cascade"]


def cost_csv(report: CostReport) -> Iterator[bytes]:
    """The report as CSV. It has no row of totals, which a sum over a column would count twice."""
    of_run = CostedRun.__struct_fields__ if report.by == "run" else ()

    def row(line: CostLine) -> list[Cell]:
        about = (getattr(line.run, name) if line.run else None for name in of_run)
        return [line.key, line.name, *map(_cell, about), *(getattr(line.cost, name) for name in _FIGURES)]

    return write_csv([report.by, "name", *of_run, *_FIGURES], map(row, report.lines))


def _cell(value: Cell | datetime) -> Cell:
    return value.isoformat() if isinstance(value, datetime) else value

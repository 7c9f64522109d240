"""Validates a file's rows as items, with faults that name the file's own rows and columns."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from groundscore_core.files.rows import Row, invalid
from groundscore_core.intake import Batch, admit
from groundscore_schemas import limits
from groundscore_schemas.errors import TooLarge
from groundscore_schemas.responses import ResponseFormat

_PART_ROWS = 500


def admit_rows(rows: Sequence[Row], format: ResponseFormat | None = None, first_position: int = 0) -> Batch:
    return admit((row.fields for row in rows), first_position, format, lambda index, path: rows[index].where(path))


def admit_in_parts(rows: Iterable[Row], format: ResponseFormat | None = None) -> Iterator[Batch]:
    """For a file of any size. Only the ids are kept, to refuse one that an earlier part had."""
    remaining = iter(rows)
    seen: set[str] = set()
    while part := list(islice(remaining, _PART_ROWS)):
        batch = admit_rows(part, format, len(seen))
        for row, item in zip(part, batch.items, strict=True):
            if item.id in seen:
                raise invalid(row.where("id"), f"Duplicate id: an earlier row has {item.id!r} too.")
            seen.add(item.id)
        yield batch


def within_one_request(rows: Iterable[Row]) -> list[Row]:
    taken = list(islice(rows, limits.REQUEST_ITEMS + 1))
    if len(taken) > limits.REQUEST_ITEMS:
        raise TooLarge(f"An upload holds at most {limits.REQUEST_ITEMS:,} items. `groundscore score` takes any number.")
    return taken

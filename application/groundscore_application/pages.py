"""Pages that end at a size. One entry can be a million times larger than another, so a count bounds nothing."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

PAGE_BYTES = 8_000_000


def pages_of(entries: Sequence[T], sizes: Sequence[int]) -> Iterator[list[T]]:
    """Split entries into pages by their sizes, in order. One that is larger than a page gets a page to itself."""
    return split_by_size(entries, sizes, PAGE_BYTES, lambda _: len(entries))


def split_by_size(
    entries: Sequence[T], sizes: Sequence[int], most_bytes: int, most_entries: Callable[[int], int]
) -> Iterator[list[T]]:
    """Split entries into pages within both limits. `most_entries` is given the number of entries still to place."""
    page: list[T] = []
    total = 0
    for done, (entry, size) in enumerate(zip(entries, sizes, strict=True)):
        if page and (total + size > most_bytes or len(page) >= most_entries(len(entries) - done)):
            yield page
            page, total = [], 0
        page.append(entry)
        total += size
    if page:
        yield page


def first_page(entries: Sequence[T], sizes: Sequence[int]) -> list[T]:
    return next(pages_of(entries, sizes), [])

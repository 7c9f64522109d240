"""Searching, sorting, counting and paging a list, in both directions."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import asyncpg
from msgspec import structs

from groundscore_application.database import Queryable
from groundscore_schemas.common import Page
from groundscore_schemas.errors import Invalid
from groundscore_schemas.messages import coded

T = TypeVar("T")
U = TypeVar("U")

# A list in the order of its ids is counted no further, since it can hold millions.
MOST_COUNTED = 10_000
UNKNOWN_CURSOR = coded("unknown_cursor", "`after` or `before` names nothing in this list. Start from its first page.")

_ID = re.compile("[a-z]+_[0-9a-f]{23}")


@dataclass(frozen=True)
class ListQuery:
    """Which page of a list is wanted. `after` and `before` are ids of entries. A leading `-` reverses `sort`."""

    limit: int
    after: str | None = None
    before: str | None = None
    search: str | None = None
    sort: str | None = None
    count: bool = False

    def __post_init__(self) -> None:
        if self.after and self.before:
            raise Invalid(coded("after_and_before", "Give `after` or `before`, but not both."))

    @property
    def cursor(self) -> str | None:
        return self.after or self.before or None

    @property
    def words(self) -> list[str]:
        return (self.search or "").split()

    def matches(self, *texts: str | None) -> bool:
        """Whether each word of the search is in one of the texts, in any letter case."""
        whole = " ".join(filter(None, texts)).casefold()
        return all(word.casefold() in (whole if _may_match_ids(word) else _ID.sub("", whole)) for word in self.words)


@dataclass(frozen=True)
class Orders:
    """The names that a list can be sorted by."""

    names: Collection[str]
    default: str

    def chosen(self, query: ListQuery) -> tuple[str, bool]:
        """The name of the order that a query asks for, and whether it descends."""
        sort = query.sort or self.default
        if (name := sort.removeprefix("-")) not in self.names:
            message = coded(
                "unknown_sort",
                "This list cannot be sorted by {sort!r}. Choose from: {known}.",
                sort=sort[:100],
                known=list(self.names),
            )
            raise Invalid(message)
        return name, sort != name


@dataclass(frozen=True)
class Listing:
    """A list in the database. `rows` selects it, with an `id`. The rest is SQL about those rows, named `entry`."""

    rows: str
    searched: Sequence[str] = ()
    sorts: Mapping[str, str] = field(default_factory=lambda: {"created": "id"})
    default_sort: str = "-created"

    @property
    def orders(self) -> Orders:
        return Orders(self.sorts, self.default_sort)


async def fetch_page(db: Queryable, listing: Listing, query: ListQuery, *values: object) -> Page[asyncpg.Record]:
    """The page of a list that a query asks for. `values` are the parameters of `listing.rows`."""
    name, descending = listing.orders.chosen(query)
    source = f"FROM ({listing.rows}) AS entry WHERE true"
    whole = f"concat_ws(' ', id, {', '.join(listing.searched) or 'NULL'})"
    for text, in_ids in ((whole, True), (f"regexp_replace({whole}, '{_ID.pattern}', '', 'g')", False)):
        if patterns := [_pattern(word) for word in query.words if _may_match_ids(word) == in_ids]:
            values = (*values, patterns)
            source += f" AND {text} ~ ALL(${len(values)}::text[])"
    if listing.sorts[name] == "id":
        return await _page_by_id(db, source, values, query, descending)
    # No index has this order, so every entry is read in any case. Ties go to the newest.
    order = f"{listing.sorts[name]} {'DESC' if descending else 'ASC'} NULLS LAST, id DESC"
    ids = cut_page(await db.fetchval(f"SELECT array_agg(id ORDER BY {order}) {source}", *values) or [], query)
    found = await db.fetch(f"SELECT * {source} AND id = ANY(${len(values) + 1})", *values, ids.data)
    rows = {row["id"]: row for row in found}
    return with_data(ids, [rows[each] for each in ids.data if each in rows])


def cut_page(ids: Sequence[str], query: ListQuery) -> Page[str]:
    """The wanted page of a whole list that is already searched and sorted."""
    if query.cursor and query.cursor not in ids:
        raise Invalid(UNKNOWN_CURSOR)
    if query.before:
        end = ids.index(query.before)
        start = max(0, end - query.limit)
    else:
        start = ids.index(query.after) + 1 if query.after else 0
        end = start + query.limit
    page = Page(list(ids[start:end]), end < len(ids), has_previous=start > 0)
    if query.count:
        page.total, page.offset = len(ids), start
    return page


def page_from_cursor(nearest_first: Sequence[T], query: ListQuery, size: int | None = None) -> Page[T]:
    """A page of what was found by walking away from the cursor, for one more entry than the page holds."""
    entries = list(nearest_first[: query.limit if size is None else size])
    goes_on = len(nearest_first) > len(entries)
    if query.before:
        return Page(entries[::-1], True, has_previous=goes_on)
    return Page(entries, goes_on, has_previous=bool(query.after))


def with_data(page: Page[Any], data: list[T]) -> Page[T]:
    return structs.replace(page, data=data)


def converted(page: Page[T], convert: Callable[[T], U]) -> Page[U]:
    return with_data(page, [convert(entry) for entry in page.data])


async def _page_by_id(
    db: Queryable, source: str, values: Sequence[object], query: ListQuery, descending: bool
) -> Page[asyncpg.Record]:
    walks_down, extra = descending != bool(query.before), f"${len(values) + 1}"
    rows = await db.fetch(
        f"""
        SELECT * {source} AND ({extra}::text IS NULL OR id {"<" if walks_down else ">"} {extra})
        ORDER BY id {"DESC" if walks_down else "ASC"} LIMIT {query.limit + 1}
        """,
        *values,
        query.cursor,
    )
    page = page_from_cursor(rows, query)
    if query.count:
        ((total, earlier),) = await db.fetch(
            f"""
            SELECT count(*), count(*) FILTER (WHERE id {">" if descending else "<"} {extra})
            FROM (SELECT id {source} ORDER BY id {"DESC" if descending else "ASC"} LIMIT {MOST_COUNTED + 1}) AS counted
            """,
            *values,
            page.data[0]["id"] if page.data else None,
        )
        page.total, page.total_is_partial = min(total, MOST_COUNTED), total > MOST_COUNTED
        page.offset = earlier if page.data and earlier <= MOST_COUNTED else None
    return page


def _may_match_ids(word: str) -> bool:
    """Whether to look for a word in ids. A short one, such as the 2 of "support-bot 2", is in most by chance."""
    return len(word) >= 6


def _pattern(word: str) -> str:
    """A regular expression for the word in any letter case, since the database may know only the cases of ASCII.

    Each character is given by its number, so that none has a meaning of its own, and NUL can be sent.
    """
    cases = ({character, character.lower(), character.upper()} for character in word)
    return "".join("[" + "".join(f"\\U{ord(case):08x}" for case in each if len(case) == 1) + "]" for each in cases)

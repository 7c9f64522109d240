"""A run's answers as a list that can be filtered, searched, sorted and counted."""

import math
import time
from collections.abc import AsyncIterator
from dataclasses import replace
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from groundscore_application.database import Queryable
from groundscore_application.listing import UNKNOWN_CURSOR, ListQuery, Orders, page_from_cursor, with_data
from groundscore_application.pages import first_page
from groundscore_application.runs.details import ItemPlace
from groundscore_application.runs.filters import ItemFilter, matching_mask
from groundscore_application.runs.items import position_of
from groundscore_application.runs.results import list_results, load_results
from groundscore_application.runs.sizes import detail_sizes
from groundscore_application.runs.text_search import search_texts
from groundscore_core.scoring.formula import Formula
from groundscore_core.scoring.scorecard import CHECKS, CHECKS_PASSED
from groundscore_core.scoring.tally import Tally
from groundscore_schemas.common import Page
from groundscore_schemas.errors import Invalid
from groundscore_schemas.results import ItemResult
from groundscore_schemas.runs import Run

Positions: TypeAlias = NDArray[np.intp]

ORDERS = Orders(("posted", "faults"), "posted")
TALLY_COLUMNS = {name: f"coalesce(tally[{number}], 0)" for number, name in enumerate(Tally.__struct_fields__, 1)}

_SEARCHED_AT_ONCE = 500


def _in_sql(formula: Formula) -> str:
    added = " + ".join(TALLY_COLUMNS[name] for name in formula.added)
    return " - ".join([added, *(TALLY_COLUMNS[name] for name in formula.subtracted)])


# The share and the number of an answer's checks that failed, as for the scorecard's worst answers.
_FAULTS = f"""
    SELECT array_agg(position ORDER BY faults / checked DESC, faults DESC, position) FROM (
        SELECT position, checked, least(checked - passed, checked) AS faults FROM (
            SELECT position, {_in_sql(CHECKS)} AS checked, {_in_sql(CHECKS_PASSED)} AS passed
            FROM results WHERE run_id = $1 AND scored AND position < $2
        ) AS counts
    ) AS answers WHERE checked > 0 AND faults > 0
"""


class FoundPositions(NamedTuple):
    """A page of positions. A search that ran out of time goes on from `stopped_at`, with `unsearched` answers to go."""

    page: Page[int]
    stopped_at: int | None = None
    unsearched: int = 0


async def browse_results(db: Queryable, run: Run, only: ItemFilter, query: ListQuery) -> Page[ItemResult]:
    """A page of a run's results, filtered, searched and sorted. The query's cursors are the ids of items."""
    if not (query.before or query.words or query.sort or query.count):
        # Paging straight through a run needs no look at the whole of it.
        page = await list_results(db, run, query.limit, query.after, only)
        page.has_previous = query.after is not None
        return page
    after, before = [each and str(await position_of(db, run.id, each)) for each in (query.after, query.before)]
    found = await browse_positions(db, run, only, replace(query, after=after, before=before))
    return with_data(found.page, await load_results(db, run.id, found.page.data))


async def browse_positions(
    db: Queryable, run: Run, only: ItemFilter, query: ListQuery, seconds: float = math.inf
) -> FoundPositions:
    """A page of the positions of a run's items, filtered, searched and sorted.

    The query's cursors are positions. A search reads text for about `seconds`, and then gives what it has.
    """
    deadline = time.monotonic() + seconds
    wanted = await matching_mask(db, run, only)
    ahead, behind = (each[wanted[each]] for each in _split_at_cursor(await _in_order(db, run, query), query))
    stopped_at, unsearched, is_counted = None, 0, query.count
    if query.words:
        # What lies behind the cursor is searched only for the count.
        both = np.concatenate((ahead, behind)) if query.count else ahead
        matches = np.zeros(len(both), np.bool_)
        searched = 0
        async for part in _search(db, run, both, query):
            matches[searched : searched + len(part)] = part
            searched += len(part)
            if time.monotonic() > deadline or (not query.count and matches.sum() > query.limit):
                break
        if searched < len(ahead) and matches.sum() <= query.limit:
            stopped_at, unsearched = int(ahead[searched - 1]), len(ahead) - searched
        is_counted = query.count and searched == len(both)
        ahead, behind = both[: len(ahead)][matches[: len(ahead)]], both[len(ahead) :][matches[len(ahead) :]]
    nearest = ahead[: query.limit + 1].tolist()
    size = len(first_page(nearest[: query.limit], await detail_sizes(db, run.id, nearest[: query.limit])))
    page = page_from_cursor(nearest, query, size)
    if is_counted:
        page.total, page.offset = len(ahead) + len(behind), len(ahead) - size if query.before else len(behind)
    return FoundPositions(page, stopped_at, unsearched) if size == len(nearest) else FoundPositions(page)


async def _in_order(db: Queryable, run: Run, query: ListQuery) -> Positions:
    name, descending = ORDERS.chosen(query)
    positions = np.arange(run.counts.items)
    if name == "posted":
        return positions[::-1] if descending else positions
    worst = np.array(await db.fetchval(_FAULTS, run.id, run.counts.items) or [], np.intp)
    faultless = np.delete(positions, worst)
    return np.concatenate((worst, faultless) if descending else (faultless, worst[::-1]))


def _split_at_cursor(order: Positions, query: ListQuery) -> tuple[Positions, Positions]:
    """Split an order into what lies beyond the cursor, nearest first, and the rest."""
    if query.cursor is None:
        return order, order[:0]
    if not (query.cursor.isdecimal() and len(query.cursor) < 10 and int(query.cursor) < len(order)):
        raise Invalid(UNKNOWN_CURSOR)
    walk = order[::-1] if query.before else order
    beyond = int(np.argmax(walk == int(query.cursor))) + 1
    return walk[beyond:], walk[:beyond]


async def _search(db: Queryable, run: Run, positions: Positions, query: ListQuery) -> AsyncIterator[list[bool]]:
    for start in range(0, len(positions), _SEARCHED_AT_ONCE):
        places = [ItemPlace(run.id, position) for position in positions[start : start + _SEARCHED_AT_ONCE].tolist()]
        async for part in search_texts(db, places, query):
            yield part

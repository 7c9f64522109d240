"""What answers.html shows: a page of a run's answers, filtered, searched and sorted."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from groundscore_application.database import Pool
from groundscore_application.listing import with_data
from groundscore_application.runs.browsing import ORDERS, browse_positions
from groundscore_application.runs.details import ItemPlace, details_at
from groundscore_application.runs.filters import ItemFilter, matching_positions
from groundscore_application.runs.items import position_of
from groundscore_application.runs.scorecards import stored_scorecard
from groundscore_schemas.errors import NotFound
from groundscore_schemas.results import Finding
from groundscore_schemas.runs import Run
from groundscore_service.console.listing import list_view
from groundscore_service.context import AnyRequest

# A page must come quickly, so a search of a large run goes on over several.
SEARCH_SECONDS = 0.12
# Sorting by faults reads every result. For a larger run, the scorecard has the worst answers.
_MOST_SORTED = 25_000


async def answer_list(request: AnyRequest, db: Pool, run: Run, only: ItemFilter) -> dict[str, Any]:
    view = list_view(request, ORDERS, filters=("finding", "tags"))
    found = await browse_positions(db, run, only, view.query, SEARCH_SECONDS)
    places = [ItemPlace(run.id, position) for position in found.page.data]
    details = await details_at(db, places)
    named = None
    # An id outlives erasure, and is found at once in a run of any size.
    if view.query.words and (found.unsearched or not places):
        with contextlib.suppress(NotFound):
            named = await position_of(db, run.id, view.given("search"))
    return {
        "run": run,
        "view": view,
        "found": found,
        "answers": with_data(found.page, [details[place] for place in places]),
        "named": named,
        "sorts": ORDERS.names if run.counts.items <= _MOST_SORTED else ["posted"],
        "findings": list(Finding),
        "slices": (await stored_scorecard(db, run.id)).slices if run.finished_at else [],
    }


async def answer_after(request: AnyRequest, db: Pool, run: Run, only: ItemFilter, position: int) -> Sequence[int]:
    """The position of the list's next answer, if it has one that a short search finds."""
    query = list_view(request, ORDERS, rows=1).query
    if not query.words and query.sort == ORDERS.default:
        return await matching_positions(db, run, position + 1, 1, only)
    onwards = replace(query, after=str(position), before=None, count=False)
    return (await browse_positions(db, run, only, onwards, SEARCH_SECONDS)).page.data

"""How many of a sample's tasks make a page."""

from collections.abc import Sequence

from groundscore_application.database import Queryable
from groundscore_application.gold.samples import SampleState
from groundscore_application.pages import first_page
from groundscore_application.runs.sizes import item_sizes


async def page_of_tasks(db: Queryable, state: SampleState, numbers: Sequence[int]) -> list[int]:
    """The first of these tasks that fit on a page. Each repeats its answer and sources, so it has its item's size."""
    positions = [state.task(number).position for number in numbers]
    return first_page(numbers, await item_sizes(db, state.row["run_id"], positions))

"""Items with their verdicts, from any number of runs."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from groundscore_application.database import Queryable
from groundscore_application.runs.items import load_items
from groundscore_application.runs.results import load_results
from groundscore_application.runs.sizes import detail_sizes
from groundscore_schemas.scorecards import ItemDetail


class ItemPlace(NamedTuple):
    run_id: str
    position: int


async def sizes_at(db: Queryable, places: Sequence[ItemPlace]) -> dict[ItemPlace, int]:
    sizes = {}
    for run_id, positions in _by_run(places).items():
        for position, size in zip(positions, await detail_sizes(db, run_id, positions), strict=True):
            sizes[ItemPlace(run_id, position)] = size
    return sizes


async def details_at(db: Queryable, places: Sequence[ItemPlace]) -> dict[ItemPlace, ItemDetail]:
    details = {}
    for run_id, positions in _by_run(places).items():
        items = await load_items(db, run_id, positions)
        for result in await load_results(db, run_id, positions):
            details[ItemPlace(run_id, result.position)] = ItemDetail(items.get(result.position), result)
    return details


def _by_run(places: Sequence[ItemPlace]) -> dict[str, list[int]]:
    positions = defaultdict(list)
    for run_id, position in places:
        positions[run_id].append(position)
    return positions

"""How long labelling a sample of a run would take, before it is drawn."""

import random

from groundscore_application.database import Queryable
from groundscore_application.pages import first_page
from groundscore_application.runs.items import load_items
from groundscore_application.runs.results import load_results
from groundscore_application.runs.sizes import detail_sizes
from groundscore_application.threads import off_loop
from groundscore_core.gold.correction import in_population
from groundscore_core.gold.effort import Workload, default_size, effort_of, expected_workload
from groundscore_core.scoring.tally import plain_tally
from groundscore_schemas.runs import Run
from groundscore_schemas.samples import Effort

_PILOT_ANSWERS = 100


async def estimate_effort(db: Queryable, run: Run, size: int | None = None) -> Effort:
    """The effort of labelling a sample of `size` answers, by default as many as a draw would choose."""
    readings = await pilot(db, run)
    return effort_of(readings, min(default_size(readings) if size is None else size, run.counts.scored))


async def pilot(db: Queryable, run: Run) -> list[Workload]:
    """The workload of a few of the run's answers, always the same ones, and chosen apart from any sample's."""
    chosen = random.Random(0).sample(range(run.counts.items), min(_PILOT_ANSWERS, run.counts.items))
    sizes = await detail_sizes(db, run.id, chosen)
    positions = sorted(first_page(chosen, sizes))
    items, results = await load_items(db, run.id, positions), await load_results(db, run.id, positions)
    drawable = [each for each in results if each.position in items and in_population(plain_tally(each))]
    return await off_loop(sum(sizes), lambda: [expected_workload(items[each.position], each) for each in drawable])

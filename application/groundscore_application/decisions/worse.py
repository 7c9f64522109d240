"""The answers that got worse in a gate decision, each beside its baseline's."""

import msgspec

from groundscore_application.access import Caller
from groundscore_application.database import Queryable
from groundscore_application.pages import first_page
from groundscore_application.runs.details import ItemPlace, details_at, sizes_at
from groundscore_application.runs.items import positions_of
from groundscore_schemas.common import Page
from groundscore_schemas.gates import GateDecision, WorseAnswer, WorseItem


async def list_worse(
    db: Queryable, caller: Caller, decision: GateDecision, limit: int, after: int = 0
) -> Page[WorseAnswer]:
    """A page of the answers that got worse, after the rank `after`. An earlier release kept only the first 100."""
    items = decision.worse_items[after : after + limit + 1]
    query = "SELECT body FROM further_worse_items WHERE gate_id = $1 AND rank > $2 AND rank <= $3 ORDER BY rank"
    for row in await db.fetch(query, decision.id, after, after + limit + 1):
        items.append(msgspec.json.decode(row["body"], type=WorseItem))
    in_run = await _places(db, decision.run.id, [item.id for item in items[:limit]])
    in_baseline = await _places(db, decision.baseline.id, [item.baseline_id for item in items[:limit]])
    pairs = list(zip(in_run, in_baseline, strict=True))
    sizes = await sizes_at(db, [place for pair in pairs for place in pair])
    page = first_page(pairs, [sizes[new] + sizes[old] for new, old in pairs])
    details = await details_at(db, [place for pair in page for place in pair])
    answers = [
        WorseAnswer(after + at + 1, items[at].changes, details[new], details[old]) for at, (new, old) in enumerate(page)
    ]
    return Page(answers, len(items) > len(page))


async def _places(db: Queryable, run_id: str, item_ids: list[str]) -> list[ItemPlace]:
    return [ItemPlace(run_id, position) for position in await positions_of(db, run_id, item_ids)]

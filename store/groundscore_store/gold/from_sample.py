"""Freezing a labelled and settled sample as a gold version."""

from groundscore_core.gold.versions import Draft, NewPair
from groundscore_schemas.errors import Conflict
from groundscore_schemas.gold import FreezeRequest, GoldVersion, PairText, Passage
from groundscore_schemas.messages import coded
from groundscore_store.access import Caller, Permission
from groundscore_store.database import Pool
from groundscore_store.gold.freezing import freeze
from groundscore_store.gold.labelling import show_tasks
from groundscore_store.gold.samples import load_state
from groundscore_store.runs.items import decode_tags


async def freeze_sample(db: Pool, caller: Caller, sample_id: str, request: FreezeRequest) -> GoldVersion:
    """Each task becomes a pair, unless its text has been erased."""
    caller.require(Permission.SUBMIT)
    state = await load_state(db, caller.project_id, sample_id)
    found, run_id = state.consensus, state.row["run_id"]
    if state.status != "labelled":
        message = coded(
            "sample_not_labelled",
            "The sample cannot be frozen yet: {tasks} tasks lack final labels, and {disputes} disputes are unsettled.",
            tasks=len(found.short),
            disputes=len(found.unsettled),
        )
        raise Conflict(message)
    items = {item.position: item for item in state.items}
    query = "SELECT position, tags FROM items WHERE run_id = $1 AND position = ANY($2)"
    tags = {position: decode_tags(stored) for position, stored in await db.fetch(query, run_id, list(items))}
    pairs = []
    for shown in await show_tasks(db, state, list(found.labels), {}):
        if shown.claim is not None:
            task = state.task(shown.id)
            passages = tuple(Passage(source.text or "", source.title) for source in shown.sources)
            pair = NewPair(
                id=f"{run_id}:{task.position}:{task.statement}:{'+'.join(map(str, task.sources))}",
                text=PairText(shown.claim, passages, shown.question, shown.context),
                label=found.labels[shown.id],
                tags=tags[task.position],
                hard=items[task.position].hard is not None,
                group=str(task.position),
                origin=(run_id, task.position),
            )
            pairs.append(pair)
    labelled_by = state.row["labelled_by"]
    draft = Draft(request.name, pairs, state.guideline, labelled_by, request.append, state.agreement, sample_id)
    return await freeze(db, caller, draft)

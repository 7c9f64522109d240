"""Freezing a labelled and settled sample as a gold version."""

from groundscore_application.access import Caller
from groundscore_application.database import Pool
from groundscore_application.gold.freezing import freeze
from groundscore_application.gold.labelling import show_tasks
from groundscore_application.gold.samples import SampleState, line_of, load_state, state_of
from groundscore_application.gold.sets import last_frozen
from groundscore_application.runs.items import decode_tags
from groundscore_core.gold.consensus import pooled_agreement
from groundscore_core.gold.versions import DraftVersion, NewPair
from groundscore_schemas.errors import Conflict
from groundscore_schemas.gold import FreezeRequest, GoldVersion, PairText, Passage
from groundscore_schemas.messages import coded


async def freeze_sample(db: Pool, caller: Caller, sample_id: str, request: FreezeRequest) -> GoldVersion:
    """Freeze a sample as a gold version, together with the finished samples that it extends.

    Those that a model labelled are never mixed with those that people did.
    """
    state = await load_state(db, caller.project_id, sample_id)
    found, labelled_by = state.consensus, state.row["labelled_by"]
    if state.status != "labelled":
        message = coded(
            "sample_not_labelled",
            "The sample cannot be frozen yet: {tasks} tasks lack final labels, and {disputes} disputes are unsettled.",
            tasks=len(found.short),
            disputes=len(found.unsettled),
        )
        raise Conflict(message)
    earlier = [await state_of(db, row) for row in await line_of(db, state.row) if row["id"] < sample_id]
    line = [each for each in (*earlier, state) if each.status == "labelled" and each.row["labelled_by"] == labelled_by]
    # What the set already has may have been corrected since, and stays as it is.
    earlier_ids = [each.row["id"] for each in earlier]
    frozen = await last_frozen(db, caller.project_id, earlier_ids, request.name) if request.append else None
    unfrozen = [each for each in line if not frozen or each.row["id"] > frozen.sample_id]
    # A hard case of one sample may be drawn in the next, whose labels then count.
    pairs = {pair.id: pair for each in unfrozen for pair in await _pairs(db, each)}
    agreement = pooled_agreement([(each.tasks, each.votes) for each in line])
    draft = DraftVersion(
        request.name, list(pairs.values()), state.guideline, labelled_by, request.append, agreement, sample_id
    )
    return await freeze(db, caller, draft)


async def _pairs(db: Pool, state: SampleState) -> list[NewPair]:
    """A gold pair for each labelled task whose text has not been erased."""
    found, run_id = state.consensus, state.row["run_id"]
    items = {item.position: item for item in state.items}
    query = "SELECT position, tags FROM items WHERE run_id = $1 AND position = ANY($2)"
    tags = {position: decode_tags(stored) for position, stored in await db.fetch(query, run_id, list(items))}
    pairs = []
    for shown in await show_tasks(db, state, list(found.labels)):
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
    return pairs

"""Tasks on which annotators disagree, and settling them."""

from groundscore_schemas.common import Label, Page
from groundscore_schemas.errors import Invalid
from groundscore_schemas.messages import coded
from groundscore_schemas.samples import Dispute, Sample, Settlement, SettleRequest, Vote
from groundscore_store.access import Caller
from groundscore_store.audit.rows import bind_rows
from groundscore_store.database import Pool, Queryable, transaction
from groundscore_store.events import record_event
from groundscore_store.gold.corrections import publish_correction
from groundscore_store.gold.labelling import check_tasks, locked_state, show_tasks
from groundscore_store.gold.samples import get_sample, load_state
from groundscore_store.gold.task_pages import page_of_tasks
from groundscore_store.gold.words import get_words, put_words
from groundscore_store.ids import next_id


async def list_disputes(
    db: Queryable, caller: Caller, sample_id: str, limit: int, after: int = 0, *, unsettled: bool = False
) -> Page[Dispute]:
    """The judge's label is never shown here, so that it cannot sway a ruling."""
    state = await load_state(db, caller.project_id, sample_id)
    state.require_open_to(caller)
    numbers = [task for task in (state.consensus.unsettled if unsettled else state.consensus.disputed) if task > after]
    page = await page_of_tasks(db, state, numbers[:limit])
    rulings = {number: state.settlements[number] for number in page if number in state.settlements}
    digests = (row[column] for row in rulings.values() for column in ("name_digest", "note_digest"))
    words = await get_words(db, caller.project_id, digests)
    disputes = []
    for task in await show_tasks(db, state, page, {}):
        votes = [
            Vote(each.id, each.actor, each.name, each.labels[task.id])
            for each in state.annotators
            if each.id and each.final and task.id in each.labels
        ]
        settlement = None
        if row := rulings.get(task.id):
            name, note = words.get(row["name_digest"]), words.get(row["note_digest"])
            settlement = Settlement(Label(row["label"]), row["actor"], name, note, row["created_at"])
        disputes.append(Dispute(task.id, task, votes, settlement))
    return Page(disputes, len(numbers) > len(page))


async def settle(db: Pool, caller: Caller, sample_id: str, request: SettleRequest) -> Sample:
    """A dispute can be settled again. Each ruling stays on record, and the last one counts."""
    project_id, batch_id = caller.project_id, await next_id(db, "rul")
    async with transaction(db) as conn:
        state = await locked_state(conn, caller, sample_id)
        settler = state.annotator(caller, request.annotator)
        state.require_open_to(caller)
        tasks = [ruling.task for ruling in request.settlements]
        check_tasks(state, tasks, "settlements")
        if agreed := sorted(set(tasks).difference(state.consensus.disputed)):
            raise Invalid(coded("task_not_disputed", "Task {task} is not in dispute.", task=agreed[0]))
        name = await put_words(conn, project_id, settler.name, batch_id)
        # A note may well quote its item, so it is erased with it.
        run_id = state.row["run_id"]
        notes = [
            await put_words(conn, project_id, ruling.note, batch_id, (run_id, state.task(ruling.task).position))
            for ruling in request.settlements
        ]
        await conn.executemany(
            """
            INSERT INTO settlements (project_id, sample_id, batch_id, task, label, actor, name_digest, note_digest)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
            """,
            [
                (project_id, sample_id, batch_id, ruling.task, ruling.label, caller.actor, name, note)
                for ruling, note in zip(request.settlements, notes, strict=True)
            ],
        )
        rows = [await bind_rows(conn, "settlements", batch_id=batch_id)]
        await record_event(conn, caller, "sample.settled", sample_id, rows=rows, disputes=len(tasks))
        await publish_correction(conn, caller, state.row)
        return await get_sample(conn, caller, sample_id)

"""Tasks on which annotators disagree, and settling them."""

from collections.abc import Sequence
from datetime import timedelta

from groundscore_application.access import Caller
from groundscore_application.audit.rows import bind_rows
from groundscore_application.database import Pool, Queryable, transaction
from groundscore_application.events import record_event
from groundscore_application.gold.annotators import Annotator
from groundscore_application.gold.corrections import publish_correction
from groundscore_application.gold.labelling import check_tasks, show_tasks, starting_after
from groundscore_application.gold.samples import SampleState, get_sample, load_state, locked_state
from groundscore_application.gold.task_pages import page_of_tasks
from groundscore_application.gold.words import get_words, put_words
from groundscore_application.ids import next_id
from groundscore_schemas.common import Label, Page
from groundscore_schemas.errors import Conflict, Invalid
from groundscore_schemas.messages import coded
from groundscore_schemas.samples import Dispute, Ruling, Sample, Settlement, SettleRequest, Vote

_LEASE = timedelta(minutes=10)


async def list_disputes(
    db: Queryable, caller: Caller, sample_id: str, limit: int, after: int = 0, *, unsettled: bool = False
) -> Page[Dispute]:
    state = await load_state(db, caller.project_id, sample_id)
    state.require_open_to(caller)
    numbers = [task for task in (state.consensus.unsettled if unsettled else state.consensus.disputed) if task > after]
    page = await page_of_tasks(db, state, numbers[:limit])
    return Page(await _shown(db, state, page), len(numbers) > len(page))


async def next_dispute(db: Pool, caller: Caller, sample_id: str, after: int = 0) -> Page[Dispute]:
    """One open dispute: if there is any, one that nobody else has just been given."""
    async with transaction(db) as conn:
        state = await locked_state(conn, caller, sample_id)
        state.require_open_to(caller)
        waiting = starting_after(state.consensus.unsettled, after)
        query = "SELECT task FROM dispute_leases WHERE sample_id = $1 AND actor <> $2 AND expires_at > now()"
        leased = {task for (task,) in await conn.fetch(query, sample_id, caller.actor)}.intersection(waiting)
        # A ruling on fewer sources may settle the task of more, so that one waits too.
        free = [task for task in waiting if leased.isdisjoint([task, *state.narrower.get(task, ())])]
        given = (free or waiting)[:1]
        if free:
            await conn.execute(
                """
                INSERT INTO dispute_leases (project_id, sample_id, actor, task, expires_at)
                VALUES ($1, $2, $3, $4, now() + $5)
                ON CONFLICT (sample_id, actor) DO UPDATE SET task = excluded.task, expires_at = excluded.expires_at
                """,
                caller.project_id,
                sample_id,
                caller.actor,
                free[0],
                _LEASE,
            )
    return Page(await _shown(db, state, given), len(waiting) > 1)


async def settle(db: Pool, caller: Caller, sample_id: str, request: SettleRequest) -> Sample:
    """Record rulings on disputes.

    A dispute can be settled again. Each ruling stays on record, and the last one counts.
    """
    project_id, batch_id = caller.project_id, await next_id(db, "rul")
    async with transaction(db) as conn:
        state = await locked_state(conn, caller, sample_id)
        settler = state.annotator(caller, request.annotator)
        state.require_open_to(caller)
        state.refuse_if_closed()
        tasks = [ruling.task for ruling in request.settlements]
        check_tasks(state, tasks, "settlements")
        if agreed := sorted(set(tasks).difference(state.consensus.disputed)):
            raise Invalid(coded("task_not_disputed", "Task {task} is not in dispute.", task=agreed[0]))
        await _refuse_unseen_overruling(conn, state, caller, settler, request.settlements)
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


async def _refuse_unseen_overruling(
    db: Queryable, state: SampleState, caller: Caller, settler: Annotator, rulings: Sequence[Ruling]
) -> None:
    for ruling in rulings:
        earlier = state.settlements.get(ruling.task)
        if earlier is None or earlier["label"] in (ruling.label, ruling.replaces):
            continue
        name = (await get_words(db, caller.project_id, [earlier["name_digest"]])).get(earlier["name_digest"])
        if (earlier["actor"], name) != (caller.actor, settler.name):
            message = coded(
                "dispute_already_settled",
                "Someone else has settled task {task} as {label}. To overrule them, give that label in `replaces`.",
                task=ruling.task,
                label=earlier["label"],
            )
            raise Conflict(message)


async def _shown(db: Queryable, state: SampleState, numbers: Sequence[int]) -> list[Dispute]:
    """The disputes on these tasks. The judge's label is left out, so that it cannot sway a ruling."""
    rulings = {number: state.settlements[number] for number in numbers if number in state.settlements}
    digests = (row[column] for row in rulings.values() for column in ("name_digest", "note_digest"))
    words = await get_words(db, state.row["project_id"], digests)
    voters = [
        (each.id, each, state.implied_for(each)) for each in state.annotators if each.id and each.id in state.votes
    ]
    disputes = []
    for task in await show_tasks(db, state, numbers):
        votes = []
        for voter_id, voter, implied in voters:
            if task.id in voter.labels:
                votes.append(Vote(voter_id, voter.actor, voter.name, voter.labels[task.id], None, voter.key_name))
            elif task.id in implied:
                votes.append(Vote(voter_id, voter.actor, voter.name, Label.SUPPORTED, implied[task.id], voter.key_name))
        settlement = None
        if row := rulings.get(task.id):
            name, note = words.get(row["name_digest"]), words.get(row["note_digest"])
            settlement = Settlement(Label(row["label"]), row["actor"], name, note, row["created_at"])
        disputes.append(Dispute(task.id, task, votes, settlement, state.consensus.implied.get(task.id)))
    return disputes

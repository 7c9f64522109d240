"""Labelling a sample blind."""

from collections.abc import Sequence
from dataclasses import dataclass

import asyncpg

from groundscore_application.access import Caller
from groundscore_application.audit.rows import bind_rows
from groundscore_application.database import Connection, Pool, Queryable, transaction
from groundscore_application.events import record_event
from groundscore_application.gold.annotators import Annotator
from groundscore_application.gold.corrections import publish_correction
from groundscore_application.gold.samples import SampleState, load_state, locked_state
from groundscore_application.gold.task_pages import page_of_tasks
from groundscore_application.gold.words import put_words
from groundscore_application.ids import next_id
from groundscore_application.pages import pages_of
from groundscore_application.runs.items import load_items
from groundscore_application.runs.results import load_results
from groundscore_application.runs.sizes import detail_sizes
from groundscore_schemas.common import Page
from groundscore_schemas.errors import Conflict, Fault, Invalid, bad_field
from groundscore_schemas.items import Item
from groundscore_schemas.messages import coded
from groundscore_schemas.results import ItemResult
from groundscore_schemas.samples import LabelsRequest, Progress, ShownTask


@dataclass(frozen=True)
class NextTask:
    """Where an annotator stands in the sample `id`. `task` is None once nothing is left to label."""

    id: str
    name: str | None
    guideline: str | None
    closed: bool
    needs_labels: bool
    progress: Progress
    task: ShownTask | None


async def next_task(db: Queryable, caller: Caller, sample_id: str, after: int = 0, chosen: int = 0) -> NextTask:
    """The `chosen` task, or else the first that is left after `after`. Skipped tasks come round again at the end."""
    state = await load_state(db, caller.project_id, sample_id)
    annotator = state.annotator(caller)
    numbers = [chosen] if chosen in state.numbers else starting_after(state.left_for(annotator), after)
    shown = await show_tasks(db, state, numbers[:1], annotator)
    return NextTask(
        id=sample_id,
        name=state.name,
        guideline=state.guideline,
        closed=state.closed,
        needs_labels=state.status == "labelling",
        progress=state.progress(annotator),
        task=shown[0] if shown else None,
    )


def starting_after(numbers: Sequence[int], after: int) -> list[int]:
    """The numbers above `after`, and then the others."""
    return sorted(numbers, key=lambda number: number <= after)


async def list_tasks(
    db: Queryable,
    caller: Caller,
    sample_id: str,
    limit: int,
    after: int = 0,
    *,
    unlabelled: bool = False,
    annotator: str | None = None,
) -> Page[ShownTask]:
    """A page of a sample's tasks, with the caller's own labels and nobody else's."""
    state = await load_state(db, caller.project_id, sample_id)
    own = state.annotator(caller, annotator)
    numbers = [number for number in (state.left_for(own) if unlabelled else state.numbers) if number > after]
    page = await page_of_tasks(db, state, numbers[:limit])
    return Page(await show_tasks(db, state, page, own), len(numbers) > len(page))


async def give_labels(db: Pool, caller: Caller, sample_id: str, request: LabelsRequest) -> Progress:
    async with transaction(db) as conn:
        state = await locked_state(conn, caller, sample_id)
        annotator = state.annotator(caller, request.annotator)
        await record_labels(conn, caller, state, annotator, request)
        return state.progress(annotator)


async def record_labels(
    conn: Connection,
    caller: Caller,
    state: SampleState,
    annotator: Annotator,
    request: LabelsRequest,
    sheet: str | None = None,
) -> None:
    """Save the request's labels, and apply them to `annotator`. The state must be locked."""
    tasks, labels = [given.task for given in request.labels], [given.label for given in request.labels]
    check_tasks(state, tasks, "labels")
    if annotator.final:
        # A repeat of the last request, whose reply may have been lost, changes nothing.
        if any(annotator.labels.get(task) != label for task, label in zip(tasks, labels, strict=True)):
            message = coded("labels_final", "These labels were handed in as final, and can no longer be changed.")
            raise Conflict(message)
    elif tasks or request.final:
        state.refuse_if_closed()
        # By then everyone can see the disputes, and a scorecard or a gold set may rest on the labels.
        late = request.final and state.status != "labelling"
        annotator.apply(await _save(conn, caller, state.row["id"], annotator, request, late, sheet))
        if request.final and not late:
            await publish_correction(conn, caller, state.row)


def check_tasks(state: SampleState, tasks: Sequence[int], field: str) -> None:
    message = coded("task_out_of_range", "The sample's tasks run from 1 to {tasks}", tasks=len(state.tasks))
    unknown = [Fault.of(f"{field}[{at}].task", message) for at, task in enumerate(tasks) if task not in state.numbers]
    if unknown:
        raise Invalid(bad_field(unknown[0]), unknown[:100])


async def show_tasks(
    db: Queryable, state: SampleState, numbers: Sequence[int], annotator: Annotator | None = None
) -> list[ShownTask]:
    """These tasks with their text, and with the labels of `annotator` if one is given."""
    own, implied = (annotator.labels, state.implied_for(annotator)) if annotator else ({}, {})
    run_id, positions = state.row["run_id"], sorted({state.task(number).position for number in numbers})
    items: dict[int, Item] = {}
    results: dict[int, ItemResult] = {}
    for page in pages_of(positions, await detail_sizes(db, run_id, positions)):
        items |= await load_items(db, run_id, page)
        results |= {result.position: result for result in await load_results(db, run_id, page)}
    shown = []
    for number in numbers:
        task = state.task(number)
        item, statement = items.get(task.position), results[task.position].statements[task.statement]
        shown.append(
            ShownTask(
                id=number,
                claim=statement.claim if item else None,
                sources=[item.sources[at] for at in task.sources] if item else [],
                question=item.question if item else None,
                answer=item.answer if item else None,
                start=statement.start,
                end=statement.end,
                label=own.get(number),
                context=statement.context if item else (),
                implied_by=implied.get(number),
            )
        )
    return shown


async def _save(
    conn: Connection,
    caller: Caller,
    sample_id: str,
    annotator: Annotator,
    request: LabelsRequest,
    late: bool,
    sheet: str | None,
) -> asyncpg.Record:
    project_id, batch_id, rows = caller.project_id, await next_id(conn, "lab"), []
    if annotator.id is None:
        annotator.id = await next_id(conn, "ann")
        name = await put_words(conn, project_id, annotator.name, annotator.id)
        insert = "INSERT INTO annotators (id, project_id, sample_id, actor, name_digest) VALUES ($1, $2, $3, $4, $5)"
        await conn.execute(insert, annotator.id, project_id, sample_id, caller.actor, name)
        rows.append(await bind_rows(conn, "annotators", id=annotator.id))
    (batch,) = await conn.fetch(
        """
        INSERT INTO label_batches (id, project_id, annotator_id, tasks, labels, final, late, sheet)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8) RETURNING *
        """,
        batch_id,
        project_id,
        annotator.id,
        [given.task for given in request.labels],
        [given.label for given in request.labels],
        request.final,
        late,
        sheet,
    )
    rows.append(await bind_rows(conn, "label_batches", id=batch_id))
    await record_event(
        conn, caller, "sample.labelled", sample_id, rows=rows, labels=len(request.labels), final=request.final
    )
    return batch

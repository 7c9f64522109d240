"""Labelling a sample blind: one task at a time, or through a spreadsheet."""

import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from groundscore_core.gold.task_sheets import SheetFormat, read_sheet, write_sheet
from groundscore_schemas.common import Label, Page
from groundscore_schemas.errors import Conflict, Fault, Invalid, bad_field
from groundscore_schemas.items import Item
from groundscore_schemas.messages import coded
from groundscore_schemas.results import ItemResult
from groundscore_schemas.samples import LabelsRequest, Progress, ShownTask
from groundscore_store.access import Caller
from groundscore_store.audit.quoted import Quoted, quoting
from groundscore_store.audit.rows import bind_rows
from groundscore_store.database import Connection, Pool, Queryable, transaction
from groundscore_store.events import record_event
from groundscore_store.gold.corrections import publish_correction
from groundscore_store.gold.samples import Annotator, SampleState, load_state, lock_line, sample_row, state_of
from groundscore_store.gold.task_pages import page_of_tasks
from groundscore_store.gold.words import put_words
from groundscore_store.ids import next_id
from groundscore_store.pages import pages_of
from groundscore_store.runs.items import load_items
from groundscore_store.runs.results import load_results
from groundscore_store.runs.sizes import detail_sizes
from groundscore_store.threads import off_loop


@dataclass(frozen=True)
class NextTask:
    """Where an annotator stands in the sample `id`. `task` is None once nothing is left to label."""

    id: str
    guideline: str | None
    progress: Progress
    task: ShownTask | None


async def next_task(db: Queryable, caller: Caller, sample_id: str) -> NextTask:
    state = await load_state(db, caller.project_id, sample_id)
    annotator = state.annotator(caller)
    shown = await show_tasks(db, state, state.tasks_left(annotator.labels)[:1], annotator.labels)
    return NextTask(sample_id, state.guideline, annotator.progress(len(state.tasks)), shown[0] if shown else None)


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
    """With the caller's own labels and nobody else's."""
    state = await load_state(db, caller.project_id, sample_id)
    own = state.annotator(caller, annotator).labels
    numbers = [number for number in (state.tasks_left(own) if unlabelled else state.numbers) if number > after]
    page = await page_of_tasks(db, state, numbers[:limit])
    return Page(await show_tasks(db, state, page, own), len(numbers) > len(page))


async def give_labels(db: Pool, caller: Caller, sample_id: str, request: LabelsRequest) -> Progress:
    async with transaction(db) as conn:
        state = await locked_state(conn, caller, sample_id)
        annotator = state.annotator(caller, request.annotator)
        tasks, labels = [given.task for given in request.labels], [given.label for given in request.labels]
        check_tasks(state, tasks, "labels")
        if annotator.final:
            # A repeat of the last request, whose reply may have been lost, changes nothing.
            if any(annotator.labels.get(task) != label for task, label in zip(tasks, labels, strict=True)):
                message = coded("labels_final", "These labels were handed in as final, and can no longer be changed.")
                raise Conflict(message)
        elif tasks or request.final:
            await _save(conn, caller, sample_id, annotator, request)
            annotator.apply(tasks, labels, request.final)
            if request.final:
                await publish_correction(conn, caller, state.row)
        return annotator.progress(len(state.tasks))


async def export_sheet(
    db: Queryable, caller: Caller, sample_id: str, form: SheetFormat = "xlsx", annotator: str | None = None
) -> tuple[Iterator[bytes], Quoted]:
    """The file is written as its pieces are taken, which takes CPU time."""
    state = await load_state(db, caller.project_id, sample_id)
    own = state.annotator(caller, annotator).labels
    quoted = await quoting(db, caller.project_id, [sample_id, state.row["run_id"]])
    tasks = await show_tasks(db, state, state.tasks_left(), own)
    return write_sheet(sample_id, tasks, state.guideline, form), quoted


async def import_sheet(
    db: Pool,
    caller: Caller,
    sample_id: str,
    sheet: bytes,
    annotator: str | None = None,
    final: bool | None = None,
    encoding: str | None = None,
) -> Progress:
    """Unless `final` says otherwise, the labels are handed in if the sheet leaves no task unlabelled."""
    state = await load_state(db, caller.project_id, sample_id)
    own = state.annotator(caller, annotator).labels
    labels = await off_loop(len(sheet) * 10, read_sheet, io.BytesIO(sheet), sample_id, len(state.tasks), encoding)
    if not labels:
        message = coded(
            "sheet_without_labels", "The sheet's `label` column is empty. Fill it in, save the file, and send it again."
        )
        raise Invalid(message)
    if final is None:
        final = not state.tasks_left(own.keys() | {given.task for given in labels})
    return await give_labels(db, caller, sample_id, LabelsRequest(labels, final, annotator))


async def locked_state(conn: Connection, caller: Caller, sample_id: str) -> SampleState:
    row = await sample_row(conn, caller.project_id, sample_id)
    await lock_line(conn, row)
    return await state_of(conn, row)


def check_tasks(state: SampleState, tasks: Sequence[int], field: str) -> None:
    message = coded("task_out_of_range", "The sample's tasks run from 1 to {tasks}", tasks=len(state.tasks))
    unknown = [Fault.of(f"{field}[{at}].task", message) for at, task in enumerate(tasks) if task not in state.numbers]
    if unknown:
        raise Invalid(bad_field(unknown[0]), unknown[:100])


async def show_tasks(
    db: Queryable, state: SampleState, numbers: Sequence[int], own: Mapping[int, Label]
) -> list[ShownTask]:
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
            )
        )
    return shown


async def _save(conn: Connection, caller: Caller, sample_id: str, annotator: Annotator, request: LabelsRequest) -> None:
    project_id, batch_id, rows = caller.project_id, await next_id(conn, "lab"), []
    if annotator.id is None:
        annotator.id = await next_id(conn, "ann")
        name = await put_words(conn, project_id, annotator.name, annotator.id)
        insert = "INSERT INTO annotators VALUES ($1, $2, $3, $4, $5)"
        await conn.execute(insert, annotator.id, project_id, sample_id, caller.actor, name)
        rows.append(await bind_rows(conn, "annotators", id=annotator.id))
    await conn.execute(
        "INSERT INTO label_batches VALUES ($1, $2, $3, DEFAULT, $4, $5, $6)",
        batch_id,
        project_id,
        annotator.id,
        [given.task for given in request.labels],
        [given.label for given in request.labels],
        request.final,
    )
    rows.append(await bind_rows(conn, "label_batches", id=batch_id))
    await record_event(
        conn, caller, "sample.labelled", sample_id, rows=rows, labels=len(request.labels), final=request.final
    )

"""Scoring a stored run's answers with another judge."""

import msgspec

from groundscore_application.access import Caller
from groundscore_application.audit.rows import bind_rows
from groundscore_application.audit.texts import Copy, note_copies
from groundscore_application.database import Connection, Pool, transaction
from groundscore_application.decisions.sides import whole_run
from groundscore_application.events import record_event
from groundscore_application.idempotency import Idempotency, earlier_subject
from groundscore_application.ids import next_id
from groundscore_application.pages import pages_of
from groundscore_application.runs.intake import add_items, open_run
from groundscore_application.runs.items import load_items
from groundscore_application.runs.records import get_run
from groundscore_application.runs.sizes import item_sizes
from groundscore_core.intake import Batch
from groundscore_schemas.errors import Conflict
from groundscore_schemas.history import RejudgeRequest
from groundscore_schemas.messages import coded
from groundscore_schemas.runs import Run, RunOptions

_PAGE = 1_000


async def rejudge(
    db: Pool, caller: Caller, run_id: str, request: RejudgeRequest, idempotency: Idempotency | None = None
) -> Run:
    """A new run with the same items, system, version and options. Erased items are left out, with a warning."""
    project_id, new_run_id = caller.project_id, await next_id(db, "run")
    source = await whole_run(db, project_id, run_id)
    options = msgspec.structs.replace(source.options, **msgspec.structs.asdict(request))
    async with transaction(db) as conn:
        if earlier := await earlier_subject(conn, project_id, idempotency, new_run_id):
            return await get_run(conn, project_id, earlier)
        return await copy_run(conn, caller, source, options, new_run_id)


async def copy_run(conn: Connection, caller: Caller, source: Run, options: RunOptions, run_id: str) -> Run:
    """Store and queue a new run with the source's items, in the caller's transaction."""
    project_id = caller.project_id
    run = await open_run(conn, caller, options, run_id=run_id)
    for start in range(0, source.counts.items, _PAGE):
        positions = range(start, min(start + _PAGE, source.counts.items))
        for page in pages_of(positions, await item_sizes(conn, source.id, positions)):
            if items := await load_items(conn, source.id, page):
                copies = [Copy((source.id, old), (run.id, new)) for new, old in enumerate(items, run.counts.items)]
                await note_copies(conn, project_id, copies)
                run = await add_items(conn, caller, run, Batch(list(items.values())), more=True)
    if not run.counts.items:
        raise Conflict(coded("run_text_erased", "The run's text was erased, so it can't be judged again."))
    warnings = []
    if erased := source.counts.items - run.counts.items:
        message = coded(
            "erased_items_left_out",
            "Items of {run} left out because their text was erased: {count:,}.",
            run=source.id,
            count=erased,
        )
        warnings.append(message)
    run = await add_items(conn, caller, run, Batch([], warnings))
    await conn.execute(
        """
        INSERT INTO rejudged_runs (run_id, project_id, source_id)
        VALUES ($1, $2, coalesce((SELECT source_id FROM rejudged_runs WHERE run_id = $3), $3))
        """,
        run.id,
        project_id,
        source.id,
    )
    rows = [await bind_rows(conn, "rejudged_runs", run_id=run.id)]
    await record_event(conn, caller, "run.judged_again", run.id, rows=rows, source=source.id, system=run.system)
    return run

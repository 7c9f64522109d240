"""What becomes of an unfinished run once an upgrade has changed its judge or the answer reader."""

from contextlib import suppress

from msgspec import structs

from groundscore_application.access import Caller
from groundscore_application.database import Pool, transaction
from groundscore_application.decisions.rejudging import copy_run
from groundscore_application.ids import next_id
from groundscore_application.messages import stored
from groundscore_application.runs.chunks import Job
from groundscore_application.runs.lifecycle import mark_cancelled, pause_run
from groundscore_application.runs.outdated import what_to_run
from groundscore_application.runs.records import adding_warnings, get_run
from groundscore_core.run_kinds import RUN_KINDS
from groundscore_schemas.errors import GroundscoreError
from groundscore_schemas.messages import Message, coded
from groundscore_schemas.runs import RunStatus


async def replace_or_pause(db: Pool, job: Job, changed: Message) -> None:
    """Replace an outdated run with a new one, or else pause it. Its judge is sealed, and cannot be swapped."""
    with suppress(GroundscoreError):  # The command in the pause's reason will meet the same refusal, and show it.
        await _replace_if_unscored(db, job, changed)
    await pause_run(db, job.project_id, job.run_id, what_to_run(job.run_id, job.purpose, job.judge, changed))


async def _replace_if_unscored(db: Pool, job: Job, changed: Message) -> None:
    """Replace the run if nothing in it is scored. Whether to pay again for scored items is up to its owner."""
    caller = Caller.system(job.project_id)
    async with transaction(db) as conn:
        run = await get_run(conn, job.project_id, job.run_id, for_update=True)
        if not RUN_KINDS[run.purpose].is_standalone or run.status != RunStatus.RUNNING or run.open or run.counts.scored:
            return
        if run.options.batch:
            return  # Its batches may be paid for although nothing is scored yet.
        if run.created_by == caller.actor:
            return  # It is a replacement itself. Workers of two releases would otherwise replace it for ever.
        await mark_cancelled(conn, caller, run.id)
        new = await copy_run(
            conn, caller, run, structs.replace(run.options, judge=job.judge.id), await next_id(conn, "run")
        )
        note = coded(
            "run_replaced",
            "An upgrade changed {changed} before any item was scored, so this run was replaced by {successor}.",
            changed=changed,
            successor=new.id,
        )
        await conn.execute(f"UPDATE runs SET {adding_warnings()} WHERE id = $1", run.id, [stored(note)])

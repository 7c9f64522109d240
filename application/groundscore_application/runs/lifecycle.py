"""How a run changes state after it is accepted."""

from datetime import datetime
from decimal import Decimal

import msgspec

from groundscore_application.access import Caller
from groundscore_application.database import Connection, Pool, Queryable, transaction, try_lock
from groundscore_application.events import record_event
from groundscore_application.gold.corrections import carry_correction
from groundscore_application.judges.versions import get_judge_version
from groundscore_application.messages import reason_of, stored
from groundscore_application.runs.chunks import add_chunks
from groundscore_application.runs.items import decode_tags, load_items
from groundscore_application.runs.outdated import what_changed, what_to_run
from groundscore_application.runs.records import adding_warnings, get_run, run_from
from groundscore_application.runs.results import insert_results, load_results
from groundscore_application.runs.scorecards import add_revision, build_scorecard
from groundscore_application.runs.watch import announce
from groundscore_application.threads import off_loop
from groundscore_core.audit.merkle import RootBuilder
from groundscore_core.reading.warnings import reading_warnings
from groundscore_core.run_kinds import RUN_KINDS
from groundscore_core.scoring.assemble import without_verdicts
from groundscore_schemas.errors import Conflict
from groundscore_schemas.messages import Message, coded, text_of, texts_of
from groundscore_schemas.runs import Run, RunStatus
from groundscore_schemas.scorecards import Counts

_CANCELLED = coded("cancelled_before_judging", "The run was cancelled before this item was judged.")
_MARKED_AT_ONCE = 500
_LARGE_RUN = 5_000
_SAMPLE_ITEMS = 50
_SAMPLE_BYTES = 5_000_000

# A run waits for its workers and for the batches that can be reached, so that its cost is whole and its files are gone.
_READY_TO_FINISH = """
    finished_at IS NULL AND NOT open AND NOT EXISTS (
        SELECT FROM chunks WHERE run_id = runs.id AND (runs.status <> 'cancelled' OR lease_until >= now()) OFFSET 0
    ) AND NOT EXISTS (SELECT FROM provider_batches WHERE run_id = runs.id AND state <> 'deleted' AND problem IS NULL)
"""
# These include items without any result, which earlier releases left in a cancelled run.
_NOT_SCORED = """
    SELECT position, octet_length(body) FROM item_texts WHERE run_id = $1 AND NOT EXISTS (
        SELECT FROM results WHERE run_id = $1 AND position = item_texts.position AND scored OFFSET 0
    ) ORDER BY position
"""
_NEVER_TRIED = """
    SELECT position, item_id, tags FROM items WHERE run_id = $1 AND position >= $2 AND position < $3 AND NOT EXISTS (
        SELECT FROM results WHERE run_id = $1 AND position = items.position OFFSET 0
    ) ORDER BY position
"""
# An event's body is canonical JSON, in which the field `last` is always written in just this way.
_HAS_LAST_PART = """
    SELECT true FROM events WHERE project_id = $1 AND subject = $2 AND type = 'run.items_added'
        AND position('"last":true' IN body) > 0
"""


async def cancel_run(db: Pool, caller: Caller, run_id: str) -> Run:
    """Stop judging. What was already judged is kept, and a worker then writes its scorecard."""
    async with transaction(db) as conn:
        run = await get_run(conn, caller.project_id, run_id, for_update=True)
        if run.status == RunStatus.CANCELLED:
            return run
        if run.finished_at:
            raise Conflict(coded("run_already_ended", "The run has already {status}.", status=run.status))
        return await mark_cancelled(conn, caller, run_id)


async def mark_cancelled(conn: Connection, caller: Caller, run_id: str) -> Run:
    """Cancel a run that has not ended, and whose row the transaction has locked."""
    await record_event(conn, caller, "run.cancelled", run_id)
    return await _update(conn, run_id, "status = 'cancelled', status_reason = NULL, open = false")


async def pause_run(db: Pool, project_id: str, run_id: str, reason: Message) -> None:
    async with transaction(db) as conn:
        if (await get_run(conn, project_id, run_id, for_update=True)).status in (RunStatus.QUEUED, RunStatus.RUNNING):
            changes = "status = 'paused', status_reason = $2, coded_status_reason = $3"
            await _update(conn, run_id, changes, reason.text, stored(reason))
            await record_event(
                conn, Caller.system(project_id), "run.paused", run_id, reason=reason.text, coded_reason=reason
            )
            await announce(conn, run_id)


async def times_resumed_from(db: Queryable, run_id: str, reason: Message) -> list[datetime]:
    """When the run was resumed from a pause that had this reason."""
    query = """
        SELECT at FROM (
            SELECT type, at, lag(body) OVER (ORDER BY id) AS pause FROM events
            WHERE project_id = (SELECT project_id FROM runs WHERE id = $1) AND subject = $1
                AND type IN ('run.paused', 'run.resumed')
        ) AS changes WHERE type = 'run.resumed' AND position($2 IN pause) > 0
    """
    return [at for (at,) in await db.fetch(query, run_id, msgspec.json.encode(reason.text))]


async def resume_run(db: Pool, caller: Caller, run_id: str, budget_usd: Decimal | None = None) -> Run:
    async with transaction(db) as conn:
        run = await get_run(conn, caller.project_id, run_id, for_update=True)
        if run.status != RunStatus.PAUSED:
            message = coded(
                "run_not_paused", "Only a paused run can be resumed. This one is {status}.", status=run.status
            )
            raise Conflict(message)
        options = run.options if budget_usd is None else msgspec.structs.replace(run.options, budget_usd=budget_usd)
        await record_event(conn, caller, "run.resumed", run_id, budget_usd=options.budget_usd)
        changes = "status = 'queued', status_reason = NULL, options = $2"
        return await _update(conn, run_id, changes, msgspec.json.encode(options))


async def retry_unjudged(db: Pool, caller: Caller, run_id: str) -> Run:
    """Queue the unjudged items again. Their failures and the earlier scorecard stay on record."""
    async with transaction(db) as conn:
        run = await get_run(conn, caller.project_id, run_id, for_update=True)
        if not run.finished_at and run.status == RunStatus.CANCELLED:
            message = coded(
                "run_being_cancelled", "Only a run that has ended can be retried. This one is still being cancelled."
            )
            raise Conflict(message)
        if not run.finished_at:
            message = coded(
                "retry_too_early", "Only a run that has ended can be retried. This one is {status}.", status=run.status
            )
            raise Conflict(message)
        if run.counts.scored == run.counts.items:
            raise Conflict(coded("nothing_to_retry", "The run has no unjudged items."))
        if await conn.fetchval("SELECT true FROM provider_batches WHERE run_id = $1 AND is_open LIMIT 1", run_id):
            message = coded(
                "batch_still_open", "A batch of this run is still at its provider. A retry now could pay for it twice."
            )
            raise Conflict(message)
        judge = await get_judge_version(conn, caller.project_id, run.judge_version_id)
        reader_version = await conn.fetchval("SELECT reader_version FROM runs WHERE id = $1", run_id)
        if changed := what_changed(run.purpose, judge, reader_version):
            raise Conflict(what_to_run(run_id, run.purpose, judge, changed, ended=True))
        sizes = await conn.fetch(_NOT_SCORED, run_id)
        if not sizes:
            raise Conflict(coded("unjudged_text_erased", "The text of the unjudged items has been erased."))
        await add_chunks(conn, run, [(position, size) for position, size in sizes])
        await record_event(conn, caller, "run.retried", run_id, round=run.round + 1, items=len(sizes))
        changes = """
            status = 'queued', status_reason = NULL, finished_at = NULL, round = round + 1,
            unjudged = item_count - scored - $2
        """
        return await _update(conn, run_id, changes, len(sizes))


async def runs_to_finish(db: Queryable) -> list[str]:
    return [row[0] for row in await db.fetch(f"SELECT id FROM runs WHERE {_READY_TO_FINISH} LIMIT 100")]


async def finish_run(db: Pool, run_id: str) -> None:
    """If no work is left, write the scorecard and end the run. Any worker may try, and one succeeds."""
    ready = f"SELECT * FROM runs WHERE id = $1 AND {_READY_TO_FINISH}"
    if not await db.fetchrow(ready, run_id):
        return
    async with transaction(db) as conn:
        if not await try_lock(conn, f"finish {run_id}") or not (row := await conn.fetchrow(ready, run_id)):
            return
        caller, run = Caller.system(row["project_id"]), run_from(row)
        if run.status == RunStatus.CANCELLED:
            await conn.execute("DELETE FROM chunks WHERE run_id = $1", run_id)
            await _mark_rest_unjudged(conn, run)
            run = await get_run(conn, caller.project_id, run_id)
        elif run.round > 1 and not await conn.fetchval(_HAS_LAST_PART, caller.project_id, run_id):
            # It was cancelled while more parts were to come. No retry makes it whole.
            run = msgspec.structs.replace(run, status=RunStatus.CANCELLED)
        if run.counts.items > _LARGE_RUN:
            # The transaction is idle while the scores are worked out, which for a large run takes a while.
            await conn.execute(f"SET LOCAL idle_in_transaction_session_timeout = '{20 + run.counts.items // 2_000}s'")
        leaves = RootBuilder()
        scorecard = await build_scorecard(conn, caller.project_id, run, leaves)
        warnings = await _reading_warnings(conn, run, scorecard.counts)
        scorecard.warnings = list(dict.fromkeys(scorecard.warnings + texts_of(warnings)))
        await add_revision(conn, caller, scorecard, "run_finished", leaves.root())
        if run.round > 1:
            await carry_correction(conn, caller, run_id)
        failure = await _failure(conn, run)
        changes = f"""
            {adding_warnings()}, status = CASE WHEN status = 'cancelled' THEN status ELSE $3 END,
            status_reason = $4, coded_status_reason = $5, unjudged = $6, finished_at = clock_timestamp()
        """
        outcome = RunStatus.FAILED if failure else RunStatus.COMPLETED
        status = run.status if run.status == RunStatus.CANCELLED else outcome
        # A retry that was cancelled leaves items with the failure of an earlier round.
        values = (list(map(stored, warnings)), status, text_of(failure), stored(failure), scorecard.counts.unjudged)
        run = await _update(conn, run_id, changes, *values)
        await record_event(
            conn, caller, "run.finished", run_id, status=run.status, purpose=run.purpose, counts=run.counts
        )
        await announce(conn, run_id)


async def _mark_rest_unjudged(conn: Connection, run: Run) -> None:
    for start in range(0, run.counts.items, _MARKED_AT_ONCE):
        if rows := await conn.fetch(_NEVER_TRIED, run.id, start, start + _MARKED_AT_ONCE):
            results = [without_verdicts(name.decode(), at, decode_tags(tags), _CANCELLED) for at, name, tags in rows]
            await insert_results(conn, run.id, run.round, results)


async def _failure(conn: Connection, run: Run) -> Message | None:
    if run.counts.scored or not run.counts.unjudged or run.status == RunStatus.CANCELLED:
        return None
    (first,) = await load_results(conn, run.id, [0])
    return coded("nothing_judged", "No item could be judged. The first one's reason: {cause}", cause=reason_of(first))


async def _reading_warnings(conn: Connection, run: Run, counts: Counts) -> list[Message]:
    if not RUN_KINDS[run.purpose].is_standalone:
        return []
    sizes = await conn.fetch(
        "SELECT position, octet_length(body) FROM item_texts WHERE run_id = $1 AND position < $2", run.id, _SAMPLE_ITEMS
    )
    small = {position: size for position, size in sizes if size < _SAMPLE_BYTES / _SAMPLE_ITEMS}
    sample = list((await load_items(conn, run.id, list(small))).values())
    answers = counts.scored - counts.refusals - counts.empty_answers
    arguments = (answers, counts.citations, counts.unknown_citations, sample, run.options.reading)
    return await off_loop(sum(small.values()), reading_warnings, *arguments)


async def _update(conn: Connection, run_id: str, changes: str, *values: object) -> Run:
    (row,) = await conn.fetch(f"UPDATE runs SET {changes} WHERE id = $1 RETURNING *", run_id, *values)
    return run_from(row)

"""The work queue: chunks of a run's items, leased to one worker at a time.

Every write checks the lease's token, so a worker that has lost its lease can save no result.
A transaction locks a chunk before its run, never the other way round.
"""

import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta

from groundscore_application.database import Connection, Queryable
from groundscore_application.judges.versions import get_judge_version
from groundscore_application.pages import split_by_size
from groundscore_application.runs.records import run_from
from groundscore_application.runs.results import insert_results
from groundscore_schemas.judges import JudgeVersion
from groundscore_schemas.results import ItemResult
from groundscore_schemas.runs import Purpose, Run, RunOptions, RunStatus

FEWEST_ITEMS, MOST_ITEMS = 32, 128
CHUNK_BYTES = 2_000_000
# A chunk's requests go to a batch API together, and providers limit the number of batches.
BATCH_ITEMS, BATCH_BYTES = 1_000, 20_000_000
# A chunk that has lost this many leases may hold an item that kills workers.
SUSPECT_LOSSES = 2
_AWAITS_NO_BATCH = """
    NOT EXISTS (SELECT FROM provider_batches WHERE is_open AND run_id = chunks.run_id AND chunk_id = chunks.id)
"""


@dataclass(frozen=True)
class Job:
    """A leased chunk, with what is needed to score it."""

    run_id: str
    project_id: str
    purpose: Purpose
    judge: JudgeVersion
    reader_version: int
    options: RunOptions
    round: int
    trace_parent: str | None
    chunk_id: int
    token: uuid.UUID
    positions: list[int]
    losses: int
    strikes: int


async def add_chunks(conn: Connection, run: Run, sizes: Sequence[tuple[int, int]]) -> None:
    """Queue items, given as their positions and their sizes in bytes."""
    chunks = [(run.id, positions) for positions in _split(sizes, run.options.batch)]
    await conn.executemany("INSERT INTO chunks (run_id, positions) VALUES ($1, $2)", chunks)


def _split(sizes: Sequence[tuple[int, int]], batch: bool) -> Iterator[list[int]]:
    """Split items into chunks. Large ones cost least, but they shrink towards the end, so workers finish together."""
    positions, item_sizes = [position for position, _ in sizes], [size for _, size in sizes]
    if batch:
        return split_by_size(positions, item_sizes, BATCH_BYTES, lambda _: BATCH_ITEMS)
    return split_by_size(
        positions, item_sizes, CHUNK_BYTES, lambda left: min(max(left // 16, FEWEST_ITEMS), MOST_ITEMS)
    )


async def waiting_runs(db: Queryable) -> list[tuple[str, str]]:
    """The projects and ids of runs that have a chunk to lease, oldest first. No project can crowd out the others."""
    rows = await db.fetch(
        f"""
        SELECT projects.id, waiting.id FROM projects, LATERAL (
            SELECT id FROM runs
            WHERE project_id = projects.id AND finished_at IS NULL AND status IN ('queued', 'running')
                AND (
                    SELECT true FROM chunks WHERE run_id = runs.id AND lease_until < now() AND {_AWAITS_NO_BATCH}
                    LIMIT 1
                )
            ORDER BY id LIMIT 100
        ) AS waiting ORDER BY waiting.id
        """
    )
    return [(project_id, run_id) for project_id, run_id in rows]


async def lease(db: Queryable, run_id: str, duration: timedelta, held: Sequence[Job] = ()) -> Job | None:
    """Lease one of the run's chunks, if any is free. `held` is what the worker already has.

    A worker takes one suspect chunk at a time, so that an item that kills it does not count against the others.
    """
    row = await db.fetchrow(
        f"""
        WITH leased AS (
            UPDATE chunks
            -- A worker that hands a chunk back clears the token, so one that is still there marks a lost lease.
            SET losses = losses + (lease_token IS NOT NULL)::int, lease_token = $2, lease_until = now() + $3
            WHERE id = (
                SELECT id FROM chunks WHERE run_id = $1 AND lease_until < now() AND {_AWAITS_NO_BATCH}
                    AND ($4 OR losses + (lease_token IS NOT NULL)::int < $5) AND id <> ALL($6)
                    AND EXISTS (SELECT FROM runs WHERE id = $1 AND status IN ('queued', 'running'))
                ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED
            )
            RETURNING id AS chunk_id, lease_token, positions, losses, strikes
        ), started AS (
            UPDATE runs SET status = 'running' WHERE id = $1 AND status = 'queued' AND EXISTS (SELECT FROM leased)
        )
        SELECT * FROM leased, runs WHERE runs.id = $1
        """,
        run_id,
        uuid.uuid4(),
        duration,
        all(job.losses < SUSPECT_LOSSES for job in held),
        SUSPECT_LOSSES,
        [job.chunk_id for job in held],
    )
    if row is None:
        return None
    run = run_from(row)
    return Job(
        run_id=run.id,
        project_id=row["project_id"],
        purpose=run.purpose,
        judge=await get_judge_version(db, row["project_id"], run.judge_version_id),
        reader_version=row["reader_version"],
        options=run.options,
        round=run.round,
        trace_parent=row["trace_parent"],
        chunk_id=row["chunk_id"],
        token=row["lease_token"],
        positions=row["positions"],
        losses=row["losses"],
        strikes=row["strikes"],
    )


async def save_progress(
    conn: Connection, job: Job, results: Sequence[ItemResult], duration: timedelta | None
) -> RunStatus | None:
    """Save results and renew the lease, or with no `duration` hand the chunk back.

    Gives the run's status, or None if the lease was lost. Results that are already saved are skipped, so it is safe to
    call again when a commit's outcome is unknown.
    """
    due = await conn.fetchval(
        "SELECT positions FROM chunks WHERE id = $1 AND lease_token = $2 FOR UPDATE", job.chunk_id, job.token
    )
    if due is None:
        return None
    fresh = [result for result in results if result.position in due]
    left = sorted(set(due) - {result.position for result in fresh})
    if left:
        await conn.execute(
            """
            UPDATE chunks SET positions = $2, lease_token = $3, lease_until = coalesce(now() + $4, '-infinity'),
                strikes = CASE WHEN positions = $2 AND $4 IS NOT NULL THEN strikes ELSE 0 END,
                losses = least(losses, $5)
            WHERE id = $1
            """,
            job.chunk_id,
            left,
            job.token if duration else None,
            duration,
            0 if fresh and job.losses < SUSPECT_LOSSES else None,  # Progress clears a chunk of earlier bad luck.
        )
    else:
        await conn.execute("DELETE FROM chunks WHERE id = $1", job.chunk_id)
    if not fresh:
        return RunStatus(await conn.fetchval("SELECT status FROM runs WHERE id = $1", job.run_id))
    await insert_results(conn, job.run_id, job.round, fresh)
    scored = sum(result.status == "scored" for result in fresh)
    count = "UPDATE runs SET scored = scored + $2, unjudged = unjudged + $3 WHERE id = $1 RETURNING status"
    return RunStatus(await conn.fetchval(count, job.run_id, scored, len(fresh) - scored))


async def add_strike(db: Queryable, job: Job) -> None:
    """Note that the chunk's first item is about to be judged alone. Saving its result clears the note."""
    await db.execute(
        "UPDATE chunks SET strikes = strikes + 1 WHERE id = $1 AND lease_token = $2", job.chunk_id, job.token
    )


async def rest_chunk(db: Queryable, chunk_id: int, duration: timedelta) -> None:
    """Keep workers from a chunk that was handed back, and cannot go on yet."""
    await db.execute(
        "UPDATE chunks SET lease_until = now() + $2 WHERE id = $1 AND lease_token IS NULL", chunk_id, duration
    )

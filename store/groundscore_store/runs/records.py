"""Reading runs."""

import asyncpg
import msgspec

from groundscore_schemas.common import Page
from groundscore_schemas.errors import NotFound
from groundscore_schemas.runs import Run, RunCounts, RunOptions, RunStatus
from groundscore_store.database import Queryable, page_of

# Adds the warnings $2 to those that the row has now. Writing back ones read earlier could undo an erasure.
ADD_WARNINGS = "warnings || ARRAY(SELECT added FROM unnest($2::text[]) AS added WHERE added <> ALL(warnings))"

_decode_options = msgspec.json.Decoder(RunOptions).decode


def run_from(row: asyncpg.Record) -> Run:
    return Run(
        id=row["id"],
        status=RunStatus(row["status"]),
        status_reason=row["status_reason"],
        counts=RunCounts(row["item_count"], row["scored"], row["unjudged"]),
        warnings=row["warnings"],
        system=row["system"],
        version=row["version"],
        judge=row["judge"],
        judge_version_id=row["judge_version_id"],
        options=_decode_options(row["options"]),
        purpose=row["purpose"],
        open=row["open"],
        round=row["round"],
        created_by=row["created_by"],
        created_at=row["created_at"],
        finished_at=row["finished_at"],
    )


async def get_run(db: Queryable, project_id: str, run_id: str, *, for_update: bool = False) -> Run:
    """The check that a run is the caller's. Functions that take a Run rely on it."""
    query = "SELECT * FROM runs WHERE project_id = $1 AND id = $2" + (" FOR NO KEY UPDATE" if for_update else "")
    row = await db.fetchrow(query, project_id, run_id)
    if row is None:
        raise NotFound(f"There is no run {run_id!r} in this project.")
    return run_from(row)


async def list_runs(
    db: Queryable,
    project_id: str,
    limit: int,
    after: str | None = None,
    system: str | None = None,
    status: RunStatus | None = None,
) -> Page[Run]:
    """Newest first, without the runs that meta-evaluations, monitors and pairwise judging make for themselves."""
    rows = await db.fetch(
        """
        SELECT * FROM runs
        WHERE project_id = $1 AND purpose = 'scoring' AND ($2::text IS NULL OR id < $2)
            AND ($3::text IS NULL OR system = $3) AND ($4::text IS NULL OR status = $4)
        ORDER BY id DESC LIMIT $5
        """,
        project_id,
        after,
        system,
        status,
        limit + 1,
    )
    return page_of(rows, limit, run_from)

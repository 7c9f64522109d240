"""Reading runs."""

import asyncpg
import msgspec

from groundscore_schemas.common import Page
from groundscore_schemas.errors import NotFound
from groundscore_schemas.messages import coded
from groundscore_schemas.runs import Run, RunCounts, RunOptions, RunStatus
from groundscore_store.database import Queryable, page_of
from groundscore_store.messages import with_code, with_codes

_decode_options = msgspec.json.Decoder(RunOptions).decode


def adding_warnings(most: int | None = None) -> str:
    """SQL that adds the stored messages $2 to the row's own. Writing back ones read earlier could undo an erasure."""
    new = "FROM unnest($2::jsonb[]) AS added WHERE added->>'text' <> ALL(warnings)"
    kept = f"[:{most}]" if most else ""
    return f"""
        warnings = (warnings || ARRAY(SELECT added->>'text' {new})){kept},
        coded_warnings = (coded_warnings || ARRAY(SELECT added {new})){kept}
    """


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
        coded_status_reason=with_code(row["status_reason"], row["coded_status_reason"]),
        coded_warnings=with_codes(row["warnings"], row["coded_warnings"]),
    )


async def get_run(db: Queryable, project_id: str, run_id: str, *, for_update: bool = False) -> Run:
    """The check that a run is the caller's. Functions that take a Run rely on it."""
    query = "SELECT * FROM runs WHERE project_id = $1 AND id = $2" + (" FOR NO KEY UPDATE" if for_update else "")
    row = await db.fetchrow(query, project_id, run_id)
    if row is None:
        raise NotFound(coded("no_run", "There is no run {id!r} in this project.", id=run_id))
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

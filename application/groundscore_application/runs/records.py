"""Reading runs."""

import asyncpg
import msgspec

from groundscore_application.database import Queryable
from groundscore_application.listing import Listing, ListQuery, converted, fetch_page
from groundscore_application.messages import with_code, with_codes
from groundscore_application.runs.kinds import IS_STANDALONE
from groundscore_core.scoring.metric_table import MAIN_METRICS
from groundscore_schemas.common import Page
from groundscore_schemas.errors import NotFound
from groundscore_schemas.messages import coded
from groundscore_schemas.runs import Run, RunCounts, RunOptions, RunStatus

_decode_options = msgspec.json.Decoder(RunOptions).decode

# A score of a run's latest scorecard. The scores stand at its start, and parsing the whole of each would take too long.
_SCORE = """(
    SELECT nullif(nullif(split_part(split_part(start, '"{name}":{{"value":', 2), ',', 1), 'null'), '')::float8
    FROM scorecards, encode(substring(body FOR 1500), 'escape') AS start
    WHERE run_id = entry.id AND finished_at IS NOT NULL ORDER BY revision DESC LIMIT 1
)"""
RUNS = Listing(
    f"""
    SELECT * FROM runs WHERE project_id = $1 AND {IS_STANDALONE}
        AND ($2::text IS NULL OR system = $2) AND ($3::text IS NULL OR status = $3)
    """,
    searched=("system", "version", "judge"),
    sorts={
        "created": "id",
        "name": "lower(nullif(concat_ws(' ', system, version), ''))",
        "answers": "item_count",
        "judge": "lower(judge)",
        **{name: _SCORE.format(name=metric.path[-1]) for name, metric in MAIN_METRICS.items()},
    },
)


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
    """The project's run with this id. Functions that take a Run rely on this check that it is the caller's."""
    query = "SELECT * FROM runs WHERE project_id = $1 AND id = $2" + (" FOR NO KEY UPDATE" if for_update else "")
    row = await db.fetchrow(query, project_id, run_id)
    if row is None:
        raise NotFound(coded("no_run", "There is no run {id!r} in this project.", id=run_id))
    return run_from(row)


async def list_runs(
    db: Queryable, project_id: str, query: ListQuery, system: str | None = None, status: RunStatus | None = None
) -> Page[Run]:
    """A page of the standalone runs, by default newest first."""
    return converted(await fetch_page(db, RUNS, query, project_id, system, status), run_from)

"""A system's runs over time."""

import asyncpg
import msgspec

from groundscore_core.decisions.trends import headline, trends
from groundscore_schemas.common import Page
from groundscore_schemas.errors import NotFound
from groundscore_schemas.history import Baseline, History, HistoryEntry, System
from groundscore_schemas.messages import coded
from groundscore_schemas.scorecards import Metrics
from groundscore_store.access import Caller
from groundscore_store.database import Queryable, page_of
from groundscore_store.decisions.baselines import current_baselines


class _Headline(Metrics):
    """The part of a stored scorecard that a history shows. Decoding skips the rest."""

    complete: bool


async def list_systems(db: Queryable, caller: Caller, limit: int, after: str | None = None) -> Page[System]:
    rows = await db.fetch(
        """
        SELECT system, runs, id, version, created_at FROM (
            SELECT count(*) AS runs, max(id) AS id FROM runs
            WHERE project_id = $1 AND purpose = 'scoring' AND system > coalesce($2, '')
            GROUP BY system ORDER BY system LIMIT $3
        ) AS latest JOIN runs USING (id) ORDER BY system
        """,
        caller.project_id,
        after,
        limit + 1,
    )
    return page_of(rows, limit, lambda row: System(*row))


async def get_history(db: Queryable, caller: Caller, system: str, limit: int, after: str | None = None) -> History:
    of_system = "FROM runs WHERE project_id = $1 AND system = $2 AND purpose = 'scoring'"
    rows = await db.fetch(
        f"""
        SELECT id, version, status, created_at, judge, judge_version_id, item_count AS items,
            (SELECT source_id FROM rejudged_runs WHERE run_id = runs.id) AS judged_again_from,
            (SELECT decision FROM gate_decisions WHERE run_id = runs.id ORDER BY id DESC LIMIT 1) AS gate,
            (SELECT body FROM scorecards WHERE run_id = runs.id ORDER BY revision DESC LIMIT 1) AS scorecard
        {of_system} AND finished_at IS NOT NULL AND ($3::text IS NULL OR id < $3) ORDER BY id DESC LIMIT $4
        """,
        caller.project_id,
        system,
        after,
        limit + 1,
    )
    if not rows and not await db.fetchval(f"SELECT true {of_system} LIMIT 1", caller.project_id, system):
        raise NotFound(coded("no_system", "No run in this project names the system {system!r}.", system=system))
    baselines = await current_baselines(db, caller, system)
    # The very first run is held against itself, so it marks no change of judge.
    earlier = [*rows[1:], *rows[-1:]]
    entries = [_entry(row, before, baselines) for row, before in zip(rows[:limit], earlier, strict=False)]
    return History(system, baselines, trends(entries), entries, len(rows) > limit)


def _entry(row: asyncpg.Record, before: asyncpg.Record, baselines: list[Baseline]) -> HistoryEntry:
    scores = msgspec.json.decode(row["scorecard"], type=_Headline)
    found = {
        "judge_changed": before["judge_version_id"] != row["judge_version_id"],
        "complete": scores.complete,
        "baselines": [baseline.name for baseline in baselines if baseline.run_id == row["id"]],
        "metrics": headline(scores),
    }
    return msgspec.convert(dict(row) | found, HistoryEntry)

"""A system's runs over time."""

import asyncpg
import msgspec

from groundscore_application.access import Caller
from groundscore_application.database import Queryable
from groundscore_application.decisions.baselines import current_baselines
from groundscore_application.listing import Listing, ListQuery, converted, fetch_page
from groundscore_application.runs.kinds import IS_STANDALONE
from groundscore_core.decisions.trends import headline, trends
from groundscore_schemas.common import Page
from groundscore_schemas.errors import NotFound
from groundscore_schemas.history import Baseline, History, HistoryEntry, System
from groundscore_schemas.messages import coded
from groundscore_schemas.scorecards import Metrics

SYSTEMS = Listing(
    f"""
    SELECT latest.system AS id, runs, last_run_id, version, created_at FROM (
        SELECT system, count(*) AS runs, max(id) AS last_run_id FROM runs
        WHERE project_id = $1 AND {IS_STANDALONE} AND system IS NOT NULL GROUP BY system
    ) AS latest JOIN runs ON runs.id = last_run_id
    """,
    searched=("version",),
    sorts={"name": "id", "runs": "runs", "last_run": "last_run_id"},
    default_sort="name",
)
_OF_SYSTEM = f"project_id = $1 AND system = $2 AND {IS_STANDALONE}"
HISTORY = Listing(
    f"""
    SELECT id, version, status, created_at, judge, judge_version_id, item_count AS items,
        (SELECT source_id FROM rejudged_runs WHERE run_id = run.id) AS judged_again_from,
        (SELECT decision FROM gate_decisions WHERE run_id = run.id ORDER BY id DESC LIMIT 1) AS gate,
        (SELECT body FROM scorecards WHERE run_id = run.id ORDER BY revision DESC LIMIT 1) AS scorecard,
        coalesce(judge_version_id <> (
            SELECT judge_version_id FROM runs
            WHERE {_OF_SYSTEM} AND finished_at IS NOT NULL AND id < run.id ORDER BY id DESC LIMIT 1
        ), false) AS judge_changed
    FROM runs AS run WHERE {_OF_SYSTEM} AND finished_at IS NOT NULL
    """,
    searched=("version", "judge"),
)


class _Headline(Metrics):
    """The part of a stored scorecard that a history shows. Decoding skips the rest."""

    complete: bool


async def list_systems(db: Queryable, caller: Caller, query: ListQuery) -> Page[System]:
    return converted(await fetch_page(db, SYSTEMS, query, caller.project_id), lambda row: System(*row))


async def get_history(db: Queryable, caller: Caller, system: str, query: ListQuery) -> History:
    page = await fetch_page(db, HISTORY, query, caller.project_id, system)
    is_named = f"SELECT true FROM runs WHERE {_OF_SYSTEM} LIMIT 1"
    if not page.data and not await db.fetchval(is_named, caller.project_id, system):
        raise NotFound(coded("no_system", "No run in this project names the system {system!r}.", system=system))
    baselines = await current_baselines(db, caller, system)
    entries = [_entry(row, baselines) for row in page.data]
    newest_first = sorted(entries, key=lambda entry: entry.id, reverse=True)
    return History(system, baselines, trends(newest_first), entries, page.has_more, **page.place())


def _entry(row: asyncpg.Record, baselines: list[Baseline]) -> HistoryEntry:
    scores = msgspec.json.decode(row["scorecard"], type=_Headline)
    found = {
        "complete": scores.complete,
        "baselines": [baseline.name for baseline in baselines if baseline.run_id == row["id"]],
        "metrics": headline(scores),
    }
    return msgspec.convert(dict(row) | found, HistoryEntry)

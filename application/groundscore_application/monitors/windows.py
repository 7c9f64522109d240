"""A monitor's scorecards by hour, day or week, from the stored results of its runs."""

import asyncio
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import groupby

import asyncpg

from groundscore_application.access import Caller
from groundscore_application.database import Queryable
from groundscore_application.monitors.records import get_monitor
from groundscore_application.monitors.upgrading import scored_by
from groundscore_application.runs.items import decode_tags
from groundscore_application.runs.scorecards import trust_for
from groundscore_core.scoring.metrics import Tallies
from groundscore_core.scoring.scorecard import score
from groundscore_schemas.common import Page
from groundscore_schemas.monitors import Period, Window

_LENGTHS: dict[Period, timedelta] = {"hour": timedelta(hours=1), "day": timedelta(days=1), "week": timedelta(weeks=1)}
_PAGE_ANSWERS = 50_000
_QUERY_ANSWERS = 2_000


async def list_windows(
    db: Queryable, caller: Caller, reference: str, period: Period, limit: int, before: datetime | None = None
) -> Page[Window]:
    """Windows that hold answers, newest first. A page ends early once it covers 50,000 answers."""
    monitor = await get_monitor(db, caller, reference)
    if before and before.tzinfo is None:
        before = before.replace(tzinfo=UTC)
    windows: list[Window] = []
    while start := await db.fetchval(
        """
        SELECT date_trunc($2, max(posted_at)) FROM monitor_runs
        WHERE monitor_id = $1 AND posted_at < coalesce(to_timestamp($3), 'infinity')
        """,
        monitor.id,
        period,
        before and before.timestamp(),
    ):
        if len(windows) == limit or sum(window.scores.counts.items for window in windows) >= _PAGE_ANSWERS:
            return Page(windows, True)
        runs = await db.fetch(
            """
            SELECT run_id, answers, posted_at, judge_version_id, reader_version
            FROM monitor_runs JOIN runs ON id = run_id
            WHERE monitor_id = $1 AND posted_at >= $2 AND posted_at < $3 ORDER BY number, run_id
            """,
            monitor.id,
            start,
            start + _LENGTHS[period],
        )
        start, end, runs = _last_part(runs, start, start + _LENGTHS[period], before)
        before = start
        tallies = await tallies_of(db, runs)
        scores = await asyncio.to_thread(score, tallies)
        trust = await trust_for(db, caller.project_id, runs[0]["judge_version_id"], scores)
        windows.append(Window(start, end, scores, trust))
    return Page(windows, False)


def _last_part(
    runs: list[asyncpg.Record], start: datetime, end: datetime, before: datetime | None
) -> tuple[datetime, datetime, list[asyncpg.Record]]:
    """The start, end and runs of a period's last part that begins earlier than `before`.

    A period is cut into parts where an upgrade changed the judge or the reader.
    """
    parts = [list(part) for _, part in groupby(runs, scored_by)]
    while len(parts) > 1:
        last = parts.pop()
        cut = last[0]["posted_at"]
        if before is None or cut < before:
            return cut, end, last
        end = cut
    return start, end, parts[0]


async def tallies_of(db: Queryable, runs: Sequence[asyncpg.Record]) -> Tallies:
    """The answers of several runs, in the order given. Each is named RUN/ITEM, as ids repeat across posts."""
    tallies = Tallies(sum(run["answers"] for run in runs))
    for run_ids in _in_groups(runs):
        rows = await db.fetch(
            """
            SELECT run_id, item_id, tags, (
                SELECT tally FROM results WHERE run_id = items.run_id AND position = items.position
                ORDER BY round DESC LIMIT 1
            ) FROM unnest($1::text[]) WITH ORDINALITY AS given (run, place) JOIN items ON run_id = given.run COLLATE "C"
            ORDER BY place, position
            """,
            run_ids,
        )
        for run_id, item_id, tags, tally in rows:
            tallies.add(f"{run_id}/{item_id.decode()}", decode_tags(tags), tally or ())
    return tallies


def _in_groups(runs: Sequence[asyncpg.Record]) -> Iterator[list[str]]:
    run_ids, answers = [], 0
    for run in runs:
        run_ids.append(run["run_id"])
        answers += run["answers"]
        if answers >= _QUERY_ANSWERS or run is runs[-1]:
            yield run_ids
            run_ids, answers = [], 0

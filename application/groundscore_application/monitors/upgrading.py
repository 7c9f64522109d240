"""Moving a monitor to the judge and the reader that an upgrade has brought."""

from collections.abc import Sequence

import asyncpg
import msgspec

from groundscore_application.access import Caller
from groundscore_application.database import Connection
from groundscore_application.events import record_event
from groundscore_application.judges.versions import get_judge_version
from groundscore_application.monitors.records import decode_watches
from groundscore_application.runs.outdated import what_changed
from groundscore_core.monitoring.watch import start_afresh


def scored_by(row: asyncpg.Record) -> tuple[str, int]:
    """The versions of the judge and the reader, of a run or a monitor."""
    return row["judge_version_id"], row["reader_version"]


async def present_runs(conn: Connection, project_id: str, runs: Sequence[asyncpg.Record]) -> list[asyncpg.Record]:
    """The runs that this release's judge and reader scored.

    Scores from before an upgrade are on another scale, and it is no failure that such runs stopped.
    """
    present = set()
    for judge_id, reader_version in set(map(scored_by, runs)):
        if not what_changed("monitor", await get_judge_version(conn, project_id, judge_id), reader_version):
            present.add((judge_id, reader_version))
    return [run for run in runs if scored_by(run) in present]


async def follow_run(conn: Connection, monitor: asyncpg.Record, run: asyncpg.Record) -> asyncpg.Record:
    """Pin the locked monitor to what scored its run, which is the successor if its own judge is outdated."""
    if scored_by(monitor) == scored_by(run):
        return monitor
    watches = {name: start_afresh(watch) for name, watch in decode_watches(monitor["watches"]).items()}
    (moved,) = await conn.fetch(
        "UPDATE monitors SET judge_version_id = $2, reader_version = $3, watches = $4 WHERE id = $1 RETURNING *",
        monitor["id"],
        *scored_by(run),
        msgspec.json.encode(watches),
    )
    await record_event(
        conn,
        Caller.system(monitor["project_id"]),
        "monitor.upgraded",
        monitor["id"],
        judge_version=moved["judge_version_id"],
        reader_version=moved["reader_version"],
        earlier_judge_version=monitor["judge_version_id"],
        earlier_reader_version=monitor["reader_version"],
    )
    return moved

"""Feeding finished runs to their monitors' detectors in the order received, and raising alerts."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import asyncpg
import msgspec

from groundscore_application.access import Caller
from groundscore_application.audit.rows import bind_rows
from groundscore_application.database import Connection, Pool, transaction
from groundscore_application.events import record_event
from groundscore_application.ids import next_id
from groundscore_application.messages import reason_of, stored, with_code
from groundscore_application.monitors.records import decode_settings, decode_watches
from groundscore_application.monitors.upgrading import follow_run, present_runs
from groundscore_application.monitors.windows import tallies_of
from groundscore_application.runs.lifecycle import cancel_run
from groundscore_application.webhooks.scores import queue_scores
from groundscore_core.monitoring.order import Post, resume_from, take_in
from groundscore_core.monitoring.watch import (
    FAILING_SHARE,
    MetricWatch,
    StateChange,
    doubt_in_words,
    next_stale,
    unjudged_share,
)
from groundscore_schemas.errors import Conflict
from groundscore_schemas.messages import Message, coded, text_of, uncoded
from groundscore_schemas.monitors import Alert, NewMonitor
from groundscore_schemas.results import ItemResult

_AT_ONCE = 5_000
# How long a post that has ended waits for earlier ones, before it is watched without them.
WAIT_FOR_EARLIER_POSTS = timedelta(seconds=3)


async def busy_monitors(db: Pool) -> list[str]:
    """The ids of the monitors that have runs which their detectors have not yet seen."""
    return [row[0] for row in await db.fetch("SELECT DISTINCT monitor_id FROM monitor_runs WHERE NOT observed")]


async def observe_monitor(db: Pool, monitor_id: str) -> None:
    """Give a monitor's detectors the runs that have ended. Any number of workers may do this at once."""
    await _give_up_paused(db, monitor_id)
    async with transaction(db) as conn:
        await _observe(conn, monitor_id)


async def announce_silences(db: Pool) -> None:
    """Record an event, once, for each monitor whose feed has stopped, since it can raise no alert."""
    silent = "quiet_at < now() AND archived_at IS NULL"
    if not await db.fetchval(f"SELECT true FROM monitors WHERE {silent} LIMIT 1"):
        return
    async with transaction(db) as conn:
        for monitor in await conn.fetch(f"UPDATE monitors SET quiet_at = NULL WHERE {silent} RETURNING *"):
            await _announce_quiet(conn, monitor, monitor["problem"])


async def _give_up_paused(db: Pool, monitor_id: str) -> None:
    """Cancel a monitor's paused runs. The cause is shown in its state.

    Live answers go stale, and nobody would resume a run for every post.
    """
    paused = await db.fetch(
        """
        SELECT run_id, project_id FROM monitor_runs JOIN runs ON id = run_id
        WHERE monitor_id = $1 AND NOT observed AND finished_at IS NULL AND status = 'paused' ORDER BY number LIMIT 200
        """,
        monitor_id,
    )
    for run_id, project_id in paused:
        with suppress(Conflict):
            await cancel_run(db, Caller.system(project_id), run_id)


async def _observe(conn: Connection, monitor_id: str) -> None:
    monitor = await conn.fetchrow("SELECT * FROM monitors WHERE id = $1 FOR NO KEY UPDATE SKIP LOCKED", monitor_id)
    if not monitor or not (finished := await _take_finished(conn, monitor_id)):
        return
    await _count_by_day(conn, monitor_id, finished)
    await queue_scores(conn, monitor, finished)
    if not (runs := await present_runs(conn, monitor["project_id"], finished)):
        return
    monitor = await follow_run(conn, monitor, runs[-1])
    settings, watches = decode_settings(monitor["settings"]), decode_watches(monitor["watches"])
    new = {run["number"] for run in runs}
    through = min(resume_from(watches.get(name, MetricWatch()), new).through for name in settings.thresholds)
    counted = await _ended_posts(conn, monitor, through, new)
    posts = [Post(run["number"], run["answers"], run["posted_at"], run["number"] in new) for run in counted]
    query = "SELECT number FROM monitor_runs WHERE monitor_id = $1 AND NOT observed AND number < $2 ORDER BY number"
    unfinished = [number for (number,) in await conn.fetch(query, monitor_id, posts[-1].number)]
    watches, changes = take_in(watches, settings.thresholds, posts, await tallies_of(conn, counted), unfinished)
    run_of_row = [run for run in counted for _ in range(run["answers"])]
    if not monitor["archived_at"]:
        for change in changes:
            await _raise_alert(conn, monitor, settings, change, run_of_row[change.row]["run_id"])
    await conn.execute(
        "UPDATE monitors SET watches = $2, alerting = $3, quiet_at = coalesce($4, quiet_at) WHERE id = $1",
        monitor_id,
        msgspec.json.encode(watches),
        [name for name, watch in watches.items() if watch.alerting_since],
        next_stale(watches.values(), settings.stale_after_seconds, datetime.now(UTC)),
    )
    await _note_failures(conn, monitor, runs)


async def _take_finished(conn: Connection, monitor_id: str) -> Sequence[asyncpg.Record]:
    """Mark the next ended runs as observed, up to about `_AT_ONCE` answers, and return them."""
    return await conn.fetch(
        """
        WITH waiting AS (
            SELECT run_id, number, answers, status, status_reason, coded_status_reason, scored, judge_version_id,
                reader_version, finished_at, bool_and(finished_at IS NOT NULL) OVER (ORDER BY number) AS in_order
            FROM monitor_runs JOIN runs ON id = run_id WHERE monitor_id = $1 AND NOT observed
        ), finished AS (
            SELECT *, sum(answers) OVER (ORDER BY number) - answers AS earlier FROM waiting
            WHERE in_order OR finished_at <= now() - $3::interval ORDER BY number LIMIT $2::int
        ), taken AS (
            UPDATE monitor_runs SET observed = true FROM finished
            WHERE monitor_runs.run_id = finished.run_id AND earlier < $2::int
            RETURNING finished.*
        )
        SELECT * FROM taken ORDER BY number
        """,
        monitor_id,
        _AT_ONCE,
        WAIT_FOR_EARLIER_POSTS,
    )


async def _ended_posts(conn: Connection, monitor: asyncpg.Record, through: int, new: set[int]) -> list[asyncpg.Record]:
    """The new posts, and all that have ended after the post `through`, if the present judge and reader scored them."""
    runs = await conn.fetch(
        """
        SELECT run_id, number, answers, posted_at, judge_version_id, reader_version
        FROM monitor_runs JOIN runs ON id = run_id
        WHERE monitor_id = $1 AND observed AND number > 0 AND number > $2 AND (number > $3 OR number = ANY($4))
        ORDER BY number
        """,
        monitor["id"],
        min(through, min(new) - 1),
        through,
        list(new),
    )
    return await present_runs(conn, monitor["project_id"], runs)


async def _count_by_day(conn: Connection, monitor_id: str, runs: Sequence[asyncpg.Record]) -> None:
    await conn.execute(
        """
        UPDATE monitor_days d SET scored = d.scored + done.scored, unjudged = d.unjudged + done.answers - done.scored
        FROM (
            SELECT posted_at::date AS day, sum(answers) AS answers, sum(scored) AS scored
            FROM monitor_runs JOIN runs ON id = run_id WHERE run_id = ANY($2) GROUP BY 1
        ) done
        WHERE monitor_id = $1 AND d.day = done.day
        """,
        monitor_id,
        [run["run_id"] for run in runs],
    )


async def _note_failures(conn: Connection, monitor: asyncpg.Record, runs: Sequence[asyncpg.Record]) -> None:
    """Update the monitor's problem, which lasts while the judge is failing or the latest run has an unjudged answer."""
    share, problem = monitor["unjudged_share"], with_code(monitor["problem"], monitor["coded_problem"])
    for run in runs:
        # What pauses one run, such as a bad key, will pause the next.
        share = 1.0 if run["status"] == "cancelled" else unjudged_share(share, run["answers"], run["scored"])
    failed = [run for run in runs if run["status"] == "cancelled" or run["scored"] < run["answers"]]
    if share < FAILING_SHARE and runs[-1] not in failed:
        problem = None
    elif failed:
        problem = await _why_unjudged(conn, monitor["project_id"], failed[-1])
    query = "UPDATE monitors SET unjudged_share = $2, problem = $3, coded_problem = $4 WHERE id = $1"
    await conn.execute(query, monitor["id"], share, text_of(problem), stored(problem))
    if monitor["unjudged_share"] < FAILING_SHARE <= share and not monitor["archived_at"]:
        await _announce_quiet(conn, monitor, problem)


async def _why_unjudged(conn: Connection, project_id: str, run: asyncpg.Record) -> Message | None:
    if run["status"] == "cancelled":
        # Cancelling clears a run's reason, but the event of its pause keeps it.
        query = "SELECT body FROM events WHERE project_id = $1 AND subject = $2 AND type = 'run.paused' LIMIT 1"
        if not (paused := await conn.fetchval(query, project_id, run["run_id"])):
            return coded("monitor_run_cancelled", "The run {run} was cancelled.", run=run["run_id"])
        data = msgspec.json.decode(paused)["data"]
        return msgspec.convert(data["coded_reason"], Message) if "coded_reason" in data else uncoded(data["reason"])
    labels = await conn.fetchval("SELECT labels FROM results WHERE run_id = $1 AND NOT scored LIMIT 1", run["run_id"])
    if not labels:
        return with_code(run["status_reason"], run["coded_status_reason"])
    return reason_of(msgspec.json.decode(labels, type=ItemResult))


async def _announce_quiet(conn: Connection, monitor: asyncpg.Record, problem: Message | None) -> None:
    caller = Caller.system(monitor["project_id"])
    await record_event(
        conn,
        caller,
        "monitor.went_quiet",
        monitor["id"],
        name=monitor["name"],
        problem=text_of(problem),
        coded_problem=problem,
    )


async def _raise_alert(
    conn: Connection, monitor: asyncpg.Record, settings: NewMonitor, change: StateChange, run_id: str
) -> None:
    if change.kind == "doubted":
        await _announce_quiet(conn, monitor, doubt_in_words([change.metric]))
        return
    caller, threshold = Caller.system(monitor["project_id"]), settings.thresholds[change.metric]
    alert_id = await next_id(conn, "alr")
    alert = Alert(
        alert_id, monitor["id"], change.kind, change.metric, threshold, change.recent, run_id, datetime.now(UTC)
    )
    body = msgspec.json.encode(alert)
    await conn.execute(
        "INSERT INTO alerts (id, project_id, monitor_id, body) VALUES ($1, $2, $3, $4)",
        alert.id,
        caller.project_id,
        monitor["id"],
        body,
    )
    await record_event(
        conn,
        caller,
        f"monitor.{change.kind}",
        monitor["id"],
        alert=alert.id,
        name=settings.name,
        metric=change.metric,
        threshold=threshold,
        recent=change.recent,
        run=run_id,
        rows=[await bind_rows(conn, "alerts", id=alert.id)],
    )

"""Monitors: making, finding and changing them, and reading their state."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import asyncpg
import msgspec
from msgspec import structs

from groundscore_application.access import Caller
from groundscore_application.database import Pool, Queryable, transaction
from groundscore_application.events import record_event
from groundscore_application.ids import next_id
from groundscore_application.judges.versions import get_judge_version, resolve_judge
from groundscore_application.listing import Listing, ListQuery, converted, fetch_page
from groundscore_application.messages import with_code
from groundscore_application.monitors.budgets import budget_scope, room_left
from groundscore_application.spend.budgets import used
from groundscore_application.spend.estimate import unpriced_models
from groundscore_application.traces.counts import trace_counts
from groundscore_application.webhooks.scores import destination_states, set_destinations
from groundscore_core.monitoring.watch import (
    FAILING_SHARE,
    MetricWatch,
    check_thresholds,
    doubt_in_words,
    metric_state,
    worst,
)
from groundscore_core.reader_version import READER_VERSION
from groundscore_schemas.common import Page
from groundscore_schemas.errors import Conflict, Invalid, NotFound
from groundscore_schemas.judges import JudgeVersion
from groundscore_schemas.messages import coded, text_of
from groundscore_schemas.monitors import Alert, Day, Monitor, MonitorChange, MonitorState, NewMonitor

_NAMED = """
    SELECT * FROM monitors WHERE project_id = $1 AND (id = $2 OR (name = $2 AND archived_at IS NULL))
    ORDER BY id LIMIT 1
"""
_SPENT = coded(
    "daily_limit_reached",
    "Answers are being turned away, as the daily budget or `daily_answers` is used up. Both renew at 00:00 UTC.",
)

decode_settings = msgspec.json.Decoder(NewMonitor).decode
decode_watches = msgspec.json.Decoder(dict[str, MetricWatch]).decode

MONITORS = Listing(
    "SELECT * FROM monitors WHERE project_id = $1 AND archived_at IS NULL",
    searched=("name",),
    sorts={"created": "id", "name": "lower(name)", "alerting": "cardinality(alerting)"},
    default_sort="created",
)
ALERTS = Listing(
    "SELECT id, body FROM alerts WHERE monitor_id = $1",
    searched=[f"convert_from(body, 'UTF8')::json ->> '{name}'" for name in ("metric", "kind")],
)


class Alerting(NamedTuple):
    id: str
    name: str
    metrics: list[str]


async def create_monitor(db: Pool, caller: Caller, settings: NewMonitor) -> Monitor:
    async with transaction(db) as conn:
        judge = await resolve_judge(conn, caller, settings.judge)
        settings = structs.replace(settings, judge=judge.name)
        check_thresholds(settings, has_embeddings=judge.spec.kind == "local")
        _check_priced(settings, judge)
        row = await conn.fetchrow(
            """
            INSERT INTO monitors (id, project_id, name, judge_version_id, settings, reader_version)
            VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING RETURNING *
            """,
            await next_id(conn, "mon"),
            caller.project_id,
            settings.name,
            judge.id,
            msgspec.json.encode(settings),
            READER_VERSION,
        )
        if row is None:
            message = coded(
                "monitor_exists",
                "A monitor named {name!r} already exists. Archive it, or choose another name.",
                name=settings.name,
            )
            raise Conflict(message)
        await set_destinations(conn, caller.project_id, row["id"], settings.scores_to)
        await record_event(conn, caller, "monitor.created", row["id"], judge_version=judge.id, settings=settings)
        return _monitor(row)


async def get_monitor(db: Queryable, caller: Caller, reference: str) -> Monitor:
    """The monitor that `reference` names: by id, or by name if it is not archived."""
    return _monitor(await _find(db, caller, reference))


async def list_monitors(db: Queryable, caller: Caller, query: ListQuery) -> Page[Monitor]:
    return converted(await fetch_page(db, MONITORS, query, caller.project_id), _monitor)


async def change_monitor(db: Pool, caller: Caller, reference: str, change: MonitorChange) -> Monitor:
    changed = {name: value for name, value in structs.asdict(change).items() if value is not msgspec.UNSET}
    async with transaction(db) as conn:
        row = await _find(conn, caller, reference, for_update=True)
        refuse_if_archived(_monitor(row))
        settings = structs.replace(decode_settings(row["settings"]), **changed)
        _check_priced(settings, await get_judge_version(conn, caller.project_id, row["judge_version_id"]))
        longer = timedelta(seconds=settings.stale_after_seconds - _monitor(row).stale_after_seconds)
        await conn.execute(
            "UPDATE monitors SET settings = $2, quiet_at = quiet_at + $3 WHERE id = $1",
            row["id"],
            msgspec.json.encode(settings),
            longer,
        )
        if "scores_to" in changed:
            await set_destinations(conn, caller.project_id, row["id"], settings.scores_to)
        await record_event(conn, caller, "monitor.changed", row["id"], settings=settings)
        return await get_monitor(conn, caller, row["id"])


async def archive_monitor(db: Pool, caller: Caller, reference: str) -> Monitor:
    """Archive a monitor: it takes no more answers and frees its name. Its windows and alerts stay, under its id."""
    async with transaction(db) as conn:
        row = await _find(conn, caller, reference, for_update=True)
        if row["archived_at"] is None:
            await conn.execute("UPDATE monitors SET archived_at = now() WHERE id = $1", row["id"])
            await record_event(conn, caller, "monitor.archived", row["id"])
        return await get_monitor(conn, caller, row["id"])


def refuse_if_archived(monitor: Monitor) -> None:
    if monitor.archived_at:
        raise Conflict(coded("monitor_archived", "The monitor {name!r} is archived.", name=monitor.name))


async def monitor_state(db: Queryable, caller: Caller, reference: str) -> MonitorState:
    """A monitor's present status, metrics and counts.

    It takes the same time however many answers there have been. Staleness is judged here, so it needs no worker.
    """
    now = datetime.now(UTC)
    # One statement, so that the day's counts and the statuses are of the same moment.
    query = f"SELECT * FROM ({_NAMED}) monitor LEFT JOIN monitor_days ON monitor_id = id AND day = $3"
    row = _found(await db.fetchrow(query, caller.project_id, reference, now.date()), reference)
    settings, watches = decode_settings(row["settings"]), decode_watches(row["watches"])
    fresh_after = now - timedelta(seconds=settings.stale_after_seconds)
    today = msgspec.convert(dict(row), Day) if row["day"] else Day(now.date())
    today.usd = await used(db, caller.project_id, budget_scope(row["id"], now.date()))
    spent = today.over_budget > 0 and not room_left(settings, today.sampled, today.usd, row["exhausted_usd"])
    blind = spent or row["unjudged_share"] >= FAILING_SHARE
    metrics = {
        name: metric_state(watches.get(name, MetricWatch()), name, threshold, fresh_after, blind)
        for name, threshold in settings.thresholds.items()
    }
    status = "no_data" if row["archived_at"] else worst(metric.status for metric in metrics.values())
    doubted = [name for name, watch in watches.items() if watch.in_doubt]
    failure = with_code(row["problem"], row["coded_problem"])
    problem = _SPENT if spent else failure or (doubt_in_words(doubted) if doubted else None)
    traces = await trace_counts(db, row["id"], now.date())
    destinations = await destination_states(db, row["id"]) if settings.scores_to else {}
    return MonitorState(
        row["id"], row["name"], status, status == "ok", metrics, today, text_of(problem), traces, destinations, problem
    )


async def alerting_monitors(db: Queryable, project_id: str) -> list[Alerting]:
    """The monitors that are alerting. Every page of the console asks, so it reads only the monitors' own rows."""
    query = """
        SELECT id, name, alerting FROM monitors
        WHERE project_id = $1 AND archived_at IS NULL AND alerting <> '{}' ORDER BY name
    """
    return [Alerting(*row) for row in await db.fetch(query, project_id)]


async def list_alerts(db: Queryable, caller: Caller, reference: str, query: ListQuery) -> Page[Alert]:
    """A page of a monitor's alerts and recoveries, by default newest first."""
    page = await fetch_page(db, ALERTS, query, (await get_monitor(db, caller, reference)).id)
    return converted(page, lambda row: msgspec.json.decode(row["body"], type=Alert))


async def _find(db: Queryable, caller: Caller, reference: str, *, for_update: bool = False) -> asyncpg.Record:
    query = _NAMED + ("FOR NO KEY UPDATE" if for_update else "")
    return _found(await db.fetchrow(query, caller.project_id, reference), reference)


def _found(row: asyncpg.Record | None, reference: str) -> asyncpg.Record:
    if row is None:
        raise NotFound(coded("no_monitor", "There is no monitor {id!r} in this project.", id=reference))
    return row


def _check_priced(settings: NewMonitor, judge: JudgeVersion) -> None:
    if settings.daily_budget_usd is not None and (unpriced := unpriced_models(judge)):
        message = coded(
            "daily_budget_without_price",
            "`daily_budget_usd` cannot be held, since {model} has no known price. Give it one in "
            "GROUNDSCORE_PROVIDERS, or limit `daily_answers` instead.",
            model=unpriced[0],
        )
        raise Invalid(message)


def _monitor(row: asyncpg.Record) -> Monitor:
    kept = {name: row[name] for name in ("id", "judge_version_id", "created_at", "archived_at")}
    return Monitor(**structs.asdict(decode_settings(row["settings"])), **kept)

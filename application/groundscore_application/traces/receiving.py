"""Keeps what spans say until their trace has ended. They may come late, twice and in any order, to any process."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import asyncpg
import msgspec

from groundscore_application.access import Caller
from groundscore_application.config.settings import Settings
from groundscore_application.database import Connection, Pool, insert_rows, transaction
from groundscore_application.traces.counts import Changes, add_counts
from groundscore_application.traces.records import close_traces
from groundscore_core.traces.conventions import is_bare, monitor_of, step_of
from groundscore_core.traces.spans import Step, TraceSpan
from groundscore_schemas.errors import Malformed, NotFound, Overloaded
from groundscore_schemas.messages import Message, coded
from groundscore_schemas.traces import TRACE_BYTES, TRACE_STEPS, PartialSuccess, TraceReceipt

# What a step's rows take besides its text. Counting it bounds the number of steps too.
_ROW_BYTES = 500
_NAMED_SERVICES = 5
_BAD_IDS = coded(
    "bad_span_ids", "A span needs a `traceId` of 32 hex digits and a `spanId` of 16 (16 and 8 bytes in protobuf)."
)


class _EncodedStep(NamedTuple):
    step: Step
    body: bytes


@dataclass
class _Arrivals:
    """One service's spans: how many there were, and their steps by trace and span."""

    spans: int = 0
    traces: dict[str, dict[str, _EncodedStep]] = field(default_factory=dict)


@dataclass
class Export:
    services: dict[str, _Arrivals] = field(default_factory=dict)
    without_ids: int = 0


def read_export(spans: Iterable[TraceSpan]) -> Export:
    export = Export()
    for span in spans:
        if not span.trace_id or not span.span_id:
            export.without_ids += 1
            continue
        arrivals = export.services.setdefault(monitor_of(span), _Arrivals())
        arrivals.spans += 1
        if step := step_of(span):
            arrivals.traces.setdefault(span.trace_id, {})[span.span_id] = _EncodedStep(step, msgspec.json.encode(step))
    return export


async def receive(db: Pool, settings: Settings, caller: Caller, export: Export) -> TraceReceipt:
    """Store the spans of an export, each for its monitor.

    A request of which nothing can be accepted is an error, as many exporters never show a partial success.
    """
    rows = await db.fetch(
        "SELECT name, id FROM monitors WHERE project_id = $1 AND name = ANY($2) AND archived_at IS NULL",
        caller.project_id,
        [name for name in export.services if name.isprintable()],
    )
    monitors = {row["name"]: row["id"] for row in rows}
    unknown = [name for name in export.services if name not in monitors]
    causes = [_no_monitor(unknown)] if unknown else []
    if export.without_ids:
        causes.append(_BAD_IDS)
    if causes and not monitors:
        raise (NotFound if unknown else Malformed)(causes[0].followed_by(*causes[1:]))
    for name, monitor_id in monitors.items():
        async with transaction(db) as conn:
            await _keep(conn, settings, monitor_id, export.services[name])
    rejected = export.without_ids + sum(export.services[name].spans for name in unknown)
    return TraceReceipt(PartialSuccess(str(rejected), " ".join(map(str, causes))) if rejected else None)


def _no_monitor(names: list[str]) -> Message:
    listed = ", ".join(repr(name[:80]) for name in names[:_NAMED_SERVICES])
    return coded(
        "no_monitor_for_trace",
        "This project has no monitor named {names}. A trace goes to the monitor named by its `service.name`: create "
        "that monitor, or name another in the resource attribute `groundscore.monitor`.",
        names=listed,
    )


async def _keep(conn: Connection, settings: Settings, monitor_id: str, arrivals: _Arrivals) -> None:
    changes: Changes = Counter({(monitor_id, datetime.now(UTC).date(), "spans"): arrivals.spans})
    traces = await _lock_open(conn, monitor_id, arrivals.traces)
    query = "SELECT trace_id, span_id FROM trace_steps WHERE monitor_id = $1 AND trace_id = ANY($2)"
    known = {tuple(row) for row in await conn.fetch(query, monitor_id, [trace["trace_id"] for trace in traces])}
    steps, updates, too_large = [], [], []
    for trace in traces:
        trace_id = trace["trace_id"]
        new = [each for span_id, each in arrivals.traces[trace_id].items() if (trace_id, span_id) not in known]
        if not trace["steps"]:
            changes[monitor_id, trace["first_at"].date(), "waiting"] += 1
        count, size = trace["steps"] + len(new), trace["bytes"] + sum(len(each.body) + _ROW_BYTES for each in new)
        if count > TRACE_STEPS or size > TRACE_BYTES:
            too_large.append((trace, "too_large"))
        elif new:
            steps += [(monitor_id, trace_id, each.step.span_id, each.body) for each in new]
            has_root = trace["has_root"] or any(each.step.is_root for each in new)
            tags = msgspec.json.decode(trace["tags"]) | dict(tag for each in new for tag in each.step.tags.items())
            quiet = timedelta(seconds=settings.trace_settle_seconds if has_root else settings.trace_wait_seconds)
            updates.append((monitor_id, trace_id, count, size, has_root, msgspec.json.encode(tags), quiet))
    if steps:
        await _check_room(conn, settings, monitor_id)
    await insert_rows(conn, "trace_steps", ("monitor_id", "trace_id", "span_id", "body"), steps)
    await conn.executemany(
        """
        UPDATE traces SET steps = $3, bytes = $4, has_root = $5, tags = $6, last_at = now(), due_at = now() + $7
        WHERE monitor_id = $1 AND trace_id = $2
        """,
        updates,
    )
    await close_traces(conn, too_large, changes)
    await add_counts(conn, changes)


async def _lock_open(
    conn: Connection, monitor_id: str, traces: Mapping[str, Mapping[str, _EncodedStep]]
) -> list[asyncpg.Record]:
    """Lock the open traces among these, and start the new ones.

    A root span that says nothing, such as that of a health check, can end a trace but does not start one.
    """
    starting = [trace_id for trace_id, steps in traces.items() if not all(is_bare(one.step) for one in steps.values())]
    return await conn.fetch(
        """
        INSERT INTO traces AS t (monitor_id, trace_id)
        SELECT $1, id FROM unnest($2::text[]) AS id
        WHERE id = ANY($3) OR EXISTS (SELECT FROM traces WHERE monitor_id = $1 AND trace_id = id)
        ORDER BY id COLLATE "C"
        -- This changes nothing, but locks the row and returns it.
        ON CONFLICT (monitor_id, trace_id) DO UPDATE SET steps = t.steps WHERE t.due_at IS NOT NULL
        RETURNING *
        """,
        monitor_id,
        list(traces),
        starting,
    )


async def _check_room(conn: Connection, settings: Settings, monitor_id: str) -> None:
    query = "SELECT coalesce(sum(bytes), 0) FROM traces WHERE monitor_id = $1 AND due_at IS NOT NULL"
    if await conn.fetchval(query, monitor_id) >= settings.max_waiting_trace_mb * 2**20:
        message = coded(
            "too_many_waiting_traces",
            "This monitor already has {megabytes:g} MB of traces waiting, which is its limit.",
            megabytes=settings.max_waiting_trace_mb,
        )
        raise Overloaded(message, retry_after=5)

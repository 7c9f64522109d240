"""Reading the record of calls, and its sums."""

import re
from datetime import UTC, date, datetime
from decimal import Decimal

import asyncpg
import msgspec

from groundscore_application.audit.texts import get_texts, text_sizes
from groundscore_application.database import Queryable
from groundscore_application.pages import first_page
from groundscore_application.spend.records import CHECKS
from groundscore_schemas.common import Page
from groundscore_schemas.errors import Invalid
from groundscore_schemas.messages import coded
from groundscore_schemas.spend import CallRecord, CascadeSaving, Cost, CostedRun, CostLine, CostReport, Grouping

_SUMS = """
    count(*) FILTER (WHERE outcome <> 'cached') AS calls,
    count(*) FILTER (WHERE outcome NOT IN ('cached', 'ok')) AS failed_calls,
    count(*) FILTER (WHERE outcome <> 'cached' AND input_tokens IS NULL) AS calls_without_usage,
    count(*) FILTER (WHERE outcome = 'cached') AS cache_hits,
    coalesce(sum(input_tokens), 0) AS input_tokens,
    coalesce(sum(cached_input_tokens), 0) AS cached_input_tokens,
    coalesce(sum(cache_write_tokens), 0) AS cache_write_tokens,
    coalesce(sum(output_tokens), 0) AS output_tokens,
    coalesce(sum(reasoning_tokens), 0) AS reasoning_tokens,
    CASE WHEN count(usd) = count(*) THEN trim_scale(coalesce(sum(usd), 0)) END AS usd,
    trim_scale(coalesce(sum(usd), 0)) AS known_usd,
    count(*) FILTER (WHERE usd IS NULL OR reserved_usd > 0) AS unknown_calls,
    trim_scale(coalesce(sum(reserved_usd), 0)) AS reserved_usd
"""
_CALL_ID = re.compile(r"(calls_[0-9a-f]+)-([0-9]{1,9})")
_KEYS_AND_NAMES: dict[Grouping, tuple[str, str]] = {
    "project": ("project_id", "SELECT name FROM projects WHERE id = key"),
    "run": (
        "run_id",
        f"""
        SELECT concat_ws(' ', system, version, judge) FROM runs WHERE id = key
        UNION ALL SELECT 'Inline checks' WHERE starts_with(key, '{CHECKS}')
        """,
    ),
    "judge": ("judge_version_id", "SELECT name || '@' || version FROM judge_versions WHERE id = key"),
    "day": ("to_char(at, 'YYYY-MM-DD')", "NULL::text"),
}


async def run_cost(conn: Queryable, run_id: str) -> Cost:
    (row,) = await conn.fetch(
        f"""
        SELECT {_SUMS},
            -- What a run would spend without the screen: each of the expert's calls stands for 1 / chance of them.
            trim_scale(round(sum(usd / escalation_chance::numeric), 9)) AS expert_alone_usd,
            count(escalation_chance) > 0 AS escalated
        FROM calls WHERE run_id = $1
        """,
        run_id,
    )
    cost = _cost(row)
    if row["escalated"]:
        alone: Decimal = row["expert_alone_usd"]
        cost.cascade = CascadeSaving(None, None) if cost.usd is None else CascadeSaving(alone, alone - cost.usd)
    return cost


async def cost_report(
    conn: Queryable, project_id: str, by: Grouping, since: date | None = None, until: date | None = None
) -> CostReport:
    """The project's cost from `since` to `until`, both included, in UTC. By default that is this month so far."""
    until = until or datetime.now(UTC).date()
    since = since or until.replace(day=1)
    if since > until:
        message = coded(
            "since_after_until", "`since` ({since}) is after `until` ({until}).", since=str(since), until=str(until)
        )
        raise Invalid(message)
    key, name = _KEYS_AND_NAMES[by]
    total, *rows = await conn.fetch(
        f"""
        SELECT *, ({name}) AS name FROM (
            SELECT {key} AS key, {_SUMS} FROM calls
            WHERE project_id = $1 AND at >= $2::date AND at < $3::date + interval '1 day' GROUP BY ROLLUP ({key})
        ) sums ORDER BY key NULLS FIRST
        """,
        project_id,
        since,
        until,
    )
    runs = await _costed_runs(conn, [row["key"] for row in rows]) if by == "run" else {}
    lines = [CostLine(row["key"], row["name"], _cost(row), runs.get(row["key"])) for row in rows]
    return CostReport(by, since, until, _cost(total), lines)


async def _costed_runs(conn: Queryable, run_ids: list[str]) -> dict[str, CostedRun]:
    rows = await conn.fetch(
        """
        SELECT runs.id, purpose, system, version, monitors.name AS monitor, judge, item_count AS items,
            runs.created_at, created_by, api_keys.name AS key_name
        FROM runs LEFT JOIN api_keys ON api_keys.id = created_by
            LEFT JOIN monitor_runs ON run_id = runs.id LEFT JOIN monitors ON monitors.id = monitor_id
        WHERE runs.id = ANY($1)
        """,
        run_ids,
    )
    return {row["id"]: msgspec.convert(dict(row), CostedRun) for row in rows}


async def list_calls(conn: Queryable, project_id: str, run_id: str, limit: int, after: str | None) -> Page[CallRecord]:
    cursor = _CALL_ID.fullmatch(after or "calls_0-0")
    if cursor is None:
        raise Invalid(coded("after_names_no_call", "`after` is not the id of a call."))
    rows = await conn.fetch(
        """
        SELECT batch || '-' || number AS id, * FROM calls WHERE run_id = $1 AND (batch, number) > ($2, $3)
        ORDER BY batch, number LIMIT $4
        """,
        run_id,
        cursor[1],
        int(cursor[2]),
        limit + 1,
    )
    page = first_page(rows[:limit], await text_sizes(conn, project_id, [row["reply_digest"] for row in rows[:limit]]))
    replies = await get_texts(conn, project_id, [row["reply_digest"] for row in page])

    def record(row: asyncpg.Record) -> CallRecord:
        reply = replies.get(row["reply_digest"])
        return msgspec.convert({**row, "reply": reply and reply.decode(errors="replace")}, CallRecord)

    return Page([record(row) for row in page], len(rows) > len(page))


def _cost(row: asyncpg.Record) -> Cost:
    return msgspec.convert(dict(row), Cost)

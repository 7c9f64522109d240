"""Sampling live answers into runs, within the day's budget."""

import random
from datetime import UTC, date, datetime
from decimal import Decimal

import msgspec

from groundscore_application.access import Caller
from groundscore_application.database import Connection, Pool, lock, transaction
from groundscore_application.idempotency import Idempotency, earlier_subject
from groundscore_application.ids import next_id
from groundscore_application.monitors.budgets import budget_scope, room_left
from groundscore_application.monitors.records import get_monitor, refuse_if_archived
from groundscore_application.runs.intake import add_items, open_run
from groundscore_application.runs.numbering import reading_for
from groundscore_application.spend.budgets import used
from groundscore_core.intake import Batch
from groundscore_schemas.messages import texts_of
from groundscore_schemas.monitors import Monitor, Receipt
from groundscore_schemas.runs import RunOptions


async def post_answers(
    db: Pool, caller: Caller, reference: str, batch: Batch, idempotency: Idempotency | None = None
) -> Receipt:
    async with transaction(db) as conn:
        monitor = await get_monitor(conn, caller, reference)
        refuse_if_archived(monitor)
        receipt, _ = await take_answers(conn, caller, monitor, batch, idempotency)
    return receipt


async def take_answers(
    conn: Connection, caller: Caller, monitor: Monitor, batch: Batch, idempotency: Idempotency | None = None
) -> tuple[Receipt, list[int]]:
    """Sample a batch into a run, in the caller's transaction. Return the receipt and the positions that were kept."""
    now = datetime.now(UTC)
    reading, warnings = await reading_for(batch.items, monitor.reading)
    monitor = msgspec.structs.replace(monitor, reading=reading)
    drawn = [at for at in range(len(batch.items)) if random.random() < monitor.sample_rate]
    room = await _room(conn, caller, monitor, now.date()) if drawn else 0
    kept = sorted(random.sample(drawn, min(room, len(drawn))))
    run_id = await next_id(conn, "run") if kept else None
    receipt = Receipt(len(batch.items), len(kept), len(drawn) - len(kept), run_id)
    # The receipt itself is remembered, since a post may make no run, and a retry must not be sampled anew.
    if earlier := await earlier_subject(conn, caller.project_id, idempotency, msgspec.json.encode(receipt).decode()):
        receipt, kept = msgspec.json.decode(earlier, type=Receipt), []
    else:
        await _store(conn, caller, monitor, Batch([batch.items[at] for at in kept], warnings), receipt, now)
    warnings = warnings + batch.warnings
    return msgspec.structs.replace(receipt, warnings=texts_of(warnings), coded_warnings=warnings), kept


async def _room(conn: Connection, caller: Caller, monitor: Monitor, day: date) -> int:
    await lock(conn, f"intake of {monitor.id}")
    sampled, exhausted_usd = await conn.fetchrow(
        "SELECT sampled, exhausted_usd FROM monitor_days WHERE monitor_id = $1 AND day = $2", monitor.id, day
    ) or (0, None)
    usd = await used(conn, caller.project_id, budget_scope(monitor.id, day)) if monitor.daily_budget_usd else Decimal(0)
    return room_left(monitor, int(sampled), usd, exhausted_usd)


async def _store(
    conn: Connection, caller: Caller, monitor: Monitor, batch: Batch, receipt: Receipt, now: datetime
) -> None:
    if receipt.run_id:
        options = RunOptions(judge=monitor.judge_version_id, check_urls=monitor.check_urls, reading=monitor.reading)
        await add_items(conn, caller, await open_run(conn, caller, options, "monitor", receipt.run_id), batch)
        await conn.execute(
            """
            WITH budget AS (INSERT INTO shared_budgets (run_id, scope, usd) VALUES ($1, $5, $6))
            -- The monitor's intake is locked until this commits, so posts become visible in the order of their numbers.
            INSERT INTO monitor_runs (run_id, monitor_id, posted_at, answers, number)
            SELECT $1, $2, $3, $4, coalesce(max(number), 0) + 1 FROM monitor_runs WHERE monitor_id = $2 AND number > 0
            """,
            receipt.run_id,
            monitor.id,
            now,
            receipt.sampled,
            budget_scope(monitor.id, now.date()),
            monitor.daily_budget_usd,
        )
    await conn.execute(
        """
        INSERT INTO monitor_days AS d (monitor_id, day, received, sampled, over_budget) VALUES ($1, $2, $3, $4, $5)
        ON CONFLICT (monitor_id, day) DO UPDATE
        SET received = d.received + $3, sampled = d.sampled + $4, over_budget = d.over_budget + $5
        """,
        monitor.id,
        now.date(),
        receipt.received,
        receipt.sampled,
        receipt.over_budget,
    )

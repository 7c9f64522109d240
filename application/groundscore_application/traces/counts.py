"""How many of a day's traces a monitor has used, and why it could not use the others."""

from collections import Counter
from datetime import date

import msgspec

from groundscore_application.database import Connection, Queryable
from groundscore_schemas.traces import WHY_UNUSABLE, TraceCounts

# Changes to the counts, by monitor, day and outcome.
Changes = Counter[tuple[str, date, str]]


async def add_counts(conn: Connection, changes: Changes) -> None:
    """Apply changes to the daily counts. Call it once and last in a transaction.

    Every writer then locks these rows briefly, and in the same order.
    """
    await conn.executemany(
        """
        INSERT INTO trace_days AS d (monitor_id, day, outcome, count) VALUES ($1, $2, $3, $4)
        ON CONFLICT (monitor_id, day, outcome) DO UPDATE SET count = d.count + $4
        """,
        [(*key, change) for key, change in sorted(changes.items()) if change],
    )


async def trace_counts(db: Queryable, monitor_id: str, day: date) -> TraceCounts:
    query = "SELECT outcome, count FROM trace_days WHERE monitor_id = $1 AND day = $2 AND count > 0"
    counts = {row["outcome"]: row["count"] for row in await db.fetch(query, monitor_id, day)}
    unusable = {reason: counts[reason] for reason in WHY_UNUSABLE if reason in counts}
    return msgspec.convert(counts | {"unusable": unusable}, TraceCounts)

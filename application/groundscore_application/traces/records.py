"""The changes to a trace's row that receiving, joining and erasing share. Callers hold the rows' locks.

Rows are always locked in the order of their keys, so that no two writers wait for each other.
"""

from collections.abc import Sequence
from datetime import timedelta

import asyncpg

from groundscore_application.database import Connection
from groundscore_application.traces.counts import Changes

# The longest that a trace's text waits, whatever happens. It is less than the shortest retention period.
LONGEST_WAIT = timedelta(hours=12)
# How long a closed trace is remembered.
KEPT_AFTER_CLOSING = timedelta(days=7)


async def close_traces(conn: Connection, closed: Sequence[tuple[asyncpg.Record, str]], changes: Changes) -> None:
    """Give each trace its outcome and delete its text. Spans that come later are dropped."""
    for trace, outcome in closed:
        recount(trace, outcome, changes)
    await conn.executemany(
        """
        WITH steps AS (DELETE FROM trace_steps WHERE monitor_id = $1 AND trace_id = $2)
        UPDATE traces SET outcome = $3, due_at = NULL, last_at = now(), tags = '{}'
        WHERE monitor_id = $1 AND trace_id = $2
        """,
        [(trace["monitor_id"], trace["trace_id"], outcome) for trace, outcome in closed],
    )


def recount(trace: asyncpg.Record, outcome: str, changes: Changes) -> None:
    """Move a trace from the count of its present outcome to that of `outcome`."""
    day = trace["first_at"].date()
    changes[trace["monitor_id"], day, trace["outcome"]] -= 1
    changes[trace["monitor_id"], day, outcome] += 1

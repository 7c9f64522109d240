"""What a monitor may still spend in a day."""

from datetime import date
from decimal import Decimal

from groundscore_application.database import Queryable
from groundscore_schemas.monitors import NewMonitor


def budget_scope(monitor_id: str, day: date) -> str:
    return f"{monitor_id}:{day}"


def room_left(settings: NewMonitor, sampled: int, usd: Decimal, exhausted_usd: Decimal | None) -> int:
    """How many more answers the day allows. Workers enforce the budget in dollars exactly, call by call."""
    if settings.daily_budget_usd is not None and settings.daily_budget_usd <= max(usd, exhausted_usd or 0):
        return 0
    return max(0, settings.daily_answers - sampled)


async def note_exhausted(db: Queryable, run_id: str) -> None:
    """Record that the rest of this run's daily budget can't pay for a call, so that its monitor turns answers away."""
    await db.execute(
        """
        UPDATE monitor_days SET exhausted_usd = greatest(exhausted_usd, usd)
        FROM monitor_runs JOIN shared_budgets USING (run_id)
        WHERE run_id = $1 AND monitor_days.monitor_id = monitor_runs.monitor_id AND day = posted_at::date
        """,
        run_id,
    )

"""Budgets for a run, a monitor's day and a project's month. Workers reserve money here before they spend it."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import UTC, datetime
from decimal import Decimal
from itertools import accumulate
from typing import NamedTuple

from groundscore_application.access import Caller
from groundscore_application.database import Connection, Pool, Queryable, lock, transaction
from groundscore_application.events import record_event
from groundscore_schemas.messages import Message, coded
from groundscore_schemas.spend import Budget, dollars

# `spend_holds` is the table of reservations. This is one statement, so that a reservation and the saved call that
# replaces it are never both seen, or both missed.
_USE = """
    SELECT
        coalesce((SELECT usd FROM spend_totals WHERE project_id = $1 AND scope = $2), 0)
            + coalesce(sum(usd) FILTER (WHERE in_flight_until <= clock_timestamp()), 0) AS spent,
        coalesce(sum(worst_usd) FILTER (WHERE in_flight_until > clock_timestamp()), 0) AS at_risk
    FROM spend_holds WHERE project_id = $1 AND $2 IN (run_id, month, shared)
"""


class Limits(NamedTuple):
    """The budgets that apply to one run."""

    project_id: str
    run_id: str
    run_usd: Decimal | None
    monthly_usd: Decimal | None
    shared_scope: str | None
    shared_usd: Decimal | None


class _Use(NamedTuple):
    scope: str | None
    limit: Decimal
    spent: Decimal
    at_risk: Decimal


class OverBudget(Exception):
    """A budget has too little left. `shared` says that the budget is the one that a monitor's runs share."""

    def __init__(self, message: Message, shared: bool) -> None:
        super().__init__(message)
        self.message, self.shared = message, shared


def month_of(moment: datetime) -> str:
    return f"{moment.year}-{moment.month:02}"


async def find_limits(conn: Queryable, project_id: str, run_id: str, run_usd: Decimal | None) -> Limits | None:
    """The budgets that apply to the run, or None if none does."""
    ((monthly_usd, scope, shared_usd),) = await conn.fetch(
        """
        SELECT monthly_usd, scope, usd FROM projects
        LEFT JOIN project_budgets ON project_id = id LEFT JOIN shared_budgets ON run_id = $2 WHERE id = $1
        """,
        project_id,
        run_id,
    )
    if run_usd is None and monthly_usd is None and shared_usd is None:
        return None
    return Limits(project_id, run_id, run_usd, monthly_usd, scope, shared_usd)


async def used(conn: Queryable, project_id: str, scope: str) -> Decimal:
    """What is spent or reserved, with the most that the calls in flight could cost."""
    (use,) = await conn.fetch(_USE, project_id, scope)
    return Decimal(use["spent"] + use["at_risk"])


async def get_budget(conn: Queryable, project_id: str) -> Budget:
    month = month_of(datetime.now(UTC))
    limit = await conn.fetchval("SELECT monthly_usd FROM project_budgets WHERE project_id = $1", project_id)
    return Budget(limit, month, await used(conn, project_id, month))


async def set_budget(conn: Connection, caller: Caller, monthly_usd: Decimal | None) -> Budget:
    await conn.execute(
        """
        INSERT INTO project_budgets (project_id, monthly_usd)
        VALUES ($1, $2) ON CONFLICT (project_id) DO UPDATE SET monthly_usd = $2
        """,
        caller.project_id,
        monthly_usd,
    )
    await record_event(conn, caller, "budget.set", caller.project_id, monthly_usd=monthly_usd)
    return await get_budget(conn, caller.project_id)


async def reserve_for_call(db: Pool, limits: Limits, usd: Decimal, worst_usd: Decimal, seconds: float) -> int | None:
    """Reserve money for a call. Return the reservation's id, or None if the calls in flight must end first.

    Calls go together only while the worst that they could cost fits. After that they go one at a time while their
    estimate fits, so a budget is used up, and is passed by no more than one call's excess over its estimate. Raises
    OverBudget.
    """
    month = month_of(datetime.now(UTC))
    async with transaction(db) as conn:
        for use in await _uses_with_room(conn, limits, month, usd):
            if use.at_risk and use.spent + use.at_risk + worst_usd > use.limit:
                return None
        return await _add_reservation(conn, limits, month, usd, worst_usd, seconds)


async def reserve_for_batch(
    conn: Connection, limits: Limits, costs: Sequence[tuple[Decimal, Decimal]], seconds: float
) -> tuple[int | None, int]:
    """Reserve money for the first requests of a batch. Return the reservation's id and how many it covers.

    `costs` has each request's estimate and worst cost. A batch cannot be stopped at a budget, so it takes only requests
    whose worst cost fits, or a single one if nothing is in flight. Raises OverBudget unless the estimate for all of
    them fits, since the last ones would go one a day.
    """
    month, count = month_of(datetime.now(UTC)), len(costs)
    worst = list(accumulate(worst_usd for _, worst_usd in costs))
    for use in await _uses_with_room(conn, limits, month, sum((usd for usd, _ in costs), Decimal(0))):
        # Batches stay in flight for hours, so they leave half of the month's money to the project's other calls.
        room = (use.limit - use.spent) / (2 if use.scope == month else 1) - use.at_risk
        fitting, at_least = bisect_right(worst, room), 0 if use.at_risk else 1
        count = min(count, max(fitting, at_least))
    if not count:
        return None, 0
    usd = sum((usd for usd, _ in costs[:count]), Decimal(0))
    return await _add_reservation(conn, limits, month, usd, worst[count - 1], seconds), count


async def _uses_with_room(conn: Connection, limits: Limits, month: str, usd: Decimal) -> list[_Use]:
    """Lock the project's budgets, and return the use of each. Raises OverBudget if one has less than `usd` left."""
    budgets = [(limits.run_id, limits.run_usd), (month, limits.monthly_usd), (limits.shared_scope, limits.shared_usd)]
    await lock(conn, f"budget {limits.project_id}")
    uses = []
    for scope, limit in budgets:
        if limit is None:
            continue
        ((spent, at_risk),) = await conn.fetch(_USE, limits.project_id, scope)
        if spent + usd > limit:
            message = _budget_reached(limits, scope, dollars(limit), dollars(spent), dollars(usd))
            raise OverBudget(message, shared=scope == limits.shared_scope)
        uses.append(_Use(scope, limit, spent, at_risk))
    return uses


def _budget_reached(limits: Limits, scope: str | None, limit: str, spent: str, needed: str) -> Message:
    if scope == limits.run_id:
        return coded(
            "run_budget_reached",
            "The run has reached its budget of {limit}, with {spent} spent or reserved and {needed} needed next. "
            "Resume it with a larger budget.",
            limit=limit,
            spent=spent,
            needed=needed,
        )
    if scope == limits.shared_scope:
        return coded(
            "daily_budget_reached",
            "The monitor has reached its daily budget of {limit}, with {spent} spent or reserved and {needed} needed "
            "next. It renews at 00:00 UTC.",
            limit=limit,
            spent=spent,
            needed=needed,
        )
    return coded(
        "monthly_budget_reached",
        "The project has reached its monthly budget of {limit}, with {spent} spent or reserved and {needed} needed "
        "next. Raise that, then resume the run.",
        limit=limit,
        spent=spent,
        needed=needed,
    )


async def _add_reservation(
    conn: Connection, limits: Limits, month: str, usd: Decimal, worst: Decimal, seconds: float
) -> int:
    reservation: int = await conn.fetchval(
        """
        INSERT INTO spend_holds (project_id, run_id, month, usd, worst_usd, in_flight_until, shared)
        VALUES ($1, $2, $3, $4, $5, now() + make_interval(secs => $6), $7) RETURNING id
        """,
        limits.project_id,
        limits.run_id,
        month,
        usd,
        worst,
        seconds,
        limits.shared_scope,
    )
    return reservation


async def settle_reservation(conn: Queryable, reservation: int, usd: Decimal) -> None:
    """Set a reservation to what its call did cost. It counts as spent until the call is saved."""
    await conn.execute("UPDATE spend_holds SET usd = $2, in_flight_until = '-infinity' WHERE id = $1", reservation, usd)


async def add_spend(
    conn: Connection, project_id: str, run_id: str, by_month: dict[str, Decimal], reservations: list[int]
) -> None:
    """Move the cost of saved calls from their reservations into the running sums."""
    if reservations:
        await conn.execute("DELETE FROM spend_holds WHERE id = ANY($1)", reservations)
    if by_month:
        await conn.execute(
            """
            INSERT INTO spend_totals (project_id, scope, usd) SELECT $1, * FROM (
                SELECT * FROM unnest($2::text[], $3::numeric[])
                UNION ALL SELECT $4::text, $5::numeric
                UNION ALL SELECT scope, $5 FROM shared_budgets WHERE run_id = $4
            ) added ORDER BY 2
            ON CONFLICT (project_id, scope) DO UPDATE SET usd = spend_totals.usd + excluded.usd
            """,
            project_id,
            list(by_month),
            list(by_month.values()),
            run_id,
            sum(by_month.values()),
        )

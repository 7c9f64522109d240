"""Keeping one job's calls inside its run's and its project's budgets."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal

from groundscore_application.database import OUTAGES, Pool
from groundscore_application.monitors.budgets import note_exhausted
from groundscore_application.spend.budgets import Limits, OverBudget, reserve_for_call, settle_reservation
from groundscore_schemas.messages import coded
from groundscore_workers.judges.base import BudgetReached, JudgeUnavailable

_LOOK_EVERY = 0.05


def no_price(provider: str, model: str) -> JudgeUnavailable:
    message = coded(
        "budget_without_price",
        "A budget cannot be kept, since {provider}:{model} has no known price. Give it one in the "
        "GROUNDSCORE_PROVIDERS file, then resume the run.",
        provider=provider,
        model=model,
    )
    return JudgeUnavailable(message)


@dataclass(frozen=True)
class BudgetGuard:
    """Sets money aside before each call, and settles it once the call's cost is known."""

    db: Pool
    limits: Limits

    async def reserve(self, usd: Decimal, worst_usd: Decimal, seconds: float) -> int:
        """Set money aside for a call, waiting if that depends on what the calls in flight turn out to cost."""
        while True:
            try:
                if reservation := await reserve_for_call(self.db, self.limits, usd, worst_usd, seconds):
                    return reservation
            except OverBudget as error:
                if error.shared:
                    await note_exhausted(self.db, self.limits.run_id)
                raise BudgetReached(error.message) from None
            await asyncio.sleep(_LOOK_EVERY)

    async def settle(self, reservation: int, usd: Decimal) -> None:
        # A reply that is paid for must not be lost over this. Saving the call settles its reservation too.
        with suppress(*OUTAGES):
            await settle_reservation(self.db, reservation, usd)

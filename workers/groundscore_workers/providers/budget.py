"""Keeping one job's calls inside its run's and its project's budgets."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal

from groundscore_schemas.messages import coded
from groundscore_store.database import OUTAGES, Pool
from groundscore_store.monitors.budgets import note_exhausted
from groundscore_store.spend.budgets import Limits, OverBudget, hold_money, settle_hold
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

    async def hold(self, usd: Decimal, worst_usd: Decimal, seconds: float) -> int:
        """Set money aside for a call, waiting if that depends on what the calls in flight turn out to cost."""
        while True:
            try:
                if hold := await hold_money(self.db, self.limits, usd, worst_usd, seconds):
                    return hold
            except OverBudget as error:
                if error.shared:
                    await note_exhausted(self.db, self.limits.run_id)
                raise BudgetReached(error.message) from None
            await asyncio.sleep(_LOOK_EVERY)

    async def settle(self, hold: int, usd: Decimal) -> None:
        # A reply that is paid for must not be lost over this. Saving the call settles its hold too.
        with suppress(*OUTAGES):
            await settle_hold(self.db, hold, usd)

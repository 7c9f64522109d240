from contextlib import suppress
from datetime import UTC, datetime
from decimal import Decimal
from types import SimpleNamespace

from groundscore_application.database import transaction
from groundscore_application.keys import operator_of
from groundscore_application.spend.budgets import used
from groundscore_application.spend.calls import run_cost
from groundscore_application.spend.records import Call
from groundscore_core.llm.prices import Usage
from groundscore_workers.ledger import Ledger, save_ledgers


async def test_a_failed_or_doubtful_commit_neither_loses_nor_doubles_a_call(backend):
    db, ledger = backend.db, Ledger(0)
    job = SimpleNamespace(project_id=(await operator_of(db)).project_id, run_id="run_1")

    async def spend_and_save(usd, error=None):
        ledger.calls.append(Call(0, "jv_1", "p", "m", "ok", datetime.now(UTC), 200, Usage(1, 1), Decimal(usd)))
        async with transaction(db) as conn:
            committed = await save_ledgers(conn, job, [ledger])
            if error:
                raise error
        return committed

    with suppress(ConnectionError):
        await spend_and_save(1, ConnectionError())
    await spend_and_save(10)
    committed = await spend_and_save(100)
    committed()
    assert not ledger.pending
    assert (await run_cost(db, "run_1")).usd == await used(db, job.project_id, "run_1") == 111

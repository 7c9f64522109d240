"""What judging one item spent. It is saved even when the item's result is not."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol

from groundscore_schemas.judges import JudgeVersion
from groundscore_schemas.runs import RunOptions
from groundscore_store.database import Connection
from groundscore_store.spend.records import Call, Remembered, save_records


class Payer(Protocol):
    """The work that calls are made for, such as a chunk of a run."""

    @property
    def run_id(self) -> str: ...
    @property
    def project_id(self) -> str: ...
    @property
    def judge(self) -> JudgeVersion: ...
    @property
    def options(self) -> RunOptions: ...


@dataclass(slots=True)
class Ledger:
    """`quotes` names the items, other than its own, whose erasure must take the replies with it."""

    position: int
    quotes: tuple[tuple[str, int], ...] = ()
    escalation_chance: float | None = None
    calls: list[Call] = field(default_factory=list)
    remembered: list[Remembered] = field(default_factory=list)
    holds: list[int] = field(default_factory=list)

    @property
    def pending(self) -> bool:
        return bool(self.calls or self.remembered or self.holds)


async def save_ledgers(conn: Connection, job: Payer, ledgers: Iterable[Ledger]) -> None:
    """Save and remove what the ledgers hold. Their items may still be adding to them."""
    taken = [(each, each.calls[:], each.remembered[:], each.holds[:]) for each in ledgers if each.pending]
    if not taken:
        return
    await save_records(
        conn,
        job.project_id,
        job.run_id,
        calls=[call for _, calls, _, _ in taken for call in calls],
        remembered=[entry for _, _, remembered, _ in taken for entry in remembered],
        holds=[hold for *_, holds in taken for hold in holds],
        quotes={ledger.position: ledger.quotes for ledger, *_ in taken},
    )
    for ledger, calls, remembered, holds in taken:
        del ledger.calls[: len(calls)], ledger.remembered[: len(remembered)], ledger.holds[: len(holds)]

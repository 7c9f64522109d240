"""What judging one item spent. It is saved even when the item's result is not."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, Protocol

from groundscore_application.database import Connection
from groundscore_application.ids import next_id
from groundscore_application.runs.batches import BatchRequest
from groundscore_application.spend.records import CacheEntry, Call, save_records, saved_batches
from groundscore_core.llm.prices import Usage
from groundscore_schemas.judges import JudgeVersion, LlmSpec
from groundscore_schemas.runs import RunOptions


class BillableJob(Protocol):
    """The work that calls are made for, such as a chunk of a run."""

    @property
    def run_id(self) -> str: ...
    @property
    def project_id(self) -> str: ...
    @property
    def judge(self) -> JudgeVersion: ...
    @property
    def options(self) -> RunOptions: ...


class PostponedCall(NamedTuple):
    """A request for a provider's batch API. `worst` is the most that it could use."""

    version_id: str
    spec: LlmSpec
    request: BatchRequest
    body: bytes
    worst: Usage
    user_text: str


class _UnconfirmedSave(NamedTuple):
    """How much of a ledger went into a batch whose transaction is not known to have committed."""

    batch: str
    calls: int
    cache_entries: int
    reservations: int


@dataclass(slots=True)
class Ledger:
    """The calls made for one item, and what else must be saved with them.

    `quotes` names the items, other than its own, whose erasure must take the replies with it.
    """

    position: int
    quotes: tuple[tuple[str, int], ...] = ()
    escalation_chance: float | None = None
    calls: list[Call] = field(default_factory=list)
    cache_entries: list[CacheEntry] = field(default_factory=list)
    reservations: list[int] = field(default_factory=list)
    postponed: list[PostponedCall] = field(default_factory=list)
    saving: _UnconfirmedSave | None = None

    @property
    def pending(self) -> bool:
        return bool(self.calls or self.cache_entries or self.reservations)


async def save_ledgers(conn: Connection, job: BillableJob, ledgers: Iterable[Ledger]) -> Callable[[], None]:
    """Save what the ledgers hold, while their items may still be adding to them. Call the result after the commit.

    If a commit fails, or its outcome is unknown, the next save finds out which, so no call is lost or counted twice.
    """
    pending = [ledger for ledger in ledgers if ledger.pending]
    if doubtful := {ledger.saving.batch for ledger in pending if ledger.saving}:
        _drain(pending, await saved_batches(conn, list(doubtful)))
    batch = await next_id(conn, "calls") if pending else ""
    for ledger in pending:
        ledger.saving = _UnconfirmedSave(batch, len(ledger.calls), len(ledger.cache_entries), len(ledger.reservations))
    await save_records(
        conn,
        job.project_id,
        job.run_id,
        batch,
        calls=[call for ledger in pending for call in ledger.calls],
        cache_entries=[entry for ledger in pending for entry in ledger.cache_entries],
        reservations=[reservation for ledger in pending for reservation in ledger.reservations],
        quotes={ledger.position: ledger.quotes for ledger in pending},
    )
    return partial(_drain, pending, {batch})


def _drain(ledgers: list[Ledger], batches: set[str]) -> None:
    """Remove from the ledgers what was saved in these batches."""
    for ledger in ledgers:
        if (saved := ledger.saving) and saved.batch in batches:
            del ledger.calls[: saved.calls]
            del ledger.cache_entries[: saved.cache_entries]
            del ledger.reservations[: saved.reservations]
        ledger.saving = None

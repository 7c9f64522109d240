"""What judging one item spent. It is saved even when the item's result is not."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from groundscore_store.database import Connection

if TYPE_CHECKING:
    from groundscore_store.runs.chunks import Job


@dataclass
class Ledger:
    position: int


async def save_ledgers(conn: Connection, job: Job, ledgers: Iterable[Ledger]) -> None:
    pass

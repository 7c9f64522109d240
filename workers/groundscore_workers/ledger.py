"""What judging one item spent. It is saved even when the item's result is not."""

from dataclasses import dataclass


@dataclass
class Ledger:
    position: int

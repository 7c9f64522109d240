"""Sums and differences of a tally's counts, from which metrics are defined."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from groundscore_core.scoring.tally import Tally

# One item's count, or an array with a count for each item.
Amount = TypeVar("Amount", bound=Any)


@dataclass(frozen=True)
class Formula:
    """A sum of some Tally fields, less others. Write it as `count("statements") - count("faithful")`."""

    added: tuple[str, ...]
    subtracted: tuple[str, ...] = ()

    def __add__(self, other: "Formula") -> "Formula":
        return Formula(self.added + other.added, self.subtracted + other.subtracted)

    def __sub__(self, other: "Formula") -> "Formula":
        return Formula(self.added + other.subtracted, self.subtracted + other.added)

    @property
    def fields(self) -> tuple[str, ...]:
        return self.added + self.subtracted

    def evaluate(self, count_of: Callable[[str], Amount]) -> Amount:
        """Work the formula out, given a function from a field's name to its count."""
        first, *others = self.added
        total = count_of(first)
        for name in others:
            total = total + count_of(name)
        for name in self.subtracted:
            total = total - count_of(name)
        return total

    def of_item(self, counts: Tally) -> float:
        return float(self.evaluate(lambda name: getattr(counts, name)))


def count(field: str) -> Formula:
    """The formula that is one Tally field."""
    if field not in Tally.__struct_fields__:
        raise ValueError(f"Tally has no field {field!r}.")
    return Formula((field,))

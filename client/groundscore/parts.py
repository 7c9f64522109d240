"""Cutting any number of items into parts that each fit a request."""

import contextlib
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from msgspec import Raw

from groundscore.encoding import encode, plain
from groundscore.errors import Invalid
from groundscore_schemas import limits
from groundscore_schemas.messages import Message, Value

PART_BYTES = 8_000_000

_ITEM = re.compile(r"\bitems\[([0-9]+)\]")


class Part(NamedTuple):
    """One request's items, as a JSON list. `first` is the first one's position, and `more` says that parts follow."""

    items: Raw
    first: int
    more: bool

    @contextlib.contextmanager
    def renumbering_faults(self) -> Iterator[None]:
        """Make an error count items from the start of the whole, where the service counted from this part's."""
        try:
            yield
        except Invalid as error:
            error.detail, error.values = self._renumbered(error.detail), self._with_places_renumbered(error.values)
            for fault in error.faults:
                fault.location, fault.message = self._renumbered(fault.location), self._renumbered(fault.message)
                fault.values = self._with_places_renumbered(fault.values)
            raise

    def _with_places_renumbered(self, values: Mapping[str, Value]) -> dict[str, Value]:
        moved = dict(values)
        for name, value in values.items():
            if isinstance(value, Message):
                moved[name] = Message(
                    value.code, self._renumbered(value.text), self._with_places_renumbered(value.values)
                )
            elif name in ("location", "earlier"):
                moved[name] = self._renumbered(str(value))
        return moved

    def _renumbered(self, text: str) -> str:
        return _ITEM.sub(lambda found: f"items[{self.first + int(found[1])}]", text)


def parts_of(items: Iterable[object]) -> Iterator[Part]:
    """Cut items into parts, reading them once and holding one part at a time. No items give no parts."""
    if isinstance(items, str | bytes | Mapping):
        raise Invalid(f"Give a list or another iterable of items, not one {type(items).__name__}.", code="not_items")
    held: list[bytes] = []
    first = size = 0
    for item in items:
        encoded = encode(plain(item))
        if held and (len(held) == limits.REQUEST_ITEMS or size + len(encoded) > PART_BYTES):
            yield Part(_as_list(held), first, more=True)
            held, first, size = [], first + len(held), 0
        held.append(encoded)
        size += len(encoded)
    if held:
        yield Part(_as_list(held), first, more=False)


def _as_list(items: list[bytes]) -> Raw:
    return Raw(b"[" + b",".join(items) + b"]")

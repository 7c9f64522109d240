"""A few items that stand for a large batch when its cost is estimated."""

import random
from collections import defaultdict
from collections.abc import Sequence
from math import log1p
from typing import NamedTuple

from groundscore_core.llm.tokens import count_tokens
from groundscore_schemas.items import Item

_MOST_IN_A_GROUP = 10
# Each step of size is about a fifth larger than the one before.
_STEPS_IN_A_FACTOR_OF_E = 5


class WeightedItem(NamedTuple):
    item: Item
    stands_for: int


def sample_by_size(items: Sequence[Item]) -> list[WeightedItem]:
    """One item for every ten of much the same size, so that an unusual item stands for itself alone."""
    alike: dict[tuple[int, ...], list[Item]] = defaultdict(list)
    for item in items:
        sources = sum(count_tokens(source.text or "") for source in item.sources)
        sizes = count_tokens(item.answer), count_tokens(item.reference or ""), sources
        alike[tuple(round(_STEPS_IN_A_FACTOR_OF_E * log1p(size)) for size in sizes)].append(item)
    for group in alike.values():
        # Otherwise a batch that repeats a pattern, such as answer, refusal, answer, would show only one kind.
        random.Random(0).shuffle(group)
    return [
        WeightedItem(group[first], min(_MOST_IN_A_GROUP, len(group) - first))
        for group in alike.values()
        for first in range(0, len(group), _MOST_IN_A_GROUP)
    ]

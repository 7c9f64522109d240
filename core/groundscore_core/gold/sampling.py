"""Which answers of a run are labelled, and with what chance."""

import hashlib
import heapq
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from groundscore_schemas.errors import Invalid
from groundscore_schemas.messages import coded

StratumKey = tuple[str | None, ...]

# Fewer answers than this cannot show a stratum's spread.
_LEAST = 2


def stratum_of(tags: Mapping[str, str], strata: Sequence[str]) -> StratumKey:
    return tuple(tags.get(tag) for tag in strata)


def shuffled(positions: Iterable[int], seed: int, size: int) -> list[int]:
    """The first `size` in an order that depends on the seed alone, and that anyone can repeat."""
    return heapq.nsmallest(size, positions, key=lambda at: hashlib.sha256(f"{seed}:{at}".encode()).digest())


def draw(population: Mapping[int, StratumKey], size: int, seed: int, taken: Collection[int] = ()) -> dict[int, float]:
    """Draw positions, each with its inclusion probability, in proportion to the strata.

    `taken` were drawn earlier. Together with them, the new ones are again a stratified random sample, and the
    probabilities are those of that whole.
    """
    if not size:
        return {}
    free: dict[StratumKey, list[int]] = defaultdict(list)
    sizes: dict[StratumKey, int] = defaultdict(int)
    for position, key in population.items():
        sizes[key] += 1
        if position not in taken:
            free[key].append(position)
    earlier = {key: sizes[key] - len(free[key]) for key in sizes}
    drawn: dict[int, float] = {}
    for key, total in _allocate(sizes, earlier, size).items():
        drawn |= dict.fromkeys(shuffled(free[key], seed, total - earlier[key]), total / sizes[key])
    return drawn


def _allocate(sizes: Mapping[StratumKey, int], earlier: Mapping[StratumKey, int], size: int) -> dict[StratumKey, int]:
    """How many answers each stratum has in all, once `size` more are drawn."""
    totals = {key: max(earlier[key], min(_LEAST, whole)) for key, whole in sizes.items()}
    least = sum(totals.values()) - sum(earlier.values())
    if least > size:
        message = coded(
            "sample_too_small",
            "A sample needs {each} answers from each stratum, which makes {least} here. Draw at least that many, "
            "or stratify by fewer tags.",
            each=_LEAST,
            least=least,
        )
        raise Invalid(message)
    # Sainte-Laguë: each further answer goes to the stratum that is furthest below its share.
    keys = list(sizes)
    queue = [((totals[key] + 0.5) / sizes[key], at) for at, key in enumerate(keys) if totals[key] < sizes[key]]
    heapq.heapify(queue)
    for _ in range(size - least):
        if not queue:
            break
        key = keys[at := heapq.heappop(queue)[1]]
        totals[key] += 1
        if totals[key] < sizes[key]:
            heapq.heappush(queue, ((totals[key] + 0.5) / sizes[key], at))
    return totals

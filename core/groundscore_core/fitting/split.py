"""Which gold pairs a judge is fitted on, and finding them again so that no meta-evaluation of it counts them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence

from groundscore_core.gold.measure import distinct
from groundscore_core.gold.sampling import shuffled
from groundscore_schemas.common import Label
from groundscore_schemas.errors import Invalid
from groundscore_schemas.gold import GoldPair, PairText
from groundscore_schemas.messages import coded

LEAST_PAIRS = 30
LEAST_OF_A_KIND = 5
LEAST_IN_A_HALF = 10

Texts = Sequence[PairText | None]


def pairs_to_fit(pairs: Sequence[GoldPair], texts: Texts) -> list[int]:
    """The positions of about half the pairs, in whole groups, with about half of each kind in each language.

    The seed is fixed, so that fitting again cannot find a luckier split.
    """
    usable = set(distinct(pairs, (at for at, text in enumerate(texts) if text)))
    _check_enough([pairs[at] for at in usable])
    groups = _groups(pairs, texts)
    strata = [
        sorted((pairs[at].language, _is_supported(pairs[at])) for at in group if at in usable) for group in groups
    ]
    fitted: list[int] = []
    lead = Counter[tuple[str, bool]]()  # How many more of each stratum are held out than fitted.
    in_random_order = shuffled(range(len(groups)), 0, len(groups))
    for at in sorted(in_random_order, key=lambda at: (-len(strata[at]), strata[at])):
        # Largest first, each group goes to the half that is behind in its own strata or, at a tie, in all.
        own_lead = sum(lead[stratum] for stratum in strata[at])
        if strata[at] and (own_lead or lead.total()) > 0:
            fitted += groups[at]
            lead.subtract(strata[at])
        else:
            lead.update(strata[at])
    for half in (usable.intersection(fitted), usable.difference(fitted)):
        if not is_enough_for_a_half([pairs[at] for at in half]):
            message = coded(
                "too_few_groups_to_fit",
                "The pairs' groups cannot be split into two halves that each have {least} pairs, with both kinds "
                "among them. Label pairs of more groups.",
                least=LEAST_IN_A_HALF,
            )
            raise Invalid(message)
    return sorted(fitted)


def is_enough_for_a_half(pairs: Sequence[GoldPair]) -> bool:
    return len(pairs) >= LEAST_IN_A_HALF and len(set(map(_is_supported, pairs))) == 2


def fingerprints_of(pair: GoldPair, text: PairText | None) -> list[Hashable]:
    """What a pair is known by in any version of any set. A new label, title or question does not disguise it."""
    return [pair.digest, *([(text.claim, frozenset(source.text for source in text.sources))] if text else [])]


def pairs_to_leave_out(
    pairs: Sequence[GoldPair], texts: Texts, fingerprints: Collection[Hashable], ids: Collection[str]
) -> list[int]:
    """The positions of the pairs that have one of these fingerprints or ids, and of the others in their groups."""

    def is_fitted(at: int) -> bool:
        return pairs[at].id in ids or any(
            fingerprint in fingerprints for fingerprint in fingerprints_of(pairs[at], texts[at])
        )

    return sorted(at for group in _groups(pairs, texts) if any(map(is_fitted, group)) for at in group)


def _groups(pairs: Sequence[GoldPair], texts: Texts) -> list[list[int]]:
    """The pairs' own groups, joined wherever two hold copies of one pair."""
    joined = {pair.cluster: pair.cluster for pair in pairs}

    def root(cluster: int) -> int:
        while joined[cluster] != cluster:
            joined[cluster] = joined[joined[cluster]]
            cluster = joined[cluster]
        return cluster

    first_seen: dict[Hashable, int] = {}
    for pair, text in zip(pairs, texts, strict=True):
        for fingerprint in fingerprints_of(pair, text):
            joined[root(pair.cluster)] = root(first_seen.setdefault(fingerprint, pair.cluster))
    groups = defaultdict(list)
    for at, pair in enumerate(pairs):
        groups[root(pair.cluster)].append(at)
    return list(groups.values())


def _check_enough(pairs: Iterable[GoldPair]) -> None:
    kinds = Counter(map(_is_supported, pairs))
    if kinds.total() < LEAST_PAIRS:
        message = coded(
            "too_few_pairs_to_fit",
            "Fitting needs {least} distinct pairs, and this gold version has {count}.",
            least=LEAST_PAIRS,
            count=kinds.total(),
        )
        raise Invalid(message)
    if min(kinds[True], kinds[False]) < LEAST_OF_A_KIND:
        message = coded(
            "too_few_of_a_label_to_fit",
            "Fitting needs {least} SUPPORTED pairs and as many that are not. This gold version has {supported:,} "
            "and {others:,}.",
            least=LEAST_OF_A_KIND,
            supported=kinds[True],
            others=kinds[False],
        )
        raise Invalid(message)


def _is_supported(pair: GoldPair) -> bool:
    return pair.label is Label.SUPPORTED

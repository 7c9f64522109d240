"""What a gold version holds, and how two versions differ."""

import hashlib
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import msgspec

from groundscore_schemas.common import Label
from groundscore_schemas.gold import GoldContents, GoldDiff, GoldPair, GoldVersion, LabelChange, PairText
from groundscore_schemas.samples import Agreement
from groundscore_schemas.trust import LabelledBy

# The id of the run, or of the gold version, that a text came from, and its position there.
Origin = tuple[str, int]


class NewPair(msgspec.Struct, frozen=True):
    """A pair on its way into a version, which numbers it if it has no `id`. Only a sampled one has an `origin`."""

    id: str | None
    text: PairText
    label: Label
    tags: dict[str, str]
    hard: bool
    group: str | None
    origin: Origin | None = None


@dataclass(frozen=True)
class DraftVersion:
    """A gold version that is yet to be stored."""

    name: str
    pairs: Sequence[NewPair]
    guideline: str | None = None
    labelled_by: LabelledBy = "people"
    append: bool = False
    agreement: Agreement | None = None
    sample_id: str | None = None


def content_hash(guideline: str | None, labelled_by: LabelledBy, pairs: Iterable[tuple[GoldPair, str]]) -> str:
    """The hash of a version's content, which is the same in any project. Each pair comes with its text's SHA-256."""
    lines = [[pair.id, pair.label, pair.hard, pair.tags, pair.cluster, text] for pair, text in pairs]
    return hashlib.sha256(msgspec.json.encode([guideline, labelled_by, lines], order="sorted")).hexdigest()


def labels_hash(pairs: Iterable[tuple[GoldPair, str]]) -> str:
    """A hash that is the same for the same labels on the same texts, whatever their order, ids, tags or copies."""
    return hashlib.sha256(msgspec.json.encode(sorted({(text, pair.label) for pair, text in pairs}))).hexdigest()


def contents_of(pairs: Sequence[GoldPair]) -> GoldContents:
    labels = Counter(pair.label for pair in pairs)
    strata: dict[str, dict[str, int]] = defaultdict(dict)
    for (tag, value), size in sorted(Counter(entry for pair in pairs for entry in pair.tags.items()).items()):
        strata[tag][value] = size
    return GoldContents(
        pairs=len(pairs),
        distinct_pairs=len({pair.digest for pair in pairs}),
        labels={label: labels[label] for label in Label},
        languages=dict(sorted(Counter[str](pair.language for pair in pairs).items())),
        strata=dict(strata),
        hard_share=round(sum(pair.hard for pair in pairs) / len(pairs), 4),
    )


def _locate(earlier: Sequence[GoldPair], later: Sequence[GoldPair]) -> list[int | None]:
    """The position among `later` of each earlier pair, by its text."""
    places: dict[bytes, deque[int]] = defaultdict(deque)
    for position, pair in enumerate(later):
        places[pair.digest].append(position)
    return [places[pair.digest].popleft() if places[pair.digest] else None for pair in earlier]


def diff(before: GoldVersion, old: Sequence[GoldPair], after: GoldVersion, new: Sequence[GoldPair]) -> GoldDiff:
    places = _locate(old, new)
    matched = [(pair, None if at is None else new[at]) for pair, at in zip(old, places, strict=True)]
    changed = [LabelChange(now.id, was.label, now.label) for was, now in matched if now and now.label != was.label]
    kept = set(places) - {None}
    return GoldDiff(
        before=before.id,
        after=after.id,
        added=[pair.id for at, pair in enumerate(new) if at not in kept],
        removed=[was.id for was, now in matched if now is None],
        removed_hard=[was.id for was, now in matched if was.hard and not (now and now.hard)],
        changed_labels=changed,
        unchanged=len(kept) - len(changed),
        guideline_changed=before.guideline != after.guideline,
    )

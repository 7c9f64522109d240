"""The pairs of a set's next version, from the new ones and what the set already holds."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from groundscore_core.gold.versions import NewPair, Origin
from groundscore_core.language import language_of
from groundscore_schemas.errors import Invalid
from groundscore_schemas.gold import GOLD_PAIRS, GoldPair
from groundscore_schemas.messages import coded


class HeldText(NamedTuple):
    """A text of any of the set's versions that has not been erased."""

    digest: bytes
    body: bytes
    origin: Origin


class VersionEntry(NamedTuple):
    """A pair of a version, with its text and where that came from.

    `pair.digest` is empty until a text that is new to the set has been stored. `body` is empty if it was erased.
    """

    pair: GoldPair
    body: bytes
    origin: Origin


def merge(
    kept: Sequence[VersionEntry], new: Sequence[NewPair], held: Sequence[HeldText], version_id: str
) -> list[VersionEntry]:
    """The kept pairs and the new ones together.

    A new pair relabels the kept one that has its id or, unless the user gave it an id, its text.

    A text that the set already holds keeps its digest, so that versions can be compared even after an erasure.
    """
    digests = {(text.body, text.origin): text.digest for text in held}
    origins = {text.body: text.origin for text in held}
    entries = {entry.pair.id: entry for entry in kept}
    kept_ids = {entry.body: entry.pair.id for entry in kept}
    taken_ids = entries.keys() | {each.id for each in new}
    first_cluster = max((entry.pair.cluster + 1 for entry in kept), default=0)
    clusters: dict[str, int] = {}
    number = 0
    for each in new:
        body = msgspec.json.encode(each.text)
        pair_id = each.id
        has_no_id_from_user = each.id is None or each.origin
        if has_no_id_from_user and each.id not in entries:
            pair_id = kept_ids.get(body, each.id)
        if pair_id is None:
            number = max(number, len(entries)) + 1
            while str(number) in taken_ids:
                number += 1
            pair_id = str(number)

        if earlier := entries.get(pair_id):
            entries[pair_id] = _relabelled(earlier, each, body)
            continue
        # A sampled item is always its copy's origin, so that erasing the item reaches the copy.
        origin = each.origin or origins.setdefault(body, (version_id, len(entries)))
        cluster = clusters.setdefault(each.group or each.text.claim, first_cluster + len(clusters))
        language = language_of(" ".join((*each.text.context, each.text.claim)))
        digest = digests.get((body, origin), b"")
        pair = GoldPair(pair_id, each.label, each.hard, language, each.tags, cluster, digest)
        entries[pair_id] = VersionEntry(pair, body, origin)
    if not 0 < len(entries) <= GOLD_PAIRS:
        message = coded(
            "gold_size_out_of_range",
            "A gold version holds from 1 to {limit:,} pairs, and this one would have {count:,}.",
            limit=GOLD_PAIRS,
            count=len(entries),
        )
        raise Invalid(message)
    return list(entries.values())


def _relabelled(earlier: VersionEntry, new: NewPair, body: bytes) -> VersionEntry:
    if earlier.body != body:
        message = coded(
            "pair_id_taken",
            "The set already has a pair {id!r} with other text. Give new pairs ids of their own, or none.",
            id=earlier.pair.id,
        )
        raise Invalid(message)
    return earlier._replace(pair=replace(earlier.pair, label=new.label, hard=new.hard, tags=new.tags))

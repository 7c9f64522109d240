"""Checking the pairs of a request."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from msgspec import Raw

from groundscore_core.intake import Batch, duplicate_id, question_key, refusal, tags_as_text, unknown_field_warnings
from groundscore_core.pairwise.packing import pack_pair
from groundscore_core.pairwise.prompt import Pair
from groundscore_core.strict_json import check_value_count, decode
from groundscore_schemas.errors import Fault, GroundscoreError
from groundscore_schemas.items import Item
from groundscore_schemas.pairwise_runs import PostedPair


class AdmittedPairs(NamedTuple):
    """The pairs as items, and each one's group: the position of the first pair in it."""

    batch: Batch
    groups: list[int]


def admit_pairs(posted: Sequence[Raw]) -> AdmittedPairs:
    """Validate the pairs, and turn them into items. One bad pair refuses all."""
    items, groups, faults = [], [], []
    unknown: set[str] = set()
    first_with_id: dict[str, int] = {}
    first_in_group: dict[Hashable, int] = {}
    for at, raw in enumerate(posted):
        try:
            check_value_count(raw)
            unknown |= decode(raw, dict[str, Raw]).keys() - PostedPair.__struct_fields__
            pair = decode(raw, PostedPair)
        except GroundscoreError as error:
            found = error.faults or [Fault.of("", error.message)]
            faults += [Fault.of(f"pairs[{at}].{fault.location}".rstrip("."), fault.cause) for fault in found]
            continue
        items.append(item := _item(pair, at))
        if (earlier := first_with_id.setdefault(item.id, at)) != at:
            faults.append(Fault.of(f"pairs[{at}].id", duplicate_id(f"pairs[{earlier}]"), item.id))
        group = question_key(pair.question) if pair.group is None else str(pair.group)
        groups.append(at if group is None else first_in_group.setdefault(group, at))
    if faults:
        raise refusal(faults)
    return AdmittedPairs(Batch(items, unknown_field_warnings(unknown)), groups)


def _item(posted: PostedPair, position: int) -> Item:
    pair_id = f"pair-{position + 1}" if posted.id is None else str(posted.id)
    named = {"stratum": posted.stratum, "lang": posted.lang}
    tags = tags_as_text(posted.tags) | {tag: value for tag, value in named.items() if value}
    pair = Pair(posted.answer_a, posted.answer_b, posted.question, posted.reference_answer, posted.sources)
    return pack_pair(pair_id, pair, tags, posted.winner)

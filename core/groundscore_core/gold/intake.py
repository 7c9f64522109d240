"""Turns posted JSON into gold pairs, or names everything that is wrong with it."""

from collections.abc import Callable, Iterable
from typing import Any

import msgspec
from msgspec import Raw

from groundscore_core.gold.versions import DraftVersion, NewPair
from groundscore_core.intake import duplicate_id, refusal, tags_as_text
from groundscore_core.strict_json import check_value_count, decode, encode, first_elements
from groundscore_schemas import limits
from groundscore_schemas.errors import Fault, Invalid, Malformed, TooLarge
from groundscore_schemas.gold import GOLD_PAIRS, GoldImport, PairText, Passage, PostedGoldPair
from groundscore_schemas.messages import coded

_FAULTS_SHOWN = 100
_TOO_MANY = coded(
    "too_many_gold_pairs",
    "A gold version holds at most {limit:,} pairs. Split them into several sets.",
    limit=GOLD_PAIRS,
)


class _UnreadPairs(msgspec.Struct):
    pairs: Raw


def _in_request(index: int, path: str) -> str:
    return f"pairs[{index}].{path}".rstrip(".")


def read_import(body: bytes) -> DraftVersion:
    _refuse_long_list(body)
    request = decode(body, GoldImport[Raw])
    return DraftVersion(
        request.name, admit_pairs(request.pairs), request.guideline, request.labelled_by, request.append
    )


def admit_pairs(
    posted: Iterable[Raw | dict[str, Any]], locate: Callable[[int, str], str] = _in_request
) -> list[NewPair]:
    """Validate the pairs whole. `locate` names a field of the nth."""
    pairs: list[NewPair] = []
    faults: list[Fault] = []
    seen: dict[str, int] = {}
    for index, entry in enumerate(posted):
        if index == GOLD_PAIRS:
            raise Invalid(_TOO_MANY)
        try:
            pair = _pair(_decoded(entry))
        except (Invalid, Malformed) as error:
            fault = error.faults[0] if error.faults else Fault.of("", error.message)
            faults.append(Fault.of(locate(index, fault.location), fault.cause))
        else:
            if pair.id and (earlier := seen.setdefault(pair.id, index)) != index:
                faults.append(Fault.of(locate(index, "id"), duplicate_id(locate(earlier, "")), pair.id))
            pairs.append(pair)
        if len(faults) == _FAULTS_SHOWN:
            break
    if faults:
        raise refusal(faults)
    if not pairs:
        raise Invalid(coded("no_gold_pairs", "A gold version needs at least one pair."))
    return pairs


def _decoded(entry: Raw | dict[str, Any]) -> PostedGoldPair:
    # A row goes by way of JSON, so that half a surrogate pair is refused here, where the row can be named.
    record = encode(entry) if isinstance(entry, dict) else entry
    check_value_count(record)
    return decode(record, PostedGoldPair)


def _refuse_long_list(body: bytes) -> None:
    """Refuse too many pairs before they are decoded.

    msgspec checks a list's length only after building it, which for millions of entries takes gigabytes.
    """
    if body.count(b",") > limits.ITEM_VALUES:
        pairs = decode(body, _UnreadPairs).pairs
        if bytes(memoryview(pairs)[:1]) == b"[" and len(first_elements(pairs, GOLD_PAIRS + 1)) > GOLD_PAIRS:
            raise TooLarge(_TOO_MANY)


def _pair(posted: PostedGoldPair) -> NewPair:
    sources = [posted.source] if isinstance(posted.source, str) else posted.source
    passages = tuple(Passage(source) if isinstance(source, str) else source for source in sources)
    context = [posted.context] if isinstance(posted.context, str) else posted.context or []
    return NewPair(
        id=None if posted.id is None else str(posted.id),
        text=PairText(posted.claim, passages, posted.question, tuple(filter(str.strip, context))),
        label=posted.label,
        tags=tags_as_text(posted.tags),
        hard=posted.hard,
        group=None if posted.group is None else str(posted.group),
    )

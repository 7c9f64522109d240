"""Turns posted JSON into gold pairs, or names everything that is wrong with it."""

from collections.abc import Callable, Iterable
from typing import Any

import msgspec
from msgspec import Raw

from groundscore_core.gold.versions import Draft, NewPair
from groundscore_core.intake import refusal
from groundscore_core.strict_json import decode, first_elements, validation_fault
from groundscore_schemas import limits
from groundscore_schemas.errors import Fault, Invalid, TooLarge
from groundscore_schemas.gold import GOLD_PAIRS, GoldImport, PairText, Passage, PostedGoldPair

_decode_pair: Callable[[bytes | Raw], PostedGoldPair] = msgspec.json.Decoder(PostedGoldPair).decode
_FAULTS_SHOWN = 100
_HARMLESS_ENTRIES = 500_000


def _in_request(index: int, path: str) -> str:
    return f"pairs[{index}].{path}".rstrip(".")


def read_import(body: bytes) -> Draft:
    _refuse_long_list(body, "pairs", GOLD_PAIRS)
    request = decode(body, GoldImport[Raw])
    return Draft(request.name, admit_pairs(request.pairs), request.guideline, request.labelled_by, request.append)


def admit_pairs(
    posted: Iterable[Raw | dict[str, Any]], locate: Callable[[int, str], str] = _in_request
) -> list[NewPair]:
    """Validate the pairs whole. `locate` names a field of the nth."""
    pairs: list[NewPair] = []
    faults: list[Fault] = []
    seen: dict[str, int] = {}
    for index, entry in enumerate(posted):
        if index == GOLD_PAIRS:
            raise Invalid(f"A gold version holds at most {GOLD_PAIRS:,} pairs. Split them into several sets.")
        try:
            pair = _pair(_decoded(entry))
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            fault = validation_fault(error)
            message = "This must not be blank" if fault.message.endswith(r"regex '\\S'") else fault.message
            faults.append(Fault(locate(index, fault.location), message))
        else:
            if pair.id and (earlier := seen.setdefault(pair.id, index)) != index:
                faults.append(Fault(locate(index, "id"), f"Duplicate id: {locate(earlier, '')} has it too", pair.id))
            pairs.append(pair)
        if len(faults) == _FAULTS_SHOWN:
            break
    if faults:
        raise refusal(faults)
    if not pairs:
        raise Invalid("A gold version needs at least one pair.")
    return pairs


def _decoded(entry: Raw | dict[str, Any]) -> PostedGoldPair:
    if isinstance(entry, dict):
        # By way of JSON, so that half a surrogate pair is refused here, where its row can be named.
        return _decode_pair(msgspec.json.encode(entry))
    if len(entry) > _HARMLESS_ENTRIES:
        _refuse_long_list(bytes(entry), "source", limits.ITEM_SOURCES)
    return _decode_pair(entry)


def _refuse_long_list(record: bytes, name: str, limit: int) -> None:
    """msgspec checks a list's length only after building it, which for millions of entries takes gigabytes."""
    if record.count(b",") > _HARMLESS_ENTRIES:
        field = decode(record, dict[str, Raw]).get(name, Raw())
        if bytes(memoryview(field)[:1]) == b"[" and len(first_elements(field, limit + 1)) > limit:
            raise TooLarge(f"`{name}` may hold at most {limit:,} entries.")


def _pair(posted: PostedGoldPair) -> NewPair:
    sources = [posted.source] if isinstance(posted.source, str) else posted.source
    passages = tuple(Passage(source) if isinstance(source, str) else source for source in sources)
    tags = posted.tags or {}
    return NewPair(
        id=None if posted.id is None else str(posted.id),
        text=PairText(posted.claim, passages, posted.question),
        label=posted.label,
        tags={tag: str(value).lower() if isinstance(value, bool) else str(value) for tag, value in tags.items()},
        hard=posted.hard,
        group=None if posted.group is None else str(posted.group),
    )

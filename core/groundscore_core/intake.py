"""Turns posted JSON into items, or names everything that is wrong with it."""

import functools
import hashlib
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec
from msgspec import Raw

from groundscore_core.shapes.documents import is_plain
from groundscore_core.shapes.posted import read_posted
from groundscore_core.strict_json import TOO_DEEP, bad_item, check_value_count, encode, validation_fault
from groundscore_schemas import limits
from groundscore_schemas.errors import Fault, Invalid, Malformed
from groundscore_schemas.items import CitedSpan, Item, PostedItem, PostedSource, Source
from groundscore_schemas.messages import Message, coded
from groundscore_schemas.responses import ResponseFormat

Entry = Raw | bytes | dict[str, Any]
# Names a field of an item as its author knows it, or the item itself where the field is "".
Locate = Callable[[str], str]

# The code of the one warning that quotes users' text, which is the name of a field or column.
UNKNOWN_FIELD = "unknown_field"

FIELD_REQUIRED = coded("field_required", "This field is required")
_NAMED_FIELDS = 20
_MOST_FAULTS = 2 * limits.REQUEST_ITEMS
_FIELDS = {info.name: info for info in msgspec.structs.fields(PostedItem)}
_SOURCE_FIELDS = frozenset(PostedSource.__struct_fields__)
_decode_item = msgspec.json.Decoder(PostedItem).decode
_decode_fields = msgspec.json.Decoder(dict[str, Raw]).decode
_decode_entries = msgspec.json.Decoder(list[Raw]).decode


@dataclass
class Batch:
    items: list[Item] = field(default_factory=list)
    warnings: list[Message] = field(default_factory=list)


class _Extras(msgspec.Struct):
    """The unknown fields of an item's sources. Sources are plain if they can be read without them."""

    names: set[str]
    are_plain: bool = True


class Intake:
    """Checks a batch item by item, and gathers its faults. An item without an id is named after its position."""

    def __init__(self, first_position: int = 0, response_format: ResponseFormat | None = None) -> None:
        self._position, self._format = first_position, response_format
        self._faults: list[Fault] = []
        self._seen: dict[str, str] = {}
        self.unknown_fields: set[str] = set()
        self.warnings: dict[Message, None] = {}

    def admit(self, entry: Entry, locate: Locate) -> Item | None:
        """The entry as an item, or None if it has faults, which `refuse_if_faulty` then raises."""
        self._position += 1
        try:
            item = self._read(encode(entry) if isinstance(entry, dict) else entry)
            if item.id in self._seen:
                raise bad_item([Fault.of("id", duplicate_id(self._seen[item.id]), item.id)])
        except (Invalid, Malformed) as error:
            found = error.faults or [Fault.of("", error.message)]
            self._faults += [Fault.of(locate(fault.location), fault.cause, fault.item_id) for fault in found]
            if len(self._faults) > _MOST_FAULTS:
                raise refusal(self._faults) from None
            return None
        self._seen[item.id] = locate("")
        return item

    def refuse_if_faulty(self) -> None:
        if self._faults:
            raise refusal(self._faults)

    def _read(self, raw: Raw | bytes) -> Item:
        """Decode one item. One in our own shape goes straight into its type, and only others are reshaped first."""
        check_value_count(raw)
        default_id, fields = f"item-{self._position}", _fields_of(raw)
        if not self._format and (posted := _as_posted(raw)) and (extras := _source_extras(posted, fields)).are_plain:
            self.unknown_fields.update(fields.keys() - _FIELDS.keys(), extras.names)
            return _item(posted, default_id)
        row = read_posted(fields, self._format)
        self.warnings.update(dict.fromkeys(row.warnings))
        raw = encode(row.fields)
        fields = _fields_of(raw)
        try:
            if (posted := _as_posted(raw)) is None:
                raise bad_item(_field_faults(fields))
            self.unknown_fields.update(fields.keys() - _FIELDS.keys(), _source_extras(posted, fields).names)
            return _item(posted, default_id)
        except Invalid as error:
            faults = [Fault.of(row.where(fault.location), fault.cause, fault.item_id) for fault in error.faults]
            raise Invalid(error.message, faults) from None


def admit(
    posted: Iterable[Entry],
    first_position: int = 0,
    response_format: ResponseFormat | None = None,
    locate: Callable[[int, str], str] = lambda index, path: f"items[{index}].{path}".rstrip("."),
) -> Batch:
    """Validate a batch whole. `locate` names a field of its nth item."""
    intake = Intake(first_position, response_format)
    items = [intake.admit(entry, functools.partial(locate, index)) for index, entry in enumerate(posted)]
    intake.refuse_if_faulty()
    return Batch([item for item in items if item], [*intake.warnings, *unknown_field_warnings(intake.unknown_fields)])


def refusal(faults: Sequence[Fault]) -> Invalid:
    """The error that refuses a whole batch for these faults."""
    cause = msgspec.structs.replace(faults[0].cause, text=faults[0].message.rstrip("."))
    more = coded("more_faults", " (and {count} more)", count=len(faults) - 1) if len(faults) > 1 else ""
    message = coded(
        "bad_batch",
        "The batch was refused. {location}: {cause}{others}.",
        location=faults[0].location,
        cause=cause,
        others=more,
    )
    return Invalid(message, faults)


def duplicate_id(earlier: str) -> Message:
    return coded("duplicate_id", "Duplicate id: {earlier} has it too", earlier=earlier)


def unknown_field_warnings(names: Iterable[str]) -> list[Message]:
    return [
        coded("unknown_field", "Ignored the unknown field {name!r}.", name=name[:80])
        for name in sorted(names)[:_NAMED_FIELDS]
    ]


def question_key(question: str | None) -> bytes | None:
    """A hash that is the same for the same question, whatever its spacing, letter case or character width."""
    folded = " ".join(unicodedata.normalize("NFKC", question or "").casefold().split())
    return hashlib.sha256(folded.encode()).digest()[:16] if folded else None


def tags_as_text(tags: Mapping[str, str | int | bool] | None) -> dict[str, str]:
    return {tag: str(value).lower() if isinstance(value, bool) else str(value) for tag, value in (tags or {}).items()}


def _fields_of(raw: Raw | bytes) -> dict[str, Raw]:
    try:
        return _decode_fields(raw)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise bad_item([validation_fault(error)]) from None
    except RecursionError:
        raise Invalid(TOO_DEEP) from None


def _as_posted(raw: Raw | bytes) -> PostedItem | None:
    try:
        return _decode_item(raw)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None


def _source_extras(posted: PostedItem, fields: dict[str, Raw]) -> _Extras:
    extras = _Extras(set())
    for source, written in zip(posted.sources, _decode_entries(fields["sources"]), strict=True):
        if isinstance(source, PostedSource) and not _SOURCE_FIELDS.issuperset(names := _decode_fields(written)):
            extras.names.update(f"sources.{name}" for name in names.keys() - _SOURCE_FIELDS)
            extras.are_plain &= is_plain(source.text, names)
    return extras


def _item(posted: PostedItem, default_id: str) -> Item:
    item = Item(
        id=default_id if posted.id is None else str(posted.id),
        answer=posted.answer,
        sources=[_source(source, str(number)) for number, source in enumerate(posted.sources, 1)],
        question=posted.question,
        reference=posted.reference,
        should_abstain=posted.should_abstain,
        tags=tags_as_text(posted.tags),
        abstained=posted.abstained,
    )
    if posted.citations is not None:
        item.citations = [CitedSpan(span.start, span.end, str(span.source_id)) for span in posted.citations]
    if faults := _inconsistencies(item):
        raise bad_item(faults)
    return item


def _source(posted: PostedSource | str, number: str) -> Source:
    if isinstance(posted, str):
        return Source(number, posted, numbered=True)
    source_id = number if posted.id is None else str(posted.id)
    return Source(
        source_id, posted.text, posted.url, posted.title, numbered=posted.id is None, clipped=bool(posted.clipped)
    )


def _field_faults(fields: dict[str, Raw]) -> list[Fault]:
    """The fault of each bad field. They are decoded one by one, since msgspec stops at an object's first."""
    faults, item_id = [], None
    for name, info in _FIELDS.items():
        if name not in fields:
            faults += [Fault.of(name, FIELD_REQUIRED)] if info.required else []
            continue
        try:
            value = _field_decoder(name).decode(fields[name])
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            faults.append(validation_fault(error, name))
        else:
            item_id = str(value) if name == "id" and value is not None else item_id
    return [Fault.of(fault.location, fault.cause, item_id) for fault in faults]


@functools.cache
def _field_decoder(name: str) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(_FIELDS[name].type)


def _inconsistencies(item: Item) -> list[Fault]:
    faults = []
    # Chunks of one document may share its id, but a position that stands in for an id must mean one source.
    given = {source.id: index for index, source in enumerate(item.sources) if not source.numbered}
    for position, source in enumerate(item.sources):
        if source.numbered and source.id in given:
            message = coded(
                "duplicate_source_id",
                "Duplicate id: sources[{position}] has none, and so takes this one from its position",
                position=position,
            )
            faults.append(Fault.of(f"sources[{given[source.id]}].id", message, item.id))
    for index, span in enumerate(item.citations or ()):
        if not span.start <= span.end <= len(item.answer):
            message = coded(
                "span_outside_answer",
                "The span {start} to {end} is not within the answer's {length} code points",
                start=span.start,
                end=span.end,
                length=len(item.answer),
            )
            faults.append(Fault.of(f"citations[{index}]", message, item.id))
    return faults

"""Messages in the database: the English in one column, and the whole message as JSON in a `coded_` one beside it."""

from collections.abc import Iterable

import msgspec

from groundscore_schemas.messages import Message, uncoded
from groundscore_schemas.results import ItemResult

decode_message = msgspec.json.Decoder(Message).decode


def stored(message: Message | None) -> str | None:
    """A message as the JSON of a `coded_` column."""
    return msgspec.json.encode(message).decode() if message else None


def with_codes(english: Iterable[str], coded_column: Iterable[str]) -> list[Message]:
    """The stored English as messages, each with its code if the row has one. An earlier release stored none."""
    by_text = {message.text: message for message in map(decode_message, coded_column)}
    return [by_text.get(text) or uncoded(text) for text in english]


def with_code(english: str | None, coded_column: str | None) -> Message | None:
    return None if english is None else with_codes([english], [coded_column] if coded_column else [])[0]


def reason_of(result: ItemResult) -> Message:
    """Why an item is unjudged."""
    return result.coded_reason or uncoded(result.reason or "")

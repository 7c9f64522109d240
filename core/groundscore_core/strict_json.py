"""JSON decoding whose every failure is an error that names its cause."""

import functools
import re
from codecs import BOM_UTF8
from collections.abc import Sequence
from typing import Any, TypeVar

import msgspec
from msgspec import Raw

from groundscore_schemas import limits
from groundscore_schemas.errors import Fault, Invalid, Malformed, bad_field
from groundscore_schemas.messages import Message, coded

T = TypeVar("T")

TOO_DEEP = coded("nested_too_deeply", "The JSON is nested too deeply.")

# Each value follows a comma or an opening bracket that stands outside a string.
_UP_TO_A_VALUE = rb"""(?:[^"\[{,]++|"(?:[^"\\]++|\\.)*+")*+[\[{,]"""
_TOO_MANY_VALUES = re.compile(rb"(?:%b){%d}+" % (_UP_TO_A_VALUE, limits.ITEM_VALUES + 1))


def decode(body: bytes | Raw, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(body.removeprefix(BOM_UTF8) if isinstance(body, bytes) else body, type=shape)
    except msgspec.ValidationError as error:
        raise invalid_from(error) from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        message = coded("bad_json", "The body is not valid JSON in UTF-8: {cause}.", cause=str(error))
        if re.search("surrogate|hex escape", str(error)):
            message = message.followed_by(coded("maybe_cut_emoji", "Was a text cut in the middle of an emoji?"))
        raise Malformed(message) from None
    except RecursionError:
        raise Malformed(TOO_DEEP) from None


def encode(value: object) -> bytes:
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:
        raise Invalid(coded("not_unicode", "The text holds half of a surrogate pair, which is not Unicode.")) from None
    except RecursionError:
        raise Invalid(TOO_DEEP) from None


def convert(value: object, shape: type[T]) -> T:
    """Check plain values, such as a command's options, as a request's body would be."""
    return decode(encode(value), shape)


def invalid_from(error: msgspec.ValidationError) -> Invalid:
    fault = validation_fault(error)
    return Invalid(bad_field(fault) if fault.location else fault.cause.with_full_stop(), [fault])


def bad_item(faults: Sequence[Fault]) -> Invalid:
    """The error that carries one item's faults to whoever gathers the batch's."""
    return Invalid(coded("bad_item", "Bad item"), faults)


def validation_fault(error: Exception, within: str = "") -> Fault:
    message, _, path = str(error).partition(" - at `$")
    location = (within + path.rstrip("`")).lstrip(".")
    if message.endswith(r"regex '\\S'"):
        return Fault.of(location, coded("blank_value", "This must not be blank"))
    return Fault.of(location, bad_value(message[:300]))


def bad_value(cause: str) -> Message:
    """The message for a bad value, whose `cause` is in the words of the library that checked it."""
    return coded("bad_value", "{cause}", cause=cause)


def check_value_count(record: bytes | Raw) -> None:
    """Refuse a record with too many values, before it is decoded.

    msgspec builds a whole list before checking its length, and millions of values take gigabytes.
    """
    if len(record) > limits.ITEM_VALUES and _TOO_MANY_VALUES.match(record):
        message = coded(
            "too_many_item_values",
            "An item may hold {limit:,} JSON values, counting those in unknown fields",
            limit=limits.ITEM_VALUES,
        )
        raise Invalid(message)


def first_elements(array: Raw, count: int) -> list[Raw]:
    """Up to `count` elements of a JSON array. The rest are skipped, and take no memory."""
    head = msgspec.json.decode(array, type=_head(count))
    return [element for element in msgspec.structs.astuple(head) if element is not None]


@functools.cache
def _head(count: int) -> Any:
    return msgspec.defstruct("Head", [(f"_{index}", Raw, None) for index in range(count)], array_like=True)

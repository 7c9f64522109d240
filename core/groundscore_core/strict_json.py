"""JSON decoding whose every failure is an error that names its cause."""

import functools
import re
from codecs import BOM_UTF8
from typing import Any, TypeVar

import msgspec
from msgspec import Raw

from groundscore_schemas import limits
from groundscore_schemas.errors import Fault, Invalid, Malformed

T = TypeVar("T")

# Each value follows a comma or an opening bracket that stands outside a string.
_UP_TO_A_VALUE = rb"""(?:[^"\[{,]++|"(?:[^"\\]++|\\.)*+")*+[\[{,]"""
_TOO_MANY_VALUES = re.compile(rb"(?:%b){%d}+" % (_UP_TO_A_VALUE, limits.ITEM_VALUES + 1))


def decode(body: bytes | Raw, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(body.removeprefix(BOM_UTF8) if isinstance(body, bytes) else body, type=shape)
    except msgspec.ValidationError as error:
        raise invalid_from(error) from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        hint = " Was a text cut in the middle of an emoji?" if re.search("surrogate|hex escape", str(error)) else ""
        raise Malformed(f"The body is not valid JSON in UTF-8: {error}.{hint}") from None
    except RecursionError:
        raise Malformed("The JSON is nested too deeply.") from None


def encode(value: object) -> bytes:
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:
        raise Invalid("The text holds half of a surrogate pair, which is not Unicode.") from None
    except RecursionError:
        raise Invalid("The JSON is nested too deeply.") from None


def convert(value: object, shape: type[T]) -> T:
    """Check plain values, such as a command's options, as a request's body would be."""
    return decode(encode(value), shape)


def invalid_from(error: msgspec.ValidationError) -> Invalid:
    fault = validation_fault(error)
    return Invalid(f"{fault.location}: {fault.message}.".removeprefix(": "), [fault])


def validation_fault(error: Exception, within: str = "") -> Fault:
    message, _, path = str(error).partition(" - at `$")
    if message.endswith(r"regex '\\S'"):
        message = "This must not be blank"
    return Fault((within + path.rstrip("`")).lstrip("."), message[:300])


def check_value_count(record: bytes | Raw) -> None:
    """Run before decoding: msgspec builds a whole list before checking its length, and millions take gigabytes."""
    if len(record) > limits.ITEM_VALUES and _TOO_MANY_VALUES.match(record):
        raise Invalid(f"An item may hold {limits.ITEM_VALUES:,} JSON values, counting those in unknown fields")


def first_elements(array: Raw, count: int) -> list[Raw]:
    """Up to `count` elements of a JSON array. The rest are skipped, and take no memory."""
    head = msgspec.json.decode(array, type=_head(count))
    return [element for element in msgspec.structs.astuple(head) if element is not None]


@functools.cache
def _head(count: int) -> Any:
    return msgspec.defstruct("Head", [(f"_{index}", Raw, None) for index in range(count)], array_like=True)

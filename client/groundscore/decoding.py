"""Reading a reply, also from a newer service that has added fields, or values to a field's choices."""

from contextlib import suppress
from enum import EnumType
from types import UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

import httpx2
import msgspec

from groundscore.errors import UnexpectedReply

T = TypeVar("T")


def decode(response: httpx2.Response, shape: type[T]) -> T:
    """Read a reply's JSON as `shape`, or raise `UnexpectedReply`."""
    try:
        with suppress(msgspec.ValidationError):
            return msgspec.json.decode(response.content, type=shape)
        read: T = _convert_leniently(msgspec.json.decode(response.content), shape)
        return read
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        detail = f"The reply to {response.url.path} is not what groundscore's API gives: {error}"
        raise UnexpectedReply(detail, code="unexpected_reply", status=response.status_code) from None


def _convert_leniently(value: Any, shape: Any) -> Any:
    """Convert a value, dropping unknown fields and keeping an unknown choice as a string. All else must be right.

    The types are shared with the service, which needs them strict: a misspelt field in a request must be refused.
    """
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError:
        kind, inner = get_origin(shape) or shape, get_args(shape)
        if kind in (Annotated, Union, UnionType):
            choices = inner[:1] if kind is Annotated else inner  # The rest of an Annotated is its metadata.
            for choice in choices:
                with suppress(msgspec.ValidationError):
                    return _convert_leniently(value, choice)
        elif isinstance(value, str) and (kind is Literal or isinstance(kind, EnumType)):
            return value
        elif isinstance(value, list) and kind is list:
            return [_convert_leniently(entry, inner[0]) for entry in value]
        elif isinstance(value, dict) and kind is dict:
            return {
                _convert_leniently(key, inner[0]): _convert_leniently(entry, inner[1]) for key, entry in value.items()
            }
        elif isinstance(value, dict) and _fits_struct(value, kind):
            known = [field for field in msgspec.structs.fields(shape) if field.encode_name in value]
            return kind(**{field.name: _convert_leniently(value[field.encode_name], field.type) for field in known})
        raise


def _fits_struct(value: dict[str, Any], kind: Any) -> bool:
    if not (isinstance(kind, type) and issubclass(kind, msgspec.Struct)):
        return False
    config, fields = kind.__struct_config__, msgspec.structs.fields(kind)
    has_tag = config.tag_field is None or value.get(config.tag_field) == config.tag
    return has_tag and all(field.encode_name in value for field in fields if field.required)

"""Callers' objects as JSON. A framework's document or message is sent as it writes itself: the service reads that.

Dicts, dataclasses and Pydantic models work too. Embeddings and binary blobs are left out, and any other object raises
`Invalid`.
"""

import dataclasses
import functools
import inspect
import os
from collections.abc import Collection, Iterator, Mapping
from datetime import date, time
from decimal import Decimal
from enum import Enum
from numbers import Real
from typing import Any
from uuid import UUID

import msgspec

from groundscore.errors import Invalid

# An embedding is many times the size of its text, and no judge reads it. Nor does one read Haystack's binary `blob`.
_BULKY_ENDINGS = ("embedding", "embeddings", "vector", "vectors", "blob")
_AS_THEY_ARE = (bool, msgspec.Raw, msgspec.Struct, Enum, Decimal, UUID, date, time, type(None))


def encode(value: object) -> bytes:
    try:
        return msgspec.json.encode(value, enc_hook=plain)
    except UnicodeEncodeError:
        raise Invalid("The text holds half of a surrogate pair, which is not Unicode.", code="not_unicode") from None
    except RecursionError:
        raise Invalid("The value holds itself, or is nested too deeply.", code="not_json") from None


def plain(value: Any) -> Any:
    """The value in types that JSON has, without embeddings."""
    try:
        return _plain(value, in_object=False)
    except RecursionError:
        raise Invalid("The value holds itself, or is nested too deeply.", code="not_json") from None


def _plain(value: Any, in_object: bool) -> Any:
    if isinstance(value, _AS_THEY_ARE):
        return value
    # msgspec refuses their subclasses, such as NumPy's floats and the text of a LangChain message.
    for kind in (str, int, float):
        if isinstance(value, kind):
            return kind(value)
    if isinstance(value, Mapping):
        return {
            str(key): _plain(entry, in_object) for key, entry in value.items() if not _is_embedding_or_blob(key, entry)
        }
    if (own_form := _own_plain_form(value)) is not None:
        return _plain(own_form, in_object=True)
    if isinstance(value, Collection | Iterator) and not isinstance(value, bytes | bytearray):
        return [_plain(entry, in_object) for entry in value]
    # Anything may stand in a document's metadata. In place of a document, its repr would be judged as the source.
    if in_object:
        return None
    name = type(value).__name__
    raise Invalid(f"A {name} cannot be sent. Give text, a dict or a document.", code="not_json", values={"type": name})


def _own_plain_form(value: Any) -> Any:
    """An object as it serialises itself, or None if it has no way to."""
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, type):
        return None
    if hasattr(value, "model_dump"):  # LangChain, LlamaIndex and the providers' SDKs
        return value.model_dump()
    if hasattr(value, "to_dict"):  # Haystack, whose metadata would otherwise be mixed with a document's own fields
        return value.to_dict(flatten=False) if _can_flatten(value.__class__) else value.to_dict()
    if hasattr(value, "tolist"):  # NumPy
        return value.tolist()
    if hasattr(value, "_asdict"):
        return value._asdict()
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return None


@functools.cache
def _can_flatten(kind: Any) -> bool:
    return hasattr(kind, "to_dict") and "flatten" in inspect.signature(kind.to_dict).parameters


def _is_embedding_or_blob(name: object, value: Any) -> bool:
    """Whether a field has such a name and holds numbers. An answer may rest on a record's `"vector": ["mosquito"]`."""
    if not str(name).lower().endswith(_BULKY_ENDINGS) or isinstance(value, Real):
        return False
    while isinstance(value, Collection) and not isinstance(value, str) and len(value):
        value = next(iter(value.values() if isinstance(value, Mapping) else value))
    return isinstance(value, Real)

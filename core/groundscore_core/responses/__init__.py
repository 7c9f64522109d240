"""Providers' own responses, turned into items. Each provider has one file, with a `read(response) -> ItemDraft`."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import msgspec

from groundscore_core.responses import anthropic, azure, bedrock, cohere, gemini, openai, perplexity
from groundscore_core.responses.draft import ItemDraft
from groundscore_core.responses.lookalikes import maker_of
from groundscore_core.responses.supplied import with_supplied
from groundscore_schemas import limits
from groundscore_schemas.errors import Fault, Invalid
from groundscore_schemas.items import PostedSource
from groundscore_schemas.messages import Message, coded, message_of
from groundscore_schemas.responses import ResponseFormat

READERS: dict[ResponseFormat, Callable[[Any], ItemDraft]] = {
    "openai": openai.read,
    "anthropic": anthropic.read,
    "gemini": gemini.read,
    "cohere": cohere.read,
    "perplexity": perplexity.read,
    "bedrock": bedrock.read,
    "azure": azure.read,
}

# The fields of an item that may stand in a bare response.
ITEM_FIELDS = ("question", "sources", "reference", "should_abstain", "tags")
_CAPITAL = re.compile(r"(?<=[a-z0-9])[A-Z]")


def from_response(format: ResponseFormat, fields: dict[str, Any]) -> dict[str, Any]:
    """The fields of an item, from a provider's response.

    `fields` holds a `response` beside the usual fields of an item, or is the response itself.
    """
    if "response" in fields:
        item = dict(fields)
        response = item.pop("response")
    else:
        # A bare response's own id is no item id: it differs in each run, and runs are compared by id.
        item, response = {name: fields[name] for name in ITEM_FIELDS if name in fields}, fields
    try:
        response = _plain(response)
        if (maker := maker_of(response)) not in (None, format):
            message = coded("other_response_format", "It has the fields of the format `{format}`.", format=maker)
            raise ValueError(message)
        draft = READERS[format](response)
    except (ValueError, RecursionError) as error:
        cause = (
            coded("response_nested_too_deeply", "It is nested too deeply.")
            if isinstance(error, RecursionError)
            else message_of(error)
        )
        message = coded("bad_response", "Cannot read it as {format}: {cause}", format=format, cause=cause)
        raise _invalid("response", message) from error
    if draft.sources or not item.get("sources"):
        try:
            supplied = msgspec.convert(item.get("sources") or [], list[PostedSource | str])
            if max(len(supplied), len(draft.sources)) > limits.ITEM_SOURCES:
                message = coded(
                    "too_many_sources", "An item may have at most {limit} sources.", limit=limits.ITEM_SOURCES
                )
                raise ValueError(message)
            item["sources"], ids = with_supplied(list(draft.sources.values()), supplied)
        except ValueError as error:
            raise _invalid("sources", message_of(error)) from error
        if draft.spans:
            id_of = dict(zip(draft.sources, ids, strict=True))
            item["citations"] = [
                {"start": start, "end": end, "source_id": id_of[key]} for start, end, key in dict.fromkeys(draft.spans)
            ]
    return item | {"answer": draft.answer}


def _invalid(field: str, message: Message) -> Invalid:
    return Invalid(message, [Fault.of(field, message)])


def _plain(value: Any) -> Any:
    """One spelling for the wire and for each SDK's dump of it: snake_case, without nulls."""
    if isinstance(value, dict):
        return {_snake_case(str(key)[:200]): _plain(entry) for key, entry in value.items() if entry is not None}
    return [_plain(entry) for entry in value] if isinstance(value, list) else value


@lru_cache(maxsize=1024)
def _snake_case(key: str) -> str:
    return _CAPITAL.sub(lambda capital: f"_{capital[0].lower()}", key)

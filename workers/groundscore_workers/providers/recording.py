"""Filling in the record of a call from its response, whether that came at once or in a batch."""

from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal

import msgspec

from groundscore_application.spend.records import Call
from groundscore_core.llm.prices import PriceList, Usage
from groundscore_workers.providers.errors import failure_of
from groundscore_workers.providers.wire import ModelReply, Response

UNREADABLE = (ValueError, RecursionError, msgspec.DecodeError)

_ERROR_BODY_BYTES = 16_384
_SHORTEST_SECRET = 8


def take_response(call: Call, response: Response, read: Callable[[bytes], ModelReply], key: str | None) -> ModelReply:
    """Enter the response in the call's record, and read it. Raises AttemptFailed for any status but 200."""
    call.status = response.status
    is_secret = key and len(key) >= _SHORTEST_SECRET
    call.reply = response.body.replace(key.encode(), b"[key]") if key and is_secret else response.body
    if response.status != 200:
        # A refusal of a key may quote a part of it.
        call.reply = b"" if response.status in (401, 403) else call.reply[:_ERROR_BODY_BYTES]
        raise failure_of(response)
    reply = ModelReply("unreadable")
    with suppress(*UNREADABLE):
        reply = read(response.body)
    call.usage, call.model, call.tier = reply.usage, reply.model or call.model, call.tier or reply.tier
    return reply


def price(call: Call, pricing: PriceList, model: str, expected: Usage) -> None:
    """Enter the call's cost in its record. `model` is the one that was asked for."""
    # An alias or an Azure deployment is priced as the model that served it, unless the operator has priced it.
    models = [model] if model in pricing.own else dict.fromkeys([call.model, model])
    prices = (pricing.usd(each, call.usage or expected, call.at, call.tier) for each in models)
    usd = next((each for each in prices if each is not None), None)
    if call.usage or usd is None:
        call.usd = usd
    elif call.outcome == "ok":
        call.usd, call.reserved_usd = None, usd
    elif call.outcome in ("timeout", "interrupted", "truncated", "refused", "invalid"):
        call.usd, call.reserved_usd = Decimal(0), usd

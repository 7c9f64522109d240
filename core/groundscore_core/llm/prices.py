"""What tokens cost: at the operator's own prices, or else at the provider's published ones."""

from datetime import datetime
from decimal import Decimal
from functools import lru_cache
from typing import Any

from msgspec import Struct, structs

_MILLION = 1_000_000
_HALF_PRICE = ("batch", "flex")


class Usage(Struct, frozen=True):
    """The tokens of one call.

    `input` includes those read from and written to the provider's cache, and `output` includes reasoning.
    """

    input: int
    output: int
    cached_input: int = 0
    cache_write: int = 0
    reasoning: int = 0


class Price(Struct, forbid_unknown_fields=True):
    """US dollars for a million tokens. Cache reads and writes cost the same as other input unless they are given."""

    input: Decimal
    output: Decimal = Decimal(0)
    cached_input: Decimal | None = None
    cache_write: Decimal | None = None

    def __post_init__(self) -> None:
        rates = (self.input, self.output, self.cached_input, self.cache_write)
        if not all(rate is None or (rate.is_finite() and rate >= 0) for rate in rates):
            raise ValueError("A price is a number of at least 0")

    def of(self, usage: Usage) -> Decimal:
        read = self.input if self.cached_input is None else self.cached_input
        write = self.input if self.cache_write is None else self.cache_write
        fresh = usage.input - usage.cached_input - usage.cache_write
        spent = fresh * self.input + usage.cached_input * read + usage.cache_write * write + usage.output * self.output
        return spent / _MILLION


class PriceList(Struct):
    """One provider's prices: the operator's `own`, and those `published` under its id in genai-prices."""

    published: str | None
    own: dict[str, Price]

    def for_decisions(self) -> "PriceList":
        """The prices at the decisions endpoint, which bills input only."""
        own = {model: structs.replace(price, output=Decimal(0)) for model, price in self.own.items()}
        return PriceList(self.published and f"{self.published}-decisions", own)

    def usd(self, model: str, usage: Usage, at: datetime, tier: str | None = None) -> Decimal | None:
        """What a call costs, or None if the price is unknown.

        `tier` is `batch`, or the service tier that the reply names.
        """
        if model in self.own:
            return self.own[model].of(usage) / (2 if tier in _HALF_PRICE else 1)
        minute = at.replace(second=0, microsecond=0)
        steps = _published(self.published, model, minute, tier) if self.published else []
        return next((price.of(usage) for start, price in steps if usage.input > start), None)


@lru_cache(maxsize=256)
def _published(provider: str, model: str, minute: datetime, tier: str | None) -> list[tuple[int, Price]]:
    """Each price with the input tokens above which it applies, highest first.

    The library's own sum takes a tenth of all the time that a worker spends on an answer, so only its rates are used.
    """
    from genai_prices import data_snapshot, types

    try:
        found = data_snapshot.get_snapshot().find_provider_model(model, None, provider, None)[1]
    except LookupError:
        return []
    listed = found.get_prices(minute, {"processing" if tier == "batch" else "service_tier": tier} if tier else None)
    if listed.input_mtok is None or listed.requests_kcount or listed.output_reasoning_mtok:
        return []
    rates = (listed.input_mtok, listed.output_mtok or Decimal(0), listed.cache_read_mtok, listed.cache_write_mtok)
    starts = {step.start for rate in rates if isinstance(rate, types.TieredPrices) for step in rate.tiers}

    def price_above(start: int) -> Price:
        each: list[Any] = [rate and types.calc_unit_price(rate, 1, start + 1, per=1) for rate in rates]
        return Price(*each)

    return [(start, price_above(start)) for start in sorted({-1, *starts}, reverse=True)]

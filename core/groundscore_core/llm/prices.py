"""What tokens cost: at the operator's own prices, or else at the provider's published ones."""

from datetime import datetime
from decimal import Decimal

from msgspec import Struct

_MILLION = 1_000_000


class Usage(Struct, frozen=True):
    """`input` includes the tokens read from and written to the provider's cache, and `output` includes reasoning."""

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
    """`published` is the provider's id in genai-prices."""

    published: str | None
    own: dict[str, Price]

    def usd(self, model: str, usage: Usage, at: datetime) -> Decimal | None:
        """None if the price is unknown."""
        if model in self.own:
            return self.own[model].of(usage)
        if self.published is None:
            return None
        import genai_prices

        tokens = genai_prices.Usage(
            input_tokens=usage.input,
            output_tokens=usage.output,
            cache_read_tokens=usage.cached_input,
            cache_write_tokens=usage.cache_write,
        )
        try:
            priced = genai_prices.calc_price(tokens, model, provider_id=self.published, genai_request_timestamp=at)
        except LookupError:
            return None
        return priced.total_price

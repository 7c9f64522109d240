"""What all of a worker's jobs share for one provider."""

import asyncio
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from redis.asyncio import Redis

from groundscore_application.config.providers import Provider
from groundscore_workers.providers.health import ModelHealth
from groundscore_workers.providers.limiter import Limiter
from groundscore_workers.providers.wire import Adapter


@dataclass(frozen=True)
class ProviderConnection:
    """A provider's client and rate limiter, with the health of each run's calls to it."""

    provider: Provider
    adapter: Adapter
    limiter: Limiter
    _health: WeakValueDictionary[tuple[str, str], ModelHealth] = field(default_factory=WeakValueDictionary)

    def health(self, run_id: str, model: str) -> ModelHealth:
        return self._health.setdefault((run_id, model), ModelHealth())

    @classmethod
    async def open(cls, provider: Provider, redis: Redis) -> "ProviderConnection":
        # An SDK takes seconds to import, and the worker must keep renewing its leases meanwhile.
        return cls(provider, await asyncio.to_thread(_adapter, provider), Limiter(provider, redis))


def load_prices(provider: Provider) -> None:
    """Load the published prices. That is slow, so call this in a thread before they are needed."""
    if provider.price_list:
        from genai_prices import data_snapshot

        data_snapshot.get_snapshot()


def _adapter(provider: Provider) -> Adapter:
    load_prices(provider)
    if provider.api == "anthropic":
        from groundscore_workers.providers.anthropic_messages import AnthropicMessages

        return AnthropicMessages(provider)
    from groundscore_workers.providers.openai_chat import OpenAIChat

    return OpenAIChat(provider)

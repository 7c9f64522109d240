"""A connection to a provider's batch API, for one step of one batch."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager

import aiohttp

from groundscore_application.config.providers import Provider
from groundscore_schemas.messages import coded
from groundscore_workers.batches.api import STEP_TIMEOUT, BatchApi
from groundscore_workers.providers.connection import load_prices
from groundscore_workers.providers.errors import connection_failure, failure_of
from groundscore_workers.providers.wire import AttemptFailed, Response

_TIMEOUT = STEP_TIMEOUT.total_seconds()


@asynccontextmanager
async def batch_api(provider: Provider) -> AsyncIterator[BatchApi]:
    """Open the provider's batch API. Inside the block, the SDK's errors become AttemptFailed."""
    # An SDK takes seconds to import, and the worker must keep renewing its leases meanwhile.
    api = await asyncio.to_thread(_open, provider)
    try:
        async with aclosing(api), asyncio.timeout(_TIMEOUT):
            yield api
    except TimeoutError:
        message = coded("provider_timed_out", "gave no answer in {seconds:g} seconds", seconds=_TIMEOUT)
        raise AttemptFailed("timeout", message) from None
    except (api.sdk_error, aiohttp.ClientError) as error:
        if (response := getattr(error, "response", None)) is None:
            raise connection_failure(error) from None
        raise failure_of(Response(response.status_code, response.headers, response.content)) from None


def _open(provider: Provider) -> BatchApi:
    load_prices(provider)
    if provider.api == "anthropic":
        from groundscore_workers.batches.anthropic_batches import AnthropicBatches

        return AnthropicBatches(provider)
    from groundscore_workers.batches.openai_batches import OpenAIBatches

    return OpenAIBatches(provider)

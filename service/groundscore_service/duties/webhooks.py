"""Sends the outbox, signed as Standard Webhooks asks. A message arrives at least once, in no set order.

It runs in the API's processes, so that workers never need the key that opens webhooks' URLs and secrets.
"""

import asyncio
import contextlib
import random
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

import msgspec
from standardwebhooks import Webhook

from groundscore_core.addresses import Network, parse_networks
from groundscore_schemas.webhooks import Attempt, WebhookMessage
from groundscore_store.audit.log import checkpoint_covering
from groundscore_store.audit.signing import KeyUnavailable
from groundscore_store.backend import Backend
from groundscore_store.duties import log_failure, stop_tasks
from groundscore_store.outbound import AddressRefused, guarded_session
from groundscore_store.webhooks.endpoints import encrypt_earlier_webhooks
from groundscore_store.webhooks.outbox import Outgoing, due_webhooks, lease_due, record_attempt

INTERVAL = 0.25

# Seconds before each retry: about three days in all.
RETRY_DELAYS = (1, 5, 15, 60, 300, 900, 1_800, 3_600, 7_200, 14_400, 28_800, 43_200, 86_400, 86_400)
TIMEOUT_SECONDS = 10.0
# An alert must go out even if nothing is sealing the audit log.
SEAL_WAIT_SECONDS = 3.0
LEASE = timedelta(seconds=TIMEOUT_SECONDS + SEAL_WAIT_SECONDS + 2)
_LAST_ROUND_SECONDS = 1.5
_AT_ONCE = 8
_GONE = 410


async def run(backend: Backend) -> None:
    with contextlib.suppress(KeyUnavailable):  # The sealer says so in the log.
        await encrypt_earlier_webhooks(backend.db, backend.settings)
    draining: dict[str, asyncio.Task[None]] = {}
    try:
        while True:
            await _start_draining(backend, draining)
            await asyncio.sleep(INTERVAL)
    except asyncio.CancelledError:
        # A service that one command started stops as soon as that command's run has finished.
        with contextlib.suppress(Exception):
            async with asyncio.timeout(_LAST_ROUND_SECONDS):
                await _start_draining(backend, draining)
                await asyncio.gather(*draining.values())
        raise
    finally:
        await stop_tasks(list(draining.values()))


async def _start_draining(backend: Backend, draining: dict[str, asyncio.Task[None]]) -> None:
    """Each endpoint has a task of its own, so that a slow one holds up no other."""
    for webhook_id in [webhook_id for webhook_id, task in draining.items() if task.done()]:
        del draining[webhook_id]
    for webhook_id in await due_webhooks(backend.db):
        if webhook_id not in draining:
            draining[webhook_id] = asyncio.create_task(_drain(backend, webhook_id))


async def _drain(backend: Backend, webhook_id: str) -> None:
    try:
        while due := await lease_due(backend.db, backend.settings, webhook_id, _AT_ONCE, LEASE):
            for error in await asyncio.gather(*(_deliver(backend, each) for each in due), return_exceptions=True):
                if error:
                    raise error
    except KeyUnavailable:
        pass  # The messages wait for a process that has the key.
    except Exception as error:
        log_failure(f"Sending to {webhook_id}", error)


async def _deliver(backend: Backend, message: Outgoing) -> None:
    checkpoint = await checkpoint_covering(backend.db, message.project_id, message.event_id, wait=SEAL_WAIT_SECONDS)
    event = msgspec.json.decode(message.event)
    at = datetime.fromisoformat(event["at"])
    # `rows` binds the event to the database, and means nothing to a receiver.
    data = {name: value for name, value in event["data"].items() if name != "rows"}
    body = WebhookMessage(event["type"], at, event["id"], event["subject"], data, checkpoint)
    attempt = await _post(parse_networks(backend.settings.allowed_networks), message, msgspec.json.encode(body))
    retry_in = None
    if message.tries < len(RETRY_DELAYS) and attempt.status_code != _GONE:
        retry_in = timedelta(seconds=RETRY_DELAYS[message.tries] * random.uniform(0.8, 1.2))
    await record_attempt(backend.db, message.id, attempt, retry_in)


async def _post(allowed: Sequence[Network], message: Outgoing, body: bytes) -> Attempt:
    """The response's body is never read, and errors are named in our own words: theirs can quote the URL."""
    import aiohttp

    now = datetime.now(UTC)
    headers = {
        "content-type": "application/json",
        "webhook-id": message.id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": " ".join(Webhook(secret).sign(message.id, now, body) for secret in message.secrets),
    }
    try:
        async with (
            asyncio.timeout(TIMEOUT_SECONDS),
            guarded_session(allowed) as session,
            session.post(message.url, data=body, headers=headers, allow_redirects=False) as response,
        ):
            status = response.status
    except TimeoutError:
        error = f"No response within {TIMEOUT_SECONDS:g} seconds."
    except aiohttp.ClientSSLError:
        error = "The TLS handshake failed. Check the endpoint's certificate."
    except aiohttp.ClientConnectorDNSError:
        error = "The host name was not found."
    except aiohttp.ClientConnectorError as failure:
        refused = isinstance(failure.os_error, AddressRefused)
        error = f"{failure.os_error.strerror}." if refused else "Could not connect."
    except (aiohttp.ClientError, ValueError) as failure:
        error = f"The request failed ({type(failure).__name__})."
    else:
        return Attempt(now, status, None if 200 <= status < 300 else f"The endpoint answered {status}, not 2xx.")
    return Attempt(now, None, error)

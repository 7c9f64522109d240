"""Sends the outbox: events, signed as Standard Webhooks asks, and the scores of traces.

A message arrives at least once, in no set order.
This runs in the API's processes, so that workers never need the key that opens webhooks' URLs and secrets.
"""

import asyncio
import contextlib
import random
import socket
from collections.abc import Awaitable
from datetime import UTC, datetime, timedelta
from http import HTTPStatus

import msgspec
from standardwebhooks import Webhook

from groundscore_application.audit.log import checkpoint_covering
from groundscore_application.audit.signing import KeyUnavailable
from groundscore_application.backend import Backend
from groundscore_application.config.destinations import find_destination
from groundscore_application.error_logging import log_failure
from groundscore_application.outbound import AddressRefused
from groundscore_application.scheduling.duties import stop_tasks
from groundscore_application.webhooks.endpoints import encrypt_earlier_webhooks
from groundscore_application.webhooks.outbox import Outgoing, due_webhooks, lease_due, record_attempt
from groundscore_application.webhooks.scores import OutgoingScores, lease_scores, note_attempt
from groundscore_core.addresses import parse_networks
from groundscore_core.traces.score_formats import FORMATS
from groundscore_schemas.errors import Invalid
from groundscore_schemas.webhooks import Attempt, WebhookMessage

INTERVAL = 0.25

# Seconds before each retry: about three days in all.
RETRY_DELAYS = (1, 5, 15, 60, 300, 900, 1_800, 3_600, 7_200, 14_400, 28_800, 43_200, 86_400, 86_400)
TIMEOUT_SECONDS = 10.0
# An alert must go out even if nothing is sealing the audit log.
SEAL_WAIT_SECONDS = 3.0
LEASE = timedelta(seconds=TIMEOUT_SECONDS + SEAL_WAIT_SECONDS + 2)
_LAST_ROUND_SECONDS = 1.5
_AT_ONCE = 8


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
    """Start sending to each endpoint that has messages due, in a task of its own so that none holds up another."""
    for webhook_id in [webhook_id for webhook_id, task in draining.items() if task.done()]:
        del draining[webhook_id]
    for webhook_id, destination in await due_webhooks(backend.db):
        if webhook_id not in draining:
            draining[webhook_id] = asyncio.create_task(_drain(backend, webhook_id, destination))


async def _drain(backend: Backend, webhook_id: str, destination: str | None) -> None:
    try:
        while deliveries := await _due_deliveries(backend, webhook_id, destination):
            for error in await asyncio.gather(*deliveries, return_exceptions=True):
                if error:
                    raise error
    except KeyUnavailable:
        pass  # The messages wait for a process that has the key.
    except Exception as error:
        log_failure(f"Sending to {webhook_id}", error)


async def _due_deliveries(backend: Backend, webhook_id: str, destination: str | None) -> list[Awaitable[None]]:
    if destination:
        scores = await lease_scores(backend.db, webhook_id, _AT_ONCE, LEASE)
        return [_deliver_scores(backend, webhook_id, destination, message) for message in scores]
    events = await lease_due(backend.db, backend.settings, webhook_id, _AT_ONCE, LEASE)
    return [_deliver_event(backend, message) for message in events]


async def _deliver_event(backend: Backend, message: Outgoing) -> None:
    checkpoint = await checkpoint_covering(backend.db, message.project_id, message.event_id, wait=SEAL_WAIT_SECONDS)
    event = msgspec.json.decode(message.event)
    at = datetime.fromisoformat(event["at"])
    # `rows` binds the event to the database, and means nothing to a receiver.
    data = {name: value for name, value in event["data"].items() if name != "rows"}
    body = msgspec.json.encode(WebhookMessage(event["type"], at, event["id"], event["subject"], data, checkpoint))
    now = datetime.now(UTC)
    headers = {
        "content-type": "application/json",
        "webhook-id": message.id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": " ".join(Webhook(secret).sign(message.id, now, body) for secret in message.secrets),
    }
    attempt = await _post(backend, message.url, headers, body)
    await record_attempt(
        backend.db, message.id, attempt, _retry_in(message.tries, attempt.status_code == HTTPStatus.GONE)
    )


async def _deliver_scores(backend: Backend, webhook_id: str, name: str, message: OutgoingScores) -> None:
    try:
        destination = find_destination(name)
    except Invalid as error:
        # The operator may yet mend the settings, or another process may have them.
        attempt, is_final = Attempt(datetime.now(UTC), None, error.detail), False
    else:
        form = FORMATS[destination.kind]
        headers = destination.headers | {"content-type": form.content_type}
        attempt = await _post(backend, destination.url, headers, form.encode(message.scores))
        is_final = attempt.status_code in form.final
        if attempt.status_code == HTTPStatus.MULTI_STATUS:
            attempt.error = "The endpoint answered 207: it refused some of the scores."
    await record_attempt(backend.db, message.id, attempt, _retry_in(message.tries, is_final))
    await note_attempt(backend.db, webhook_id, message.id, attempt)


def _retry_in(tries: int, is_final: bool) -> timedelta | None:
    if is_final or tries >= len(RETRY_DELAYS):
        return None
    return timedelta(seconds=RETRY_DELAYS[tries] * random.uniform(0.8, 1.2))


async def _post(backend: Backend, url: str, headers: dict[str, str], body: bytes) -> Attempt:
    """Post once, and describe the attempt. Errors are put in our own words, since the library's can quote the URL."""
    import aiohttp

    from groundscore_service.posting import post

    now, allowed = datetime.now(UTC), parse_networks(backend.settings.allowed_networks)
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            status = await post(url, headers, body, allowed)
    except TimeoutError:
        error = f"No response within {TIMEOUT_SECONDS:g} seconds."
    except aiohttp.ClientSSLError:
        error = "The TLS handshake failed. Check the endpoint's certificate."
    except aiohttp.ClientHttpProxyError as failure:
        error = f"The proxy in HTTPS_PROXY answered {failure.status}."
    except aiohttp.ClientProxyConnectionError:
        error = "Could not connect to the proxy in HTTPS_PROXY."
    except AddressRefused as failure:
        error = f"{failure.strerror}."
    except (aiohttp.ClientConnectorDNSError, socket.gaierror):
        error = "The host name was not found."
    except aiohttp.ClientConnectorError as failure:
        refused = isinstance(failure.os_error, AddressRefused)
        error = f"{failure.os_error.strerror}." if refused else "Could not connect."
    except (aiohttp.ClientError, OSError, ValueError) as failure:
        error = f"The request failed ({type(failure).__name__})."
    else:
        return Attempt(now, status, None if 200 <= status < 300 else f"The endpoint answered {status}, not 2xx.")
    return Attempt(now, None, error)

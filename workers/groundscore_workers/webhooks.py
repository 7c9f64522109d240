"""Sends the outbox, signed as Standard Webhooks asks. A message arrives at least once, in no set order."""

import asyncio
import logging
import random
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

import msgspec
from standardwebhooks import Webhook

from groundscore_core.addresses import Network
from groundscore_schemas.webhooks import Attempt, WebhookMessage
from groundscore_store.audit.log import checkpoint_covering
from groundscore_store.database import Pool
from groundscore_store.webhooks.outbox import Outgoing, due_webhooks, lease_due, record_attempt
from groundscore_workers.links.guard import AddressRefused, guarded_session

log = logging.getLogger(__name__)

# Seconds before each retry: about three days in all.
RETRY_DELAYS = (1, 5, 15, 60, 300, 900, 1_800, 3_600, 7_200, 14_400, 28_800, 43_200, 86_400, 86_400)
TIMEOUT_SECONDS = 10.0
# An alert must go out even if nothing is sealing the audit log.
SEAL_WAIT_SECONDS = 3.0
LEASE = timedelta(seconds=TIMEOUT_SECONDS + SEAL_WAIT_SECONDS + 2)
_AT_ONCE = 8
_GONE = 410


class WebhookSender:
    """Each endpoint has a task of its own, so that a slow one holds up no other."""

    def __init__(self, db: Pool, allowed: Sequence[Network]) -> None:
        self._db, self._allowed = db, allowed
        self._draining: dict[str, asyncio.Task[None]] = {}

    async def send_due(self) -> None:
        for webhook_id in await due_webhooks(self._db):
            if webhook_id not in self._draining:
                self._draining[webhook_id] = asyncio.create_task(self._drain(webhook_id))

    async def close(self) -> None:
        tasks = list(self._draining.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _drain(self, webhook_id: str) -> None:
        try:
            while due := await lease_due(self._db, webhook_id, _AT_ONCE, LEASE):
                async with asyncio.TaskGroup() as group:
                    for message in due:
                        group.create_task(self._deliver(message))
        except Exception:
            log.exception("Sending to webhook %s was cut short; its messages stay in the outbox", webhook_id)
        finally:
            del self._draining[webhook_id]

    async def _deliver(self, message: Outgoing) -> None:
        checkpoint = await checkpoint_covering(self._db, message.project_id, message.event_id, wait=SEAL_WAIT_SECONDS)
        event = msgspec.json.decode(message.event)
        at = datetime.fromisoformat(event["at"])
        body = WebhookMessage(event["type"], at, event["id"], event["subject"], event["data"], checkpoint)
        attempt = await self._post(message, msgspec.json.encode(body))
        retry_in = None
        if message.tries < len(RETRY_DELAYS) and attempt.status_code != _GONE:
            retry_in = timedelta(seconds=RETRY_DELAYS[message.tries] * random.uniform(0.8, 1.2))
        await record_attempt(self._db, message.id, attempt, retry_in)

    async def _post(self, message: Outgoing, body: bytes) -> Attempt:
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
                guarded_session(self._allowed) as session,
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

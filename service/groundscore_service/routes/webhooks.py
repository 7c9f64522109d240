"""Signed messages about finished runs, gate decisions and alerts. Only admins see them: a URL may hold a token."""

from typing import Annotated

from litestar import delete, get, post
from litestar.params import FromPath, QueryParameter

from groundscore_application.access import Permission
from groundscore_application.webhooks import endpoints, outbox
from groundscore_schemas.common import Page
from groundscore_schemas.webhooks import Delivery, DeliveryStatus, NewWebhook, Webhook, WebhookWithSecret
from groundscore_service.auth import needs
from groundscore_service.context import After, App, Db, Limit, Payload, Who

_EXAMPLE = {"url": "https://hooks.example.invalid/groundscore", "events": ["monitor.alerted", "monitor.recovered"]}


@post("/v1/webhooks", opt=needs(Permission.ADMINISTER, example=_EXAMPLE))
async def create_webhook(services: App, caller: Who, payload: Payload[NewWebhook]) -> WebhookWithSecret:
    """Register an endpoint.

    Messages are signed as Standard Webhooks specifies, with the secret that only this response shows.

    A message has `type`, `timestamp`, `event_id`, `subject`, `data` and `checkpoint`, which is null if the event was
    not sealed within 3 seconds. For `run.finished`, which is sent only for runs of posted answers, `data` has `status`
    and `counts`. For `gate.decided` it has `decision`, `exit_code`, `waived`, `run`, `baseline`, `system`, `policy` and
    `policy_file`. For `monitor.alerted` and `monitor.recovered` it has `name`, `metric`, `threshold`, `recent` and
    `run`.

    `monitor.went_quiet` has `name`, `problem` and `coded_problem`. It is sent when a monitor's data goes stale, its
    judge begins to fail, or its threshold has not held since an upgrade.

    A message is stored in the same transaction as its event, so it survives a restart. The first retries come after 1,
    5, 15 and 60 seconds. The URL and the secret are encrypted with AES-256-GCM and kept nowhere else, and the audit
    trail names only the host.
    """
    return await endpoints.create_webhook(services.db, services.settings, caller, payload)


@get("/v1/webhooks", opt=needs(Permission.ADMINISTER))
async def list_webhooks(services: App, caller: Who) -> Page[Webhook]:
    """List every endpoint, without its secret."""
    return Page(await endpoints.list_webhooks(services.db, services.settings, caller), has_more=False)


@delete("/v1/webhooks/{webhook_id:str}", status_code=204, opt=needs(Permission.ADMINISTER))
async def delete_webhook(db: Db, caller: Who, webhook_id: FromPath[str]) -> None:
    """Delete an endpoint, with the messages that still wait for it."""
    await endpoints.delete_webhook(db, caller, webhook_id)


@post("/v1/webhooks/{webhook_id:str}/rotate", status_code=200, opt=needs(Permission.ADMINISTER))
async def rotate_webhook_secret(services: App, caller: Who, webhook_id: FromPath[str]) -> WebhookWithSecret:
    """Give an endpoint a new secret.

    For a day, messages carry a signature by the old one too.
    """
    return await endpoints.rotate_secret(services.db, services.settings, caller, webhook_id)


@post("/v1/webhooks/{webhook_id:str}/test", status_code=202, opt=needs(Permission.ADMINISTER))
async def send_test_webhook(db: Db, caller: Who, webhook_id: FromPath[str]) -> Delivery:
    """Send an endpoint a `webhook.tested` message."""
    return await outbox.send_test(db, caller, webhook_id)


@get("/v1/webhooks/{webhook_id:str}/deliveries", opt=needs(Permission.ADMINISTER))
async def list_deliveries(
    db: Db,
    caller: Who,
    webhook_id: FromPath[str],
    limit: Limit = 100,
    after: After = None,
    status: Annotated[DeliveryStatus | None, QueryParameter(description="Only deliveries in this state.")] = None,
) -> Page[Delivery]:
    """List an endpoint's messages with every attempt, newest first."""
    return await outbox.list_deliveries(db, caller, webhook_id, status, limit, after)


@get("/v1/webhooks/{webhook_id:str}/deliveries/{delivery_id:str}", opt=needs(Permission.ADMINISTER))
async def get_delivery(db: Db, caller: Who, webhook_id: FromPath[str], delivery_id: FromPath[str]) -> Delivery:
    """Get one message's attempts."""
    return await outbox.get_delivery(db, caller, webhook_id, delivery_id)


@post(
    "/v1/webhooks/{webhook_id:str}/deliveries/{delivery_id:str}/resend",
    status_code=202,
    opt=needs(Permission.ADMINISTER),
)
async def resend_delivery(db: Db, caller: Who, webhook_id: FromPath[str], delivery_id: FromPath[str]) -> Delivery:
    """Send a message again, under the same `webhook-id`."""
    return await outbox.send_again(db, caller, webhook_id, delivery_id)

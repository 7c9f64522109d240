"""Send alerts and other events to your own URLs."""

import time
from typing import get_args

import click

from groundscore_cli.client import Api, connect, segment
from groundscore_cli.exits import CHECK_FAILED, INCOMPLETE, Failure
from groundscore_cli.groups import OrderedGroup
from groundscore_cli.options import json_option, limit_option
from groundscore_cli.output import print_result
from groundscore_cli.views.webhooks import print_deliveries, print_secret, print_webhooks
from groundscore_schemas.common import Page
from groundscore_schemas.webhooks import TOPICS, Delivery, DeliveryStatus, Webhook, WebhookWithSecret

_WAIT_SECONDS = 30


@click.group(cls=OrderedGroup)
def webhooks() -> None:
    """Send alerts and other events to your own URLs, as signed messages, and see what was sent."""


@webhooks.command()
@click.argument("url")
@click.option(
    "--event",
    "events",
    multiple=True,
    type=click.Choice(TOPICS),
    metavar="EVENT",
    help=f"Send only this kind of event: {', '.join(TOPICS)}. Repeatable. By default, all.",
)
@json_option
def create(url: str, events: tuple[str, ...], as_json: bool) -> None:
    """Add a webhook, and print the secret that signs its messages."""
    with connect() as api:
        webhook = api.post("/v1/webhooks", {"url": url, "events": events or TOPICS}, WebhookWithSecret)
    print_result(webhook, as_json, print_secret)


@webhooks.command()
@click.argument("webhook_id")
def test(webhook_id: str) -> None:
    """Send a test message. Exits with 1 if its first attempt fails."""
    with connect() as api:
        _report_attempt(api, webhook_id, api.post(_path(webhook_id, "/test"), None, Delivery))


@webhooks.command("list")
@json_option
def list_webhooks(as_json: bool) -> None:
    """List the webhooks."""
    with connect() as api:
        print_result(api.get("/v1/webhooks", Page[Webhook]), as_json, print_webhooks)


@webhooks.command()
@click.argument("webhook_id")
@click.option("--status", type=click.Choice(get_args(DeliveryStatus)), help="Only the messages with this status.")
@limit_option("messages")
@json_option
def deliveries(webhook_id: str, status: str | None, limit: int, as_json: bool) -> None:
    """List a webhook's messages and whether each arrived, newest first."""
    with connect() as api:
        page = api.get(_path(webhook_id, "/deliveries"), Page[Delivery], status=status, limit=limit)
    print_result(page, as_json, print_deliveries)


@webhooks.command()
@click.argument("webhook_id")
@click.argument("delivery_id")
def resend(webhook_id: str, delivery_id: str) -> None:
    """Send a message again. Exits with 1 if that attempt fails."""
    with connect() as api:
        queued = api.post(_path(webhook_id, f"/deliveries/{segment(delivery_id)}/resend"), None, Delivery)
        _report_attempt(api, webhook_id, queued)


@webhooks.command()
@click.argument("webhook_id")
@json_option
def rotate(webhook_id: str, as_json: bool) -> None:
    """Give a webhook a new secret. For a day, messages are signed with the old one too."""
    with connect() as api:
        print_result(api.post(_path(webhook_id, "/rotate"), None, WebhookWithSecret), as_json, print_secret)


@webhooks.command()
@click.argument("webhook_id")
def delete(webhook_id: str) -> None:
    """Delete a webhook."""
    with connect() as api:
        api.request("DELETE", _path(webhook_id))


def _path(webhook_id: str, rest: str = "") -> str:
    return f"/v1/webhooks/{segment(webhook_id)}{rest}"


def _report_attempt(api: Api, webhook_id: str, queued: Delivery) -> None:
    """Wait for the next attempt to send a message, and say how it went."""
    deadline = time.monotonic() + _WAIT_SECONDS
    while time.monotonic() < deadline:
        attempts = api.get(_path(webhook_id, f"/deliveries/{queued.id}"), Delivery).attempts
        if len(attempts) > len(queued.attempts):
            if error := attempts[-1].error:
                raise Failure(f"{queued.id} was not delivered. {error}", CHECK_FAILED)
            click.echo(f"Delivered {queued.id}.")
            return
        time.sleep(0.1)
    raise Failure(f"{queued.id} is still waiting to be sent. Is a worker running?", INCOMPLETE)

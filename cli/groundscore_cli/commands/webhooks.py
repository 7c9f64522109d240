"""Register endpoints for signed messages, and see what was sent to them."""

import time
from typing import get_args

import click

from groundscore_cli.client import Api, connect, segment
from groundscore_cli.exits import CHECK_FAILED, INCOMPLETE, Failure
from groundscore_cli.output import json_option, print_json, print_table
from groundscore_schemas import limits
from groundscore_schemas.common import Page
from groundscore_schemas.webhooks import TOPICS, Delivery, DeliveryStatus, Webhook, WebhookWithSecret

_PATIENCE_SECONDS = 30


@click.group(help=__doc__)
def webhooks() -> None:
    pass


@webhooks.command()
@click.argument("url")
@click.option("--event", "events", multiple=True, type=click.Choice(TOPICS), help="Repeatable. By default, all.")
@json_option
def create(url: str, events: tuple[str, ...], as_json: bool) -> None:
    """Register an endpoint, and print its signing secret."""
    with connect() as api:
        _print_secret(api.post("/v1/webhooks", {"url": url, "events": events or TOPICS}, WebhookWithSecret), as_json)


@webhooks.command("list")
@json_option
def list_webhooks(as_json: bool) -> None:
    """List endpoints."""
    with connect() as api:
        page = api.get("/v1/webhooks", Page[Webhook])
    if as_json:
        print_json(page)
    else:
        print_table(
            None, ("Webhook", "URL", "Events"), ((each.id, each.url, ", ".join(each.events)) for each in page.data)
        )


@webhooks.command()
@click.argument("webhook_id")
@json_option
def rotate(webhook_id: str, as_json: bool) -> None:
    """Give an endpoint a new secret. The old one signs too, for a day."""
    with connect() as api:
        _print_secret(api.post(f"/v1/webhooks/{segment(webhook_id)}/rotate", None, WebhookWithSecret), as_json)


@webhooks.command()
@click.argument("webhook_id")
def delete(webhook_id: str) -> None:
    """Delete an endpoint."""
    with connect() as api:
        api.request("DELETE", f"/v1/webhooks/{segment(webhook_id)}")


@webhooks.command()
@click.argument("webhook_id")
def test(webhook_id: str) -> None:
    """Send a test message, and say how its first attempt went."""
    path = f"/v1/webhooks/{segment(webhook_id)}"
    with connect() as api:
        _await_attempt(api, path, api.post(f"{path}/test", None, Delivery))


@webhooks.command()
@click.argument("webhook_id")
@click.argument("delivery_id")
def resend(webhook_id: str, delivery_id: str) -> None:
    """Send a message again, and say how the attempt went."""
    path = f"/v1/webhooks/{segment(webhook_id)}"
    with connect() as api:
        _await_attempt(api, path, api.post(f"{path}/deliveries/{segment(delivery_id)}/resend", None, Delivery))


@webhooks.command()
@click.argument("webhook_id")
@click.option("--status", type=click.Choice(get_args(DeliveryStatus)))
@click.option("--limit", type=click.IntRange(1, limits.PAGE_SIZE), default=20, show_default=True)
@json_option
def deliveries(webhook_id: str, status: str | None, limit: int, as_json: bool) -> None:
    """Show the delivery log, newest first."""
    with connect() as api:
        page = api.get(f"/v1/webhooks/{segment(webhook_id)}/deliveries", Page[Delivery], status=status, limit=limit)
    if as_json:
        print_json(page)
        return
    rows = (
        (each.id, each.type, each.status, len(each.attempts), each.attempts[-1].error if each.attempts else None)
        for each in page.data
    )
    print_table(None, ("Delivery", "Event", "Status", "Attempts", "Last error"), rows)


def _print_secret(webhook: WebhookWithSecret, as_json: bool) -> None:
    if as_json:
        print_json(webhook)
    else:
        click.echo(f"{webhook.id} signs with this secret, which is shown only now:\n{webhook.secret}")


def _await_attempt(api: Api, path: str, queued: Delivery) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        attempts = api.get(f"{path}/deliveries/{queued.id}", Delivery).attempts
        if len(attempts) > len(queued.attempts):
            if error := attempts[-1].error:
                raise Failure(f"{queued.id} was not delivered. {error}", CHECK_FAILED)
            click.echo(f"Delivered {queued.id}.")
            return
        time.sleep(0.1)
    raise Failure(f"{queued.id} is still waiting to be sent. Is a worker running?", INCOMPLETE)

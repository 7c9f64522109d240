"""Webhooks, and the messages that were sent to them."""

import click

from groundscore_cli.output import print_table
from groundscore_schemas.common import Page
from groundscore_schemas.webhooks import Delivery, Webhook, WebhookWithSecret


def print_secret(webhook: WebhookWithSecret) -> None:
    click.echo(f"{webhook.id} signs with this secret, which is shown only now:\n{webhook.secret}")


def print_webhooks(page: Page[Webhook]) -> None:
    rows = ((each.id, each.url, ", ".join(each.events)) for each in page.data)
    hint = "No webhooks. Add one with `groundscore webhooks create URL`."
    print_table(None, ("Webhook", "URL", "Events"), rows, if_empty=hint)


def print_deliveries(page: Page[Delivery]) -> None:
    rows = (
        (each.id, each.type, each.status, len(each.attempts), each.attempts[-1].error if each.attempts else None)
        for each in page.data
    )
    print_table(None, ("Delivery", "Event", "Status", "Attempts", "Last error"), rows, if_empty="No messages to show.")

"""Signed messages to a project's own endpoints (Standard Webhooks)."""

from datetime import datetime
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, Struct, field

from groundscore_schemas.items import Line

Topic = Literal["run.finished", "gate.decided", "monitor.alerted", "monitor.recovered", "monitor.went_quiet"]
DeliveryStatus = Literal["pending", "delivered", "failed"]

TOPICS: tuple[Topic, ...] = get_args(Topic)
PROJECT_WEBHOOKS = 20


class NewWebhook(Struct, forbid_unknown_fields=True):
    """An endpoint, and the events to send to it."""

    url: Line
    events: Annotated[list[Topic], Meta(min_length=1)] = field(default_factory=lambda: list(TOPICS))


class Webhook(Struct):
    id: str
    url: str
    events: list[Topic]
    created_at: datetime


class WebhookWithSecret(Webhook):
    secret: Annotated[str, Meta(description="Shown only once. Give it to a Standard Webhooks library.")]


class WebhookMessage(Struct):
    """The body that a webhook receives. `checkpoint` is a signed checkpoint of the log that covers the event."""

    type: str
    timestamp: datetime
    event_id: str
    subject: str
    data: dict[str, Any]
    checkpoint: str | None


class Attempt(Struct):
    """One attempt to deliver a message."""

    at: datetime
    status_code: int | None
    error: str | None


class Delivery(Struct):
    """One event on its way to one endpoint. Its id is the `webhook-id` header of every attempt."""

    id: str
    type: str
    subject: str
    status: DeliveryStatus
    created_at: datetime
    next_attempt_at: datetime | None
    attempts: list[Attempt]

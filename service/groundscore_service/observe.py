"""Gives every request an id, a span and a duration."""

import re
import time
import uuid
from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any

from opentelemetry.trace import SpanKind, StatusCode

from groundscore_application.error_logging import log_failure
from groundscore_application.telemetry import meter, span

Message = MutableMapping[str, Any]
Asgi = Callable[[Any, Any, Any], Awaitable[None]]

_USABLE_ID = re.compile(rb"[\w.-]{1,100}")
_seconds = meter.create_histogram("http.server.request.duration", unit="s")


def observed(app: Asgi) -> Asgi:
    """The app, with every request observed. Litestar's own middleware never sees one that matches no route."""

    async def observe(scope: Message, receive: Any, send: Callable[[Message], Awaitable[None]]) -> None:
        if scope["type"] != "http":
            await app(scope, receive, send)
            return
        headers, started = dict(scope["headers"]), time.perf_counter()
        given = headers.get(b"x-request-id", b"")
        request_id = given.decode() if _USABLE_ID.fullmatch(given) else uuid.uuid4().hex
        scope.setdefault("state", {})["request_id"] = request_id
        facts: dict[str, str | int] = {"http.request.method": scope["method"]}

        async def send_with_id(message: Message) -> None:
            if message["type"] == "http.response.start":
                facts["http.response.status_code"] = message["status"]
                added = [(b"x-request-id", request_id.encode()), (b"x-content-type-options", b"nosniff")]
                message["headers"] = [*message["headers"], *added]
            await send(message)

        parent = headers.get(b"traceparent", b"").decode("latin-1")
        with span(scope["method"], SpanKind.SERVER, parent, {"groundscore.request": request_id}) as current:
            try:
                await app(scope, receive, send_with_id)
            except Exception as error:
                # A download broke off. The server would log the error's message, which can quote users' text.
                log_failure(f"Request {request_id}", _first_cause(error))
                current.set_status(StatusCode.ERROR)
            # The route's template, never the path, which may hold users' text.
            facts["http.route"] = scope.get("path_template", "")
            current.update_name(f"{scope['method']} {facts['http.route']}")
            current.set_attributes(facts)
            if int(facts.get("http.response.status_code", 0)) >= 500:
                current.set_status(StatusCode.ERROR)
        _seconds.record(time.perf_counter() - started, facts)

    return observe


def _first_cause(error: BaseException) -> BaseException:
    cause = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else error.__cause__
    return _first_cause(cause) if cause else error

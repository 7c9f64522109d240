"""Every route declares who may call it, and one guard enforces that before the body is read."""

import contextlib
import time
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from litestar.connection import ASGIConnection
from litestar.handlers import BaseRouteHandler

from groundscore_application.access import Caller, Permission
from groundscore_application.backend import Backend
from groundscore_application.keys import authenticate
from groundscore_application.scheduling import queue
from groundscore_schemas.errors import Overloaded, Unauthenticated
from groundscore_schemas.messages import coded

Incoming = ASGIConnection[Any, Any, Any, Any]
Identify = Callable[[Incoming, Backend], Awaitable[Caller]]


async def bearer(connection: Incoming, backend: Backend) -> Caller:
    scheme, _, secret = connection.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not secret.strip():
        raise Unauthenticated(coded("no_api_key", "Send an API key in the header `Authorization: Bearer KEY`."))
    return await authenticate(backend.db, secret.strip())


def needs(
    permission: Permission | None,
    *,
    body: Any = None,
    example: object = None,
    responses: Mapping[int, Any] | None = None,
    identify: Identify = bearer,
) -> dict[str, Any]:
    """A route's `opt`, which says who may call it. A `permission` of None makes it public.

    The API's document takes the body from the `payload` parameter and the response from the return type. Where those
    don't tell, give `body`, and `responses` by status: each a type, a media type, a list of media types, or types by
    media type.
    """
    return {"permission": permission, "identify": identify, "body": body, "example": example, "responses": responses}


async def guard(connection: Incoming, handler: BaseRouteHandler) -> None:
    if connection.scope.get("method") == "OPTIONS" or handler.opt["permission"] is None:
        return
    backend: Backend = connection.app.state.services
    caller = connection.state.caller = await handler.opt["identify"](connection, backend)
    await _count_request(backend, caller)
    caller.require(handler.opt["permission"])


async def _count_request(backend: Backend, caller: Caller) -> None:
    minute, second = divmod(int(time.time()), 60)
    counter, most = f"groundscore:requests:{caller.actor}:{minute}", backend.settings.key_requests_per_minute
    # Without Redis the limit is lifted: work can still be accepted safely.
    with contextlib.suppress(*queue.OUTAGES):
        commands = backend.redis.pipeline(transaction=False)
        commands.incr(counter)
        commands.expire(counter, 120)
        made, _ = await commands.execute()
        if made > most:
            message = coded("rate_limited", "This key may make {limit:,} requests a minute.", limit=most)
            raise Overloaded(message, retry_after=60 - second)

"""Probes for a load balancer or an orchestrator. They need no key."""

import asyncio
from collections.abc import Awaitable

from litestar import Response, get

from groundscore_schemas.health import Health, Readiness
from groundscore_service.auth import needs
from groundscore_service.context import App


@get("/healthz", opt=needs(None))
async def check_health() -> Health:
    """Check that the process is up."""
    return Health("ok")


@get("/readyz", opt=needs(None, responses={200: Readiness, 503: Readiness}))
async def check_readiness(services: App) -> Response[Readiness]:
    """Check that the database and the queue answer."""
    database, queue = await asyncio.gather(_answers(services.db.execute("SELECT")), _answers(services.redis.ping()))
    ready = database and queue
    return Response(Readiness("ok" if ready else "unavailable", database, queue), status_code=200 if ready else 503)


async def _answers(probe: Awaitable[object]) -> bool:
    # Not `wait_for`, which would go on to wait for a silent server to confirm the cancellation.
    task = asyncio.ensure_future(probe)
    await asyncio.wait([task], timeout=2)
    return not task.cancel() and task.exception() is None

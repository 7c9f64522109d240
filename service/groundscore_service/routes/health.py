"""Probes for a load balancer or an orchestrator. They need no key."""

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
    """Check that work can be stored and done."""
    readiness = await services.readiness.check()
    return Response(readiness, status_code=503 if readiness.problems else 200)

"""The application: its routes, its guard, and the background tasks of an API process."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from litestar import Litestar
from litestar.exceptions import HTTPException

from groundscore_application.backend import Backend
from groundscore_application.checks.channel import CheckSender
from groundscore_application.readiness import ReadinessProbe
from groundscore_application.runs.watch import RunWatcher
from groundscore_application.scheduling.duties import start_duties, stop_tasks
from groundscore_schemas import limits
from groundscore_service import duties
from groundscore_service.auth import guard
from groundscore_service.console.errors import error_response
from groundscore_service.context import DEPENDENCIES, Services
from groundscore_service.observe import Asgi, observed
from groundscore_service.route_table import handlers


@asynccontextmanager
async def open_app(backend: Backend) -> AsyncIterator[Asgi]:
    app = Litestar(
        [handler for _, handler in handlers()],
        guards=[guard],
        dependencies=DEPENDENCIES,
        exception_handlers={Exception: error_response, HTTPException: error_response},
        openapi_config=None,
        logging_config=None,
        request_max_body_size=limits.REQUEST_BYTES,
    )
    watcher, readiness, check_sender = RunWatcher(backend.db), ReadinessProbe(backend), CheckSender(backend)
    app.state.services = Services(**vars(backend), watcher=watcher, readiness=readiness, check_sender=check_sender)
    listeners = [watcher.listen(backend.settings.database_url), check_sender.listen()]
    tasks = [*map(asyncio.create_task, listeners), *start_duties(duties, backend)]
    try:
        yield observed(app)
    finally:
        await stop_tasks(tasks)

"""What handlers can ask for, by the parameter names given here."""

from dataclasses import dataclass
from typing import Annotated, Any, TypeAlias, TypeVar

from litestar import Request
from litestar.datastructures import State
from litestar.di import NamedDependency, Provide
from litestar.params import HeaderParameter, QueryParameter, SkipValidation

from groundscore_application.access import Caller
from groundscore_application.backend import Backend
from groundscore_application.checks.channel import CheckSender
from groundscore_application.database import Pool
from groundscore_application.readiness import ReadinessProbe
from groundscore_application.runs.watch import RunWatcher
from groundscore_core.strict_json import decode
from groundscore_schemas import limits
from groundscore_service.bodies import read_body

T = TypeVar("T")


@dataclass(frozen=True)
class Services(Backend):
    """The backend, with what an API process keeps beside it."""

    watcher: RunWatcher
    readiness: ReadinessProbe
    check_sender: CheckSender


AnyRequest: TypeAlias = Request[Any, Any, State]
Injected: TypeAlias = NamedDependency[SkipValidation[T]]

Db: TypeAlias = Injected[Pool]  # db
Who: TypeAlias = Injected[Caller]  # caller
App: TypeAlias = Injected[Services]  # services
Payload: TypeAlias = Injected[T]  # payload: the JSON body, decoded strictly

Limit: TypeAlias = Annotated[int, QueryParameter(ge=1, le=limits.PAGE_SIZE, description="The most entries to give.")]
After: TypeAlias = Annotated[str | None, QueryParameter(description="The id of the last entry of the page before.")]
Prefer: TypeAlias = Annotated[
    str | None,
    HeaderParameter(name="Prefer", description=f"`wait=N` waits up to N seconds (at most {limits.WAIT_SECONDS})."),
]
IdempotencyKey: TypeAlias = Annotated[
    str | None,
    HeaderParameter(
        name="Idempotency-Key", max_length=255, description="Repeating a request with the same key does nothing twice."
    ),
]


def services_of(request: AnyRequest) -> Services:
    services: Services = request.app.state.services
    return services


async def _payload(request: AnyRequest) -> Any:
    shape = request.route_handler.parsed_fn_signature.parameters["payload"].annotation
    return decode(await read_body(request, limits.SMALL_REQUEST_BYTES) or b"{}", shape)


def _db(request: AnyRequest) -> Pool:
    return services_of(request).db


def _caller(request: AnyRequest) -> Caller:
    caller: Caller = request.state.caller
    return caller


DEPENDENCIES = {
    "services": Provide(services_of, sync_to_thread=False),
    "db": Provide(_db, sync_to_thread=False),
    "caller": Provide(_caller, sync_to_thread=False),
    "payload": Provide(_payload),
}

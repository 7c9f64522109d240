"""Named people accept or reject a run, on its scorecard or on a gate decision."""

from typing import Annotated

from litestar import get, post
from litestar.params import QueryParameter

from groundscore_application.access import Permission
from groundscore_application.audit import signoffs
from groundscore_schemas.audit import Signoff, SignoffRequest
from groundscore_schemas.common import Page
from groundscore_service.auth import needs
from groundscore_service.context import Db, Payload, Who
from groundscore_service.listing import Listed, list_parameters

_EXAMPLE = {"subject": "run_664135bf8712c4bf190aa73", "name": "Head of quality", "verdict": "accept"}


@post("/v1/signoffs", opt=needs(Permission.LABEL, example=_EXAMPLE))
async def sign_off(db: Db, caller: Who, payload: Payload[SignoffRequest]) -> Signoff:
    """Sign off a scorecard or a gate decision.

    Accepting a scorecard whose judge is not `validated` needs a `waiver`, which only an admin can give. Accepting a run
    that did not pass its gate needs a `note`.
    """
    return await signoffs.sign_off(db, caller, payload)


@get(
    "/v1/signoffs",
    opt=needs(Permission.VIEW),
    dependencies=list_parameters(signoffs.SIGNOFFS.orders, "the id, signer or subject, or the run's name"),
)
async def list_signoffs(
    db: Db,
    caller: Who,
    wanted: Listed,
    subject: Annotated[str | None, QueryParameter(description="A run or a gate decision.")] = None,
) -> Page[Signoff]:
    """List sign-offs, oldest first."""
    return await signoffs.search_signoffs(db, caller, wanted, subject)

"""A gate decision, its waivers, and the answers that got worse."""

import asyncio
from typing import Annotated

from litestar.params import FromPath, QueryParameter

from groundscore_application.access import Permission
from groundscore_application.decisions import gates
from groundscore_application.decisions.worse import list_worse
from groundscore_schemas.gates import Waiver
from groundscore_service.console.rendering import Html, go_to, render
from groundscore_service.console.reports import signoffs_of
from groundscore_service.console.routing import action, form_of, page
from groundscore_service.context import AnyRequest, App, Db, Who

_WORSE_WITH_DECISION = 3
_WORSE_A_PAGE = 20


@page("/console/gates/{gate_id:str}", Permission.VIEW)
async def console_gate(request: AnyRequest, db: Db, caller: Who, gate_id: FromPath[str]) -> Html:
    gate = await gates.get_decision(db, caller, gate_id)
    return await asyncio.to_thread(
        render,
        request,
        "gate.html",
        gate=gate,
        latest=await gates.latest_decision(db, caller, gate.run.id),
        worse=None if gate.blind else await list_worse(db, caller, gate, _WORSE_WITH_DECISION),
        signoffs=await signoffs_of(db, caller, gate.id),
    )


@page("/console/gates/{gate_id:str}/worse", Permission.INSPECT)
async def console_worse_answers(
    request: AnyRequest,
    db: Db,
    caller: Who,
    gate_id: FromPath[str],
    after: Annotated[int, QueryParameter(ge=0, le=10**9)] = 0,
) -> Html:
    gate = await gates.get_decision(db, caller, gate_id)
    worse = await list_worse(db, caller, gate, _WORSE_A_PAGE, after)
    before = max(0, after - _WORSE_A_PAGE)
    return await asyncio.to_thread(render, request, "worse.html", gate=gate, worse=worse, after=after, before=before)


@action("/console/gates/{gate_id:str}/waivers", Permission.SUBMIT)
async def console_waive(request: AnyRequest, services: App, caller: Who, gate_id: FromPath[str]) -> Html:
    decision = await gates.waive(services, caller, gate_id, [form_of(request).to(Waiver)])
    return go_to(f"/console/gates/{decision.id}")

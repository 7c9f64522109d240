"""The audit trail, sign-offs and evidence bundles."""

from dataclasses import replace
from datetime import UTC, date, datetime, time

import msgspec
from litestar import Response
from litestar.response import Stream

from groundscore_application.access import Permission
from groundscore_application.audit import log, search, signoffs
from groundscore_application.audit.names import record_names
from groundscore_application.audit.signing import keys_to_pin
from groundscore_application.decisions.history import list_systems
from groundscore_application.listing import ListQuery
from groundscore_application.runs.records import RUNS, list_runs
from groundscore_schemas.audit import EventFilter, SignoffRequest
from groundscore_schemas.bundles import BundleRequest
from groundscore_service.console.listing import list_view
from groundscore_service.console.messages import read_catalogue
from groundscore_service.console.rendering import Html, attachment, go_to, render
from groundscore_service.console.routing import (
    PAGE_SIZE,
    WHOLE_LIST,
    Form,
    action,
    form_of,
    page,
    query_of,
)
from groundscore_service.console.visitors import language_of
from groundscore_service.context import AnyRequest, App, Db, Who
from groundscore_service.routes import audit

_BUNDLES_SHOWN = 5


class _Days(msgspec.Struct):
    first_day: date | None = None
    last_day: date | None = None


@page("/console/audit", Permission.AUDIT)
async def console_trail(request: AnyRequest, db: Db, caller: Who) -> Html:
    query, filters = query_of(request), ("type", "subject", "actor", *_Days.__struct_fields__)
    view = list_view(request, replace(search.EVENTS.orders, default="-created"), PAGE_SIZE, filters)
    return render(
        request,
        "trail.html",
        view=view,
        events=await search.search_events(db, caller, _filter(query), view.query),
        types=read_catalogue(language_of(request))["event"],
        asked={name: query.get(name) for name in filters},
        checkpoint=await log.find_checkpoint(db, caller.project_id),
    )


@page("/console/audit/export", Permission.AUDIT)
async def console_trail_export(request: AnyRequest, db: Db, caller: Who) -> Stream:
    only = _filter(query_of(request))
    exported: Stream = await audit.export_events.fn(
        db, caller, "csv", since=only.since, until=only.until, actor=only.actor, kind=only.type, subject=only.subject
    )
    return exported


@page("/console/audit/bundles", Permission.AUDIT)
async def console_bundles(request: AnyRequest, db: Db, caller: Who) -> Html:
    view = list_view(request, RUNS.orders, _BUNDLES_SHOWN)
    runs = await list_runs(db, caller.project_id, view.query)
    systems = await list_systems(db, caller, ListQuery(WHOLE_LIST))
    return render(request, "bundles.html", view=view, runs=runs, systems=systems.data)


@action("/console/audit/bundles", Permission.AUDIT)
async def console_bundle(request: AnyRequest, services: App, caller: Who) -> Stream:
    form = form_of(request)
    text, other_systems = not form.get("without_text"), bool(form.get("other_systems"))
    scope = form.to(BundleRequest, text=text, other_systems=other_systems, **_period(form))
    return await audit.bundle_response(services, caller, scope)


@page("/console/audit/key", Permission.VIEW)
async def console_public_key(services: App) -> Response[bytes]:
    keys = await keys_to_pin(services.db, services.settings)
    return attachment("".join(f"{each.key}\n" for each in keys), "groundscore.key", "text/plain")


@page("/console/audit/signoffs", Permission.VIEW)
async def console_signoffs(request: AnyRequest, db: Db, caller: Who) -> Html:
    view = list_view(request, replace(signoffs.SIGNOFFS.orders, default="-created"))
    found = await signoffs.search_signoffs(db, caller, view.query)
    names = await record_names(db, caller.project_id, [each.subject for each in found.data])
    return render(request, "signoffs.html", view=view, signoffs=found, names=names)


@action("/console/audit/signoffs", Permission.LABEL)
async def console_sign_off(request: AnyRequest, db: Db, caller: Who) -> Html:
    signed = await signoffs.sign_off(db, caller, form_of(request).to(SignoffRequest))
    if signed.revision is not None:
        return go_to(f"/console/runs/{signed.subject}")
    return go_to(f"/console/gates/{signed.subject}")


def _filter(query: Form) -> EventFilter:
    return query.to(EventFilter, **_period(query))


def _period(form: Form) -> dict[str, datetime | None]:
    """The period that was asked for, in whole days of UTC, the last one included."""
    days = form.to(_Days)
    return {
        "since": datetime.combine(days.first_day, time.min, UTC) if days.first_day else None,
        "until": datetime.combine(days.last_day, time.max, UTC) if days.last_day else None,
    }

"""The project's keys, which are also how its people sign in."""

from dataclasses import replace

from litestar.params import FromPath

from groundscore_application import keys
from groundscore_application.access import Caller, Permission
from groundscore_application.database import Pool
from groundscore_application.gold.stranded import stranded_labels
from groundscore_schemas.keys import LOCAL_KEY_NAME, KeyRequest, NewApiKey, Role
from groundscore_service.console.listing import list_view
from groundscore_service.console.rendering import Html, go_to, render
from groundscore_service.console.routing import action, form_of, page
from groundscore_service.context import AnyRequest, Db, Who


@page("/console/keys", Permission.ADMINISTER)
async def console_keys(request: AnyRequest, db: Db, caller: Who) -> Html:
    return await _page(request, db, caller)


@action("/console/keys", Permission.ADMINISTER)
async def console_create_key(request: AnyRequest, db: Db, caller: Who) -> Html:
    made = await keys.create_key(db, caller, form_of(request).to(KeyRequest))
    return await _page(request, db, caller, made=made)


@action("/console/keys/{key_id:str}/revoke", Permission.ADMINISTER)
async def console_revoke_key(db: Db, caller: Who, key_id: FromPath[str]) -> Html:
    await keys.revoke_key(db, caller, key_id)
    return go_to("/console/keys")


async def _page(request: AnyRequest, db: Pool, caller: Caller, made: NewApiKey | None = None) -> Html:
    view = list_view(request, replace(keys.KEYS.orders, default="-created"))
    found = await keys.search_keys(db, caller, view.query)
    return render(
        request,
        "keys.html",
        view=view,
        keys=found,
        stranded=await stranded_labels(db, caller, [key.id for key in found.data if key.revoked_at]),
        roles=list(Role),
        made=made,
        local_name=LOCAL_KEY_NAME,
    )

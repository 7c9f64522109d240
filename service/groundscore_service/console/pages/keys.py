"""The project's keys, which are also how its people sign in."""

from litestar.params import FromPath

from groundscore_schemas.keys import KeyRequest, Role
from groundscore_service.console.rendering import Html, go_to, render
from groundscore_service.console.routing import action, form_of, page
from groundscore_service.context import After, AnyRequest, Db, Who
from groundscore_store import keys
from groundscore_store.access import Permission

_KEYS_SHOWN = 200


@page("/console/keys", Permission.ADMINISTER)
async def console_keys(request: AnyRequest, db: Db, caller: Who, after: After = None) -> Html:
    found = await keys.list_keys(db, caller, _KEYS_SHOWN, after)
    return render(request, "keys.html", keys=found, roles=list(Role), made=None)


@action("/console/keys", Permission.ADMINISTER)
async def console_create_key(request: AnyRequest, db: Db, caller: Who) -> Html:
    made = await keys.create_key(db, caller, form_of(request).to(KeyRequest))
    found = await keys.list_keys(db, caller, _KEYS_SHOWN, None)
    return render(request, "keys.html", keys=found, roles=list(Role), made=made)


@action("/console/keys/{key_id:str}/revoke", Permission.ADMINISTER)
async def console_revoke_key(db: Db, caller: Who, key_id: FromPath[str]) -> Html:
    await keys.revoke_key(db, caller, key_id)
    return go_to("/console/keys")

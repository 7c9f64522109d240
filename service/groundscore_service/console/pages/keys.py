"""The project's keys, which are also how its people sign in."""

from litestar.params import FromPath

from groundscore_schemas.keys import LOCAL_KEY_NAME, KeyRequest, NewApiKey, Role
from groundscore_service.console.rendering import Html, go_to, render
from groundscore_service.console.routing import action, form_of, page
from groundscore_service.context import After, AnyRequest, Db, Who
from groundscore_store import keys
from groundscore_store.access import Caller, Permission
from groundscore_store.database import Pool

_KEYS_SHOWN = 200


@page("/console/keys", Permission.ADMINISTER)
async def console_keys(request: AnyRequest, db: Db, caller: Who, after: After = None) -> Html:
    return await _page(request, db, caller, after=after)


@action("/console/keys", Permission.ADMINISTER)
async def console_create_key(request: AnyRequest, db: Db, caller: Who) -> Html:
    made = await keys.create_key(db, caller, form_of(request).to(KeyRequest))
    return await _page(request, db, caller, made=made)


@action("/console/keys/{key_id:str}/revoke", Permission.ADMINISTER)
async def console_revoke_key(db: Db, caller: Who, key_id: FromPath[str]) -> Html:
    await keys.revoke_key(db, caller, key_id)
    return go_to("/console/keys")


async def _page(
    request: AnyRequest, db: Pool, caller: Caller, after: str | None = None, made: NewApiKey | None = None
) -> Html:
    found = await keys.list_keys(db, caller, _KEYS_SHOWN, after)
    return render(request, "keys.html", keys=found, roles=list(Role), made=made, local_name=LOCAL_KEY_NAME)

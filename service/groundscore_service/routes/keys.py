"""Projects and their API keys."""

from litestar import delete, get, post
from litestar.params import FromPath

from groundscore_application import keys
from groundscore_application.access import Permission
from groundscore_schemas.common import Page
from groundscore_schemas.keys import ApiKey, KeyRequest, NewApiKey, NewProject, Project, ProjectRequest
from groundscore_service.auth import needs
from groundscore_service.context import Db, Payload, Who
from groundscore_service.listing import Listed, list_parameters


@get("/v1/project", opt=needs(Permission.VIEW))
async def get_project(db: Db, caller: Who) -> Project:
    """Get the project that this key belongs to."""
    return await keys.get_project(db, caller.project_id)


@post("/v1/projects", opt=needs(Permission.ADMINISTER, example={"name": "support-bot"}))
async def create_project(db: Db, caller: Who, payload: Payload[ProjectRequest]) -> NewProject:
    """Create a project, with its first admin key.

    Only an admin of the project named `default` may. The key that made a project has no access to it.
    """
    return await keys.create_project(db, caller, payload.name)


@post("/v1/keys", opt=needs(Permission.ADMINISTER, example={"role": "submitter", "name": "billing-backend"}))
async def create_key(db: Db, caller: Who, payload: Payload[KeyRequest]) -> NewApiKey:
    """Create an API key."""
    return await keys.create_key(db, caller, payload)


@get("/v1/keys", opt=needs(Permission.AUDIT), dependencies=list_parameters(keys.KEYS.orders, "the id, name or role"))
async def list_keys(db: Db, caller: Who, wanted: Listed) -> Page[ApiKey]:
    """List the project's keys, without their secrets."""
    return await keys.search_keys(db, caller, wanted)


@delete("/v1/keys/{key_id:str}", status_code=200, opt=needs(Permission.ADMINISTER))
async def revoke_key(db: Db, caller: Who, key_id: FromPath[str]) -> ApiKey:
    """Revoke a key, at once."""
    return await keys.revoke_key(db, caller, key_id)

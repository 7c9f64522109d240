"""Projects and their API keys."""

import hashlib
import secrets

import asyncpg
import msgspec

from groundscore_application.access import Caller
from groundscore_application.database import Connection, Pool, Queryable, transaction
from groundscore_application.events import record_event
from groundscore_application.ids import next_id
from groundscore_application.listing import Listing, ListQuery, converted, fetch_page
from groundscore_schemas.common import Page
from groundscore_schemas.errors import Conflict, Forbidden, NotFound, Unauthenticated
from groundscore_schemas.keys import ApiKey, KeyRequest, NewApiKey, NewProject, Project, Role
from groundscore_schemas.messages import coded

DEFAULT_PROJECT = "default"

_BAD_KEY = coded("bad_api_key", "The API key is unknown or has been revoked.")

KEYS = Listing(
    "SELECT * FROM api_keys WHERE project_id = $1",
    searched=("name", "role"),
    sorts={"created": "id", "name": "lower(name)", "role": "role"},
    default_sort="created",
)


async def authenticate(db: Queryable, secret: str) -> Caller:
    row = await db.fetchrow(
        "SELECT id, project_id, role FROM api_keys WHERE secret_hash = $1 AND revoked_at IS NULL", _hash(secret)
    )
    if row is None:
        raise Unauthenticated(_BAD_KEY)
    return Caller(row["project_id"], row["id"], Role(row["role"]))


async def refuse_if_revoked(db: Queryable, caller: Caller) -> None:
    """Check the caller's key again, for a response that is sent long after its request was authenticated."""
    if await db.fetchval("SELECT revoked_at FROM api_keys WHERE id = $1", caller.actor):
        raise Unauthenticated(_BAD_KEY)


async def operator_of(db: Pool, project: str = DEFAULT_PROJECT) -> Caller:
    """Act as the server's operator in a project, which is made if it is new."""
    async with transaction(db) as conn:
        await _add_project(conn, project, "operator")
        return Caller.operator(await conn.fetchval("SELECT id FROM projects WHERE name = $1", project))


async def get_project(db: Queryable, project_id: str) -> Project:
    (row,) = await db.fetch("SELECT * FROM projects WHERE id = $1", project_id)
    return Project(**row)


async def create_project(db: Pool, caller: Caller, name: str) -> NewProject:
    async with transaction(db) as conn:
        if (await get_project(conn, caller.project_id)).name != DEFAULT_PROJECT:
            message = coded(
                "cannot_create_projects",
                "Only an admin of the '{project}' project can create projects.",
                project=DEFAULT_PROJECT,
            )
            raise Forbidden(message)
        founder = await _add_project(conn, name, caller.actor)
        if founder is None:
            raise Conflict(coded("project_exists", "A project named {name!r} already exists.", name=name))
        project = await get_project(conn, founder.project_id)
        return NewProject(project.id, name, project.created_at, await _add_key(conn, founder, KeyRequest(Role.ADMIN)))


async def create_key(db: Pool, caller: Caller, request: KeyRequest) -> NewApiKey:
    async with transaction(db) as conn:
        return await _add_key(conn, caller, request)


async def search_keys(db: Queryable, caller: Caller, query: ListQuery) -> Page[ApiKey]:
    return converted(await fetch_page(db, KEYS, query, caller.project_id), _key)


async def revoke_key(db: Pool, caller: Caller, key_id: str) -> ApiKey:
    async with transaction(db) as conn:
        row = await conn.fetchrow(
            "SELECT * FROM api_keys WHERE project_id = $1 AND id = $2 FOR UPDATE", caller.project_id, key_id
        )
        if row is None:
            raise NotFound(coded("no_key", "There is no key {id!r} in this project.", id=key_id))
        if row["revoked_at"] is None:
            (row,) = await conn.fetch("UPDATE api_keys SET revoked_at = now() WHERE id = $1 RETURNING *", key_id)
            await record_event(conn, caller, "key.revoked", key_id)
        return _key(row)


async def _add_project(conn: Connection, name: str, actor: str) -> Caller | None:
    founder = Caller(await next_id(conn, "prj"), actor, Role.ADMIN)
    insert = "INSERT INTO projects (id, name) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING true"
    if not await conn.fetchval(insert, founder.project_id, name):
        return None
    await record_event(conn, founder, "project.created", founder.project_id)
    return founder


async def _add_key(conn: Connection, caller: Caller, request: KeyRequest) -> NewApiKey:
    secret = "gs_" + secrets.token_urlsafe(32)
    (row,) = await conn.fetch(
        "INSERT INTO api_keys (id, project_id, name, role, secret_hash) VALUES ($1, $2, $3, $4, $5) RETURNING *",
        await next_id(conn, "key"),
        caller.project_id,
        request.name,
        request.role,
        _hash(secret),
    )
    await record_event(conn, caller, "key.created", row["id"], role=request.role)
    return msgspec.convert({**row, "key": secret}, NewApiKey)


def _key(row: asyncpg.Record) -> ApiKey:
    return msgspec.convert(dict(row), ApiKey)


def _hash(secret: str) -> bytes:
    # A secret has 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).digest()

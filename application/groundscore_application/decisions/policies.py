"""A project's gate policies, in immutable versions."""

import re

import asyncpg
import msgspec

from groundscore_application.access import Caller
from groundscore_application.audit.rows import bind_rows
from groundscore_application.database import Pool, Queryable, lock, page_of, transaction
from groundscore_application.events import record_event
from groundscore_application.ids import next_id
from groundscore_core.decisions.policies import DEFAULT_POLICY, written_out
from groundscore_schemas.common import Page
from groundscore_schemas.errors import NotFound
from groundscore_schemas.gates import NewPolicy, Policy, PolicyVersion
from groundscore_schemas.messages import coded

_VERSIONED = re.compile(r"(.*)@([0-9]{1,9})")


async def save_policy(db: Pool, caller: Caller, new: NewPolicy) -> PolicyVersion:
    policy = written_out(new)
    async with transaction(db) as conn:
        await lock(conn, f"policies of {caller.project_id}")
        last = await _find(conn, caller.project_id, new.name, None)
        if last and last.policy == policy:
            return last
        (row,) = await conn.fetch(
            """
            INSERT INTO policies (id, project_id, name, version, body, created_by)
            VALUES ($1, $2, $3, $4, $5, $6) RETURNING *
            """,
            await next_id(conn, "policy"),
            caller.project_id,
            new.name,
            last.version + 1 if last else 1,
            msgspec.json.encode(policy),
            caller.actor,
        )
        saved = _policy(row)
        rows = [await bind_rows(conn, "policies", id=saved.id)]
        await record_event(conn, caller, "policy.saved", saved.id, rows=rows, name=saved.name, version=saved.version)
    return saved


async def get_policy(db: Queryable, caller: Caller, reference: str) -> PolicyVersion:
    """The policy that `reference` names: `NAME` is its latest version, and `NAME@2` its second."""
    match = _VERSIONED.fullmatch(reference)
    name, version = (match[1], int(match[2])) if match else (reference, None)
    if found := await _find(db, caller.project_id, name, version):
        return found
    # Once an admin has replaced the built-in policy, asking for its version must not get round theirs.
    if name == DEFAULT_POLICY.name and not version and not await _find(db, caller.project_id, name, None):
        return DEFAULT_POLICY
    raise NotFound(coded("no_policy", "There is no policy {id!r} in this project.", id=reference))


async def list_policies(db: Queryable, caller: Caller, limit: int, after: str | None = None) -> Page[PolicyVersion]:
    """Every saved version, newest first."""
    rows = await db.fetch(
        "SELECT * FROM policies WHERE project_id = $1 AND ($2::text IS NULL OR id < $2) ORDER BY id DESC LIMIT $3",
        caller.project_id,
        after,
        limit + 1,
    )
    return page_of(rows, limit, _policy)


async def _find(db: Queryable, project_id: str, name: str, version: int | None) -> PolicyVersion | None:
    row = await db.fetchrow(
        """
        SELECT * FROM policies WHERE project_id = $1 AND name = $2 AND ($3::int IS NULL OR version = $3)
        ORDER BY version DESC LIMIT 1
        """,
        project_id,
        name,
        version,
    )
    return _policy(row) if row else None


def _policy(row: asyncpg.Record) -> PolicyVersion:
    policy = msgspec.json.decode(row["body"], type=Policy)
    return PolicyVersion(row["id"], row["name"], row["version"], policy, row["created_by"], row["created_at"])

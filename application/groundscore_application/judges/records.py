"""The rows of judge versions, which are only ever added."""

import asyncpg
import msgspec

from groundscore_application.access import Caller
from groundscore_application.audit.rows import bind_rows
from groundscore_application.database import Connection, Queryable, lock
from groundscore_application.events import record_event
from groundscore_application.ids import next_id
from groundscore_application.judges.specs import members_of
from groundscore_schemas.judges import JudgeSpec, JudgeVersion

_SPEC = msgspec.json.Decoder(JudgeSpec)


async def lock_judges(conn: Connection, project_id: str) -> None:
    """Lock all of a project's judge names at once, since a panel's version may add its members' too, in any order."""
    await lock(conn, f"judges of {project_id}")


async def add_version(conn: Connection, caller: Caller, name: str, spec: JudgeSpec) -> JudgeVersion:
    """Add the name's next version, unless its latest is already the same."""
    async with conn.transaction():
        await lock_judges(conn, caller.project_id)
        latest, body = await latest_version(conn, caller.project_id, name), msgspec.json.encode(spec)
        if latest and latest["spec"] == body:
            return version_from(latest)
        (row,) = await conn.fetch(
            """
            INSERT INTO judge_versions (id, project_id, name, version, spec, created_by)
            VALUES ($1, $2, $3, $4, $5, $6) RETURNING *
            """,
            await next_id(conn, "jv"),
            caller.project_id,
            name,
            latest["version"] + 1 if latest else 1,
            body,
            caller.actor,
        )
        members = [member.id for member in members_of(spec)]
        bound = await bind_rows(conn, "judge_versions", id=row["id"])
        await record_event(conn, caller, "judge.created", row["id"], members=members, rows=[bound])
        return version_from(row)


async def latest_version(
    conn: Queryable, project_id: str, name: str, number: int | None = None
) -> asyncpg.Record | None:
    return await conn.fetchrow(
        """
        SELECT * FROM judge_versions WHERE project_id = $1 AND name = $2 AND ($3::integer IS NULL OR version = $3)
        ORDER BY version DESC LIMIT 1
        """,
        project_id,
        name,
        number,
    )


async def matching_version(conn: Queryable, project_id: str, name: str, spec: JudgeSpec) -> asyncpg.Record | None:
    return await conn.fetchrow(
        "SELECT * FROM judge_versions WHERE project_id = $1 AND name = $2 AND spec = $3 ORDER BY version LIMIT 1",
        project_id,
        name,
        msgspec.json.encode(spec),
    )


def version_from(row: asyncpg.Record) -> JudgeVersion:
    return JudgeVersion(row["id"], row["name"], row["version"], _SPEC.decode(row["spec"]), row["created_at"])

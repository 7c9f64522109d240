"""The version that stands in for one that an upgrade has outdated: the same settings under this release."""

import asyncpg

from groundscore_application.access import Caller
from groundscore_application.database import Connection
from groundscore_application.events import record_event
from groundscore_application.judges.records import (
    add_version,
    latest_version,
    lock_judges,
    matching_version,
    version_from,
)
from groundscore_application.judges.specs import is_implied, is_outdated, pinned_name, present_spec
from groundscore_schemas.judges import CascadeSpec, JudgeSpec, JudgeVersion, PanelSpec


async def successor_of(conn: Connection, project_id: str, version: JudgeVersion) -> JudgeVersion:
    """The version itself, or its successor if it is outdated. A successor is made when it is first needed."""
    if not is_outdated(version):
        return version
    spec = await _successors_spec(conn, project_id, version)
    if row := await _existing(conn, project_id, version, spec):
        return version_from(row)
    async with conn.transaction():
        await lock_judges(conn, project_id)
        if row := await _existing(conn, project_id, version, spec):
            return version_from(row)
        # A saved name means its latest version, so the successor of an earlier one must not take the next number.
        is_superseded = await latest_version(conn, project_id, version.name, version.version + 1)
        name = pinned_name(version) if is_superseded and not is_implied(version.name) else version.name
        caller = Caller.system(project_id)
        successor = await add_version(conn, caller, name, spec)
        await record_event(conn, caller, "judge.upgraded", version.id, successor=successor.id)
        return successor


async def _successors_spec(conn: Connection, project_id: str, version: JudgeVersion) -> JudgeSpec:
    match version.spec:
        case PanelSpec(members):
            return PanelSpec([await successor_of(conn, project_id, member) for member in members])
        case CascadeSpec(screen, expert, share, escalate):
            screen, expert = [await successor_of(conn, project_id, member) for member in (screen, expert)]
            return CascadeSpec(screen, expert, share, escalate)
    return present_spec(version)


async def _existing(conn: Connection, project_id: str, version: JudgeVersion, spec: JudgeSpec) -> asyncpg.Record | None:
    set_apart = await matching_version(conn, project_id, pinned_name(version), spec)
    return set_apart or await matching_version(conn, project_id, version.name, spec)

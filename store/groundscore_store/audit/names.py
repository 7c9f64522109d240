"""The names behind the ids in events, which hold no names themselves, and the ids behind a name."""

from collections.abc import Iterable
from typing import Literal

from groundscore_store.database import Queryable

Kind = Literal["key", "signoff", "run", "gate", "monitor", "project"]

_RUN_NAME = "nullif(concat_ws(' ', runs.system, runs.version), '')"
# The ids and names of each kind of record in the project $1. A sign-off goes by its signer, until that is erased.
_NAMED: dict[Kind, str] = {
    "key": "SELECT id, name FROM api_keys WHERE project_id = $1",
    "signoff": """
        SELECT id, (SELECT convert_from(body, 'UTF8') FROM texts WHERE digest = name_digest LIMIT 1) AS name
        FROM signoffs WHERE project_id = $1
    """,
    "run": f"SELECT id, {_RUN_NAME} AS name FROM runs WHERE project_id = $1 AND system IS NOT NULL",
    "gate": f"""
        SELECT gate.id, {_RUN_NAME} AS name FROM gate_decisions AS gate JOIN runs ON runs.id = run_id
        WHERE gate.project_id = $1
    """,
    "monitor": "SELECT id, name FROM monitors WHERE project_id = $1",
    "project": "SELECT id, name FROM projects WHERE id = $1",
}


async def record_names(db: Queryable, project_id: str, ids: Iterable[str]) -> dict[str, str]:
    """By id. What has no name is left out."""
    query = f"SELECT id, name FROM {_named(_NAMED)} WHERE id = ANY($2) AND name IS NOT NULL"
    return {row["id"]: row["name"] for row in await db.fetch(query, project_id, list(set(ids)))}


async def ids_named(db: Queryable, project_id: str, part: str, *kinds: Kind) -> list[str]:
    """Those whose name holds `part`, in any letter case. The database may know only the cases of ASCII."""
    names = await db.fetch(f"SELECT DISTINCT name FROM {_named(kinds)} WHERE name IS NOT NULL", project_id)
    wanted = [name for (name,) in names if part.strip().casefold() in name.casefold()]
    return [
        row[0] for row in await db.fetch(f"SELECT id FROM {_named(kinds)} WHERE name = ANY($2)", project_id, wanted)
    ]


def _named(kinds: Iterable[Kind]) -> str:
    return f"({' UNION ALL '.join(_NAMED[kind] for kind in kinds)}) AS named"

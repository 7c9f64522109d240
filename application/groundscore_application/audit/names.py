"""The names behind the ids in events, which hold no names themselves, and the ids behind a name."""

from collections.abc import Iterable
from typing import Literal

from groundscore_application.database import Queryable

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
    """The names of these records, by id. One without a name is left out."""
    query = f"SELECT id, name FROM {_named(_NAMED)} WHERE id = ANY($2) AND name IS NOT NULL"
    return {row["id"]: row["name"] for row in await db.fetch(query, project_id, list(set(ids)))}


async def ids_named(db: Queryable, project_id: str, part: str, *kinds: Kind) -> list[str]:
    """The ids of the records whose name contains `part`, in any letter case."""
    wanted = part.strip().casefold()
    # The database may know only the cases of ASCII. So it also gives each name that may have other letters with a
    # case, which is one with anything but ASCII and Chinese, and those are compared here.
    query = rf"""
        SELECT id, name FROM {_named(kinds)}
        WHERE strpos(lower(name COLLATE "C"), $2) > 0 OR name ~ '[^ -~\u3000-\u9fff]'
    """
    return [row["id"] for row in await db.fetch(query, project_id, wanted) if wanted in row["name"].casefold()]


def _named(kinds: Iterable[Kind]) -> str:
    return f"({' UNION ALL '.join(_NAMED[kind] for kind in kinds)}) AS named"

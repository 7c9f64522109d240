"""What people call the keys and runs that records name by id."""

from collections.abc import Iterable

from groundscore_application.database import Queryable


async def names_of(db: Queryable, project_id: str, ids: Iterable[str]) -> dict[str, str]:
    """The names of these keys and runs, by id. An id of another kind, or of something without a name, is left out."""
    rows = await db.fetch(
        """
        SELECT id, name FROM api_keys WHERE project_id = $1 AND id = ANY($2)
        UNION ALL
        SELECT id, concat_ws(' ', system, version) FROM runs WHERE project_id = $1 AND id = ANY($2)
        """,
        project_id,
        list(ids),
    )
    return {row["id"]: row["name"] for row in rows if row["name"]}

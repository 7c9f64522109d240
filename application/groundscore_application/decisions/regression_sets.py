"""A run's questions, frozen under a name."""

import asyncpg
import msgspec

from groundscore_application.access import Caller
from groundscore_application.audit.rows import bind_rows
from groundscore_application.database import Pool, Queryable, page_of, transaction
from groundscore_application.decisions.sides import whole_run
from groundscore_application.events import record_event
from groundscore_application.ids import next_id
from groundscore_application.pages import first_page
from groundscore_application.runs.items import position_of, question_keys
from groundscore_schemas.common import Page
from groundscore_schemas.errors import Conflict, Invalid, NotFound
from groundscore_schemas.history import NewRegressionSet, Question, RegressionSet
from groundscore_schemas.messages import coded


async def freeze_questions(db: Pool, caller: Caller, new: NewRegressionSet) -> RegressionSet:
    run = await whole_run(db, caller.project_id, new.run)
    if not (keys := await question_keys(db, run.id)):
        raise Invalid(coded("run_without_questions", "No item of the run has a `question`."))
    async with transaction(db) as conn:
        row = await conn.fetchrow(
            """
            INSERT INTO regression_sets (id, project_id, name, run_id, questions, created_by)
            VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING RETURNING *
            """,
            await next_id(conn, "regset"),
            caller.project_id,
            new.name,
            run.id,
            len(keys),
            caller.actor,
        )
        if row is None:
            message = coded(
                "regression_set_exists",
                "The regression set {name!r} exists, and can't be changed. Choose another name.",
                name=new.name,
            )
            raise Conflict(message)
        rows = [await bind_rows(conn, "regression_sets", id=row["id"])]
        await record_event(conn, caller, "regression_set.frozen", row["id"], rows=rows, run=run.id)
    return _set(row)


async def get_regression_set(db: Queryable, caller: Caller, name: str) -> RegressionSet:
    query = "SELECT * FROM regression_sets WHERE project_id = $1 AND $2 IN (name, id) ORDER BY id LIMIT 1"
    if row := await db.fetchrow(query, caller.project_id, name):
        return _set(row)
    raise NotFound(coded("no_regression_set", "There is no regression set {name!r} in this project.", name=name))


async def list_regression_sets(
    db: Queryable, caller: Caller, limit: int, after: str | None = None
) -> Page[RegressionSet]:
    query = "SELECT * FROM regression_sets WHERE project_id = $1 AND id > coalesce($2, '') ORDER BY id LIMIT $3"
    return page_of(await db.fetch(query, caller.project_id, after, limit + 1), limit, _set)


async def list_questions(
    db: Queryable, caller: Caller, name: str, limit: int, after: str | None = None
) -> Page[Question]:
    """A page of the set's questions, in the order posted, without any that were erased."""
    run_id = (await get_regression_set(db, caller, name)).run_id
    rows = await db.fetch(
        """
        SELECT position, octet_length(body) FROM item_texts
        WHERE run_id = $1 AND position > $2 AND question_key IS NOT NULL ORDER BY position LIMIT $3
        """,
        run_id,
        -1 if after is None else await position_of(db, run_id, after),
        limit + 1,
    )
    page = first_page([position for position, _ in rows[:limit]], [size for _, size in rows[:limit]])
    query = "SELECT body FROM item_texts WHERE run_id = $1 AND position BETWEEN $2 AND $3 AND question_key IS NOT NULL"
    bodies = await db.fetch(f"{query} ORDER BY position", run_id, page[0], page[-1]) if page else []
    return Page([msgspec.json.decode(body, type=Question) for (body,) in bodies], len(rows) > len(page))


def _set(row: asyncpg.Record) -> RegressionSet:
    return msgspec.convert(dict(row), RegressionSet)

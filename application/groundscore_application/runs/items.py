"""Reading a run's items as they were posted."""

from collections.abc import Sequence

import msgspec

from groundscore_application.database import Queryable
from groundscore_schemas.errors import NotFound
from groundscore_schemas.items import Item
from groundscore_schemas.messages import coded

_decode_item = msgspec.json.Decoder(Item).decode
decode_tags = msgspec.json.Decoder(dict[str, str]).decode


async def load_items(db: Queryable, run_id: str, positions: Sequence[int]) -> dict[int, Item]:
    """The items at these positions, in order. One whose text was erased is absent."""
    # One lookup each. Given `= ANY`, the planner reads through a whole run that it has no figures on yet.
    rows = await db.fetch(
        """
        SELECT position, body FROM unnest($2::int[]) AS wanted (position),
            LATERAL (SELECT body FROM item_texts WHERE run_id = $1 AND position = wanted.position LIMIT 1) AS text
        ORDER BY position
        """,
        run_id,
        list(positions),
    )
    return {position: _decode_item(body) for position, body in rows}


async def identify(db: Queryable, run_id: str, position: int) -> tuple[str, dict[str, str]]:
    """An item's id and tags, which outlive erasure."""
    (row,) = await db.fetch("SELECT item_id, tags FROM items WHERE run_id = $1 AND position = $2", run_id, position)
    return row["item_id"].decode(), decode_tags(row["tags"])


async def position_of(db: Queryable, run_id: str, item_id: str) -> int:
    position: int | None = await db.fetchval(
        "SELECT position FROM items WHERE item_id = $2 AND run_id = $1", run_id, item_id.encode()
    )
    if position is None:
        raise NotFound(coded("no_item", "There is no item {id!r} in this run.", id=item_id))
    return position


async def positions_of(db: Queryable, run_id: str, item_ids: Sequence[str]) -> list[int]:
    """The positions of items that the run is known to have, in the order asked."""
    rows = await db.fetch(
        """
        SELECT (SELECT position FROM items WHERE item_id = wanted.item_id AND run_id = $1)
        FROM unnest($2::bytea[]) WITH ORDINALITY AS wanted (item_id, number) ORDER BY number
        """,
        run_id,
        [item_id.encode() for item_id in item_ids],
    )
    return [position for (position,) in rows]


async def question_keys(db: Queryable, run_id: str) -> dict[int, bytes]:
    """The keys of the items' questions, by position. An erased item, or one without a question, is absent."""
    query = "SELECT position, question_key FROM item_texts WHERE run_id = $1 AND question_key IS NOT NULL"
    return {row[0]: row[1] for row in await db.fetch(query, run_id)}
